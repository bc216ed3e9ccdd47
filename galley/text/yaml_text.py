"""YAML that holds only what JSON can, read within limits."""

import re
from typing import Any

import yaml

from galley.errors import BadInput
from galley.text import json_text

# How many characters aliases may add to a file, counting each value as one at least.
MAX_ALIASED = 1_000_000
_NUMBER = re.compile(r"-?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?$")
_TEXT = "tag:yaml.org,2002:str"


class _Loader(yaml.CSafeLoader):
    _depth = 0

    def descend_resolver(self, current_node: Any, current_index: Any) -> None:
        """Refuse deep nesting, which would overflow the stack of the C parser. That calls this before each node."""
        if self._depth > json_text.MAX_DEPTH:
            raise yaml.MarkedYAMLError(problem="it nests too deep", problem_mark=current_node.start_mark)
        self._depth += 1

    def ascend_resolver(self) -> None:
        self._depth -= 1

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        # Nearly every node is a text, which needs none of the bookkeeping.
        return node.value if node.tag == _TEXT and isinstance(node.value, str) else super().construct_object(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and not key.tag.endswith(":merge"):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value} is here twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
                key.tag = _TEXT
        return super().construct_mapping(node, deep)


def _only_true_and_false(loader: _Loader, node: Any) -> Any:
    return {"true": True, "false": False}.get(node.value.lower(), node.value)


def _number_or_text(loader: _Loader, node: Any) -> Any:
    if not _NUMBER.fullmatch(node.value):
        return node.value
    return int(node.value) if node.value.lstrip("-").isdecimal() else float(node.value)


def _refuse(loader: _Loader, node: Any) -> Any:
    raise yaml.MarkedYAMLError(problem="JSON has no such type", problem_mark=node.start_mark)


# YAML 1.1 would take `no` for false, 2027-01-01 for a date, 9:30 for 570 and 01234 for 668.
_Loader.add_constructor("tag:yaml.org,2002:bool", _only_true_and_false)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)
for _kind in ("int", "float"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _number_or_text)
for _kind in ("binary", "set", "omap", "pairs"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _refuse)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = '"' if re.search("[\r\x85\u2028\u2029]", data) else "|" if "\n" in data else None
        return self.represent_scalar(_TEXT, data, style)


_Dumper.add_representer(str, _Dumper.represent_str)
# YAML 1.1 would also take 1e-5 for text.
for _side in (_Loader, _Dumper):
    _side.add_implicit_resolver("tag:yaml.org,2002:float", _NUMBER, list("-.0123456789"))


def dump(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=-1)


def load(name: str, text: str) -> Any:
    return load_with_lines(name, text)[0]


def load_with_lines(name: str, text: str) -> tuple[Any, list[int]]:
    """Return the value, and if it is a list, the line on which each of its items starts."""
    try:
        loader = _Loader(text)
        node = loader.get_single_node()
        if "&" in text and "*" in text:
            _check_aliases(text)
        value = loader.construct_document(node) if node else None
        json_text.check_storable(value)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BadInput(f"{name}{line}: This YAML cannot be read: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError) as error:
        raise BadInput(f"{name}: This YAML cannot be read: {error}") from None
    return value, [item.start_mark.line + 1 for item in node.value] if isinstance(node, yaml.SequenceNode) else []


def _check_aliases(text: str) -> None:
    """Refuse aliases that expand too far."""
    size = aliased = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            sizes[event.anchor], size = MAX_ALIASED + 1, size + 1  # Until it closes, its alias would be endless.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            size, aliased = size + sizes.get(event.anchor, 0), aliased + sizes.get(event.anchor, 0)
        if aliased > MAX_ALIASED:
            problem = "its aliases add too much"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]
