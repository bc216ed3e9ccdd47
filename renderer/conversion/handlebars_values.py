"""Turn the paths, literals and helper calls inside a Handlebars tag into Jinja expressions."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ..language.limits import MAX_NESTING, MAX_TAG_LENGTH
from .writer import JinjaWriter, Unconvertible, literal, step

_SEGMENT = r"""\[[^\]]*+\]|[^\s!"#%-,./;->@\[-^`{-~]++"""
_PATH = re.compile(
    rf"(?P<at>@?)(?P<up>(?:\.\./)*+)(?P<own>\./|this[./])?(?P<keys>(?:{_SEGMENT})(?:[./](?:{_SEGMENT}))*+)"
)
_CONTEXT = re.compile(r"((?:\.\./)*)(?:this|\.|(\.\.))")
_TOKEN = re.compile(r"""[()=]|"(?:\\"|[^"])*+"|'(?:\\'|[^'])*+'|(?:\[[^\]]*+\]|[^\s()=])++""")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_WORDS = {"true": "true", "false": "false", "null": "none", "undefined": "none"}
_OF_LOOP = {"index": "loop.index0", "key": "loop.index0", "first": "loop.first", "last": "loop.last"}
# On a value that lacks such a key, Jinja finds Python's attribute of that name.
_ATTRIBUTES = frozenset(name for kind in (str, list, dict, int, float) for name in dir(kind))


class Call(NamedTuple):
    """A use of a helper, inside `depth` blocks. Its arguments are Jinja expressions, in which a text is JSON."""

    arguments: Sequence[str]
    named: Mapping[str, str]
    depth: int


class Helper(NamedTuple):
    """An importer's own helper. `write` may raise `Unconvertible`.

    It returns an expression for a "value", such as `{{json a}}`; an expression for a "condition", which opens a block,
    such as `{{#ifEquals a b}}`; or any Jinja for a "statement", such as `{{history}}`.
    """

    kind: Literal["value", "condition", "statement"]
    write: Callable[[Call], str]


class Value(NamedTuple):
    """A Jinja expression that a filter or a key can follow, with its JSON Schema as far as that is known."""

    jinja: str
    schema: Any = None

    @property
    def types(self) -> set[str]:
        declared = self.part("type")
        return (
            {str(each) for each in declared} if isinstance(declared, list) else {str(declared)} if declared else set()
        )

    @property
    def type(self) -> str:
        """Return its one type apart from null, or "" if that is not known."""
        types = self.types - {"null"}
        return types.pop() if len(types) == 1 else ""

    def part(self, keyword: str) -> Any:
        return self.schema.get(keyword) if isinstance(self.schema, Mapping) else None

    def field(self, key: str) -> Any:
        return fields.get(key) if isinstance(fields := self.part("properties"), Mapping) else None

    def at(self, key: str) -> "Value":
        if key == "length" and self.type != "object":
            own = f"{self.jinja}.length if {self.jinja} is mapping else " if not self.type else ""
            return Value(f"({own}{self.jinja} | length if {self.jinja} is sequence)")
        if key.isdecimal() and len(key) < 10 and self.type != "object":
            return Value(step(self.jinja, int(key)), self.part("items"))
        return Value(step(self.jinja, key), self.field(key))


class Frame(NamedTuple):
    """The context inside a block. Only a Mustache section `falls_back` on the context around it."""

    value: Value
    falls_back: bool = False
    # What @index and its like stand for, if the block is a loop.
    data: Mapping[str, str] | None = None


def loop_data(key: str = "") -> dict[str, str]:
    return {**_OF_LOOP, "key": key} if key else _OF_LOOP


class Scope:
    """What a name means at one place in a template."""

    def __init__(self, writer: JinjaWriter, helpers: Mapping[str, Helper], inputs: Any) -> None:
        self._writer, self.helpers = writer, {"lookup": Helper("value", _lookup), **helpers}
        self._inputs = Value("", inputs)
        self.frames: list[Frame] = []
        self.parameters: dict[str, Value] = {}
        self.depth = 0

    def read(self, content: str) -> tuple[str, list[Value], dict[str, Value]]:
        """Return a tag's first word, its arguments and its named arguments."""
        if not content or len(content) > MAX_TAG_LENGTH or content.count("(") > MAX_NESTING:
            raise Unconvertible("The tag is too long." if content else "The tag is empty.")
        tokens = _TOKEN.findall(content)[::-1]
        call = self._call(tokens)
        if tokens:
            raise Unconvertible("Its brackets are not in pairs.")
        return call

    def help(self, name: str, kind: str, arguments: Sequence[Value], named: Mapping[str, Value]) -> str:
        if name not in self.helpers or self.helpers[name].kind != kind:
            raise Unconvertible(
                f"Galley has no helper “{name[:40]}”. Write it in Jinja, or send its result as an input."
            )
        call = Call([each.jinja for each in arguments], {key: each.jinja for key, each in named.items()}, self.depth)
        return self.helpers[name].write(call)

    def _call(self, tokens: list[str]) -> tuple[str, list[Value], dict[str, Value]]:
        """Take a call off the end of `tokens`, which are in reverse."""
        name, arguments, named = tokens.pop() if tokens else "", [], {}
        while tokens and tokens[-1] != ")":
            if len(tokens) > 2 and tokens[-2] == "=":
                key, _ = tokens.pop(), tokens.pop()
                named[key] = self._argument(tokens)
            else:
                arguments.append(self._argument(tokens))
        return name, arguments, named

    def _argument(self, tokens: list[str]) -> Value:
        token = tokens.pop()
        if token == "(":
            name, arguments, named = self._call(tokens)
            if not tokens:
                raise Unconvertible("Its brackets are not in pairs.")
            tokens.pop()
            return Value(f"({self.help(name, 'value', arguments, named)})")
        if token[0] in "\"'" and token[1:].endswith(token[0]):
            return Value(literal(token[1:-1].replace(f"\\{token[0]}", token[0])))
        return Value(_WORDS.get(token, token)) if token in _WORDS or _NUMBER.fullmatch(token) else self.path(token)

    def path(self, written: str) -> Value:
        if context := _CONTEXT.fullmatch(written):
            if not (frames := self._frames_above(len(context[1]) // 3 + bool(context[2]))):
                raise Unconvertible("In Jinja, all the values together have no name. Name each one.")
            return frames[-1].value
        if not (path := _PATH.fullmatch(written)):
            raise Unconvertible(f"“{written[:40]}” is not a name.")
        first, *keys = (key.removeprefix("[").removesuffix("]") for key in re.findall(_SEGMENT, path["keys"]))
        if path["at"] and first == "root" and keys:
            value = self.find(keys.pop(0), [])
        elif path["at"]:
            value = self._data(first, is_outer=bool(path["up"]))
        elif first in self.parameters and not (path["up"] or path["own"]):
            value = self.parameters[first]
        else:
            value = self.find(first, self._frames_above(len(path["up"]) // 3))
        for key in keys:
            value = value.at(key)
            if len(value.jinja) > MAX_TAG_LENGTH:
                raise Unconvertible("The path is too long.")
        return value

    def _frames_above(self, steps: int) -> list[Frame]:
        if steps > len(self.frames):
            raise Unconvertible("“../” leads out of the template.")
        return self.frames[: len(self.frames) - steps]

    def _data(self, name: str, *, is_outer: bool) -> Value:
        data = next((frame.data for frame in reversed(self.frames) if frame.data is not None), None)
        if is_outer or not data or name not in data:
            raise Unconvertible(f"Jinja has nothing that stands for @{'../' * is_outer}{name[:40]} here.")
        return Value(data[name], {"type": "boolean"} if name in ("first", "last") else None)

    def find(self, name: str, frames: Sequence[Frame]) -> Value:
        if not frames:
            return Value(self._writer.name(name), self._inputs.field(name))
        context, falls_back, _ = frames[-1]
        if not falls_back or context.field(name) is not None:
            return context.at(name)
        outer = self.find(name, frames[:-1])
        if context.type not in ("", "object"):
            return outer
        own = step(context.jinja, name)
        if name in _ATTRIBUTES:
            has_it = f"{context.jinja} is mapping and {literal(name)} in {context.jinja}"
            return Value(f"({own} if {has_it} else {outer.jinja})")
        return Value(f"({own} | default({bare(outer.jinja)}))")


def bare(expression: str) -> str:
    """Return an expression without the brackets around the whole of it."""
    depth = 0
    for token in re.finditer(r'"(?:[^"\\]|\\.)*+"|.', expression):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if not depth:
            return expression[1:-1] if token[0] == ")" and token.end() == len(expression) else expression
    return expression


def _lookup(call: Call) -> str:
    if len(call.arguments) != 2:
        raise Unconvertible("lookup takes a value and a key.")
    return "{}[{}]".format(*call.arguments)
