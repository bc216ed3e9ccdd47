"""Parse and evaluate JMESPath queries, which a tag can use to read the context variables."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import jmespath
from jmespath.visitor import TreeInterpreter

from ..language.limits import MAX_NESTING
from ..language.variables import BUILTIN_ROOTS, FETCHED_ROOT
from .expressions import EvaluationScope, Expression, Path, PathRef
from .tokens import TagError, Token, TooDeep, split_path

FUNCTIONS = ("length", "keys", "values", "contains", "starts_with", "sum", "min", "max", "join")
TOO_DEEP = f"Brackets can nest {MAX_NESTING} deep at most."

_MULTIPLYING_NODES = frozenset({"multi_select_list", "multi_select_dict", "expref"})
_ENDS_AN_OPERAND = frozenset({"and", "or", "not", "in", "==", "!=", "<", "<=", ">", ">=", ",", ")", "]", ""})
_DEPTH_CHANGE = {"(": 1, "[": 1, ")": -1, "]": -1}
_MAX_TREE_DEPTH = 64  # the interpreter recurses
_WORK_PER_NODE = 40

Node = Mapping[str, Any]


class _MeteredInterpreter(TreeInterpreter):
    def __init__(self, scope: EvaluationScope) -> None:
        super().__init__()
        self.scope = scope
        self._compared: set[int] = set()

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        if node["type"] == "comparator" or node.get("value") == "contains":
            self._compared.update(map(id, node["children"]))
        result = super().visit(node, *args, **kwargs)
        self.scope.spend_work(_WORK_PER_NODE)
        if id(node) in self._compared:
            self.scope.spend_comparing(result)
        else:
            self.scope.spend_reading(result)
        return self.scope.spend_on_result(result, None) if node["type"] == "function_expression" else result


@dataclass(slots=True, eq=False)
class Query(Expression):
    tree: Node
    paths: list[Path]

    def evaluate(self, scope: EvaluationScope) -> object:
        data = {path.root: scope.query_data(path.root) for path in self.paths}
        try:
            return _MeteredInterpreter(scope).visit(self.tree, data)
        except (ValueError, TypeError, OverflowError):  # JMESPath's own errors are ValueErrors
            return None

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        is_choice = self.tree["type"] == "or_expression"
        last_resort = None if is_choice and self.tree["children"][-1]["type"] == "literal" else self.paths[-1]
        for path in self.paths:
            yield PathRef(path, printed, guarded or (is_choice and path is not last_resort), in_query=True)


def query_end(tokens: Sequence[Token], start: int) -> int:
    """Return the index of the token after the operand at `start`, not counting its trailing filters."""
    depth, filters_from, at = 0, None, start
    while tokens[at].kind != "end" and (depth or tokens[at].text not in _ENDS_AN_OPERAND):
        text = tokens[at].text
        depth += _DEPTH_CHANGE.get(text, 0)
        if text == "|" and not depth:
            following = tokens[at + 1]
            is_name = following.kind == "path" and following.text.replace("-", "_").isidentifier()
            filters_from = (filters_from or at) if is_name else None
        elif text == "@" or (
            not depth and text in ("]", "||")
        ):  # these cannot follow a filter, so the pipe was JMESPath's
            filters_from = None
        at += 1
    return filters_from or at


def parse_query(tokens: Sequence[Token]) -> Query:
    paths = list(_root_paths(tokens))
    try:
        tree = jmespath.compile(_jmespath_source(tokens)).parsed
    except (ValueError, TypeError, RecursionError):
        raise TagError("This is neither a path nor valid JMESPath.") from None
    _refuse_what_is_not_allowed(tree)
    if not paths or (paths[0].root in BUILTIN_ROOTS and paths[0].root != FETCHED_ROOT) or paths[0].root[0] == "$":
        raise TagError(
            "JMESPath reads only context variables. For the rest, use a filter such as | length, or a for loop."
        )
    return Query(tree, paths)


def _root_paths(tokens: Sequence[Token]) -> Iterator[Path]:
    """Yield the paths that start at the query's root, and not at an item or a pipe's input."""
    from_top = [True]
    for at, token in enumerate(tokens):
        if token.text in ("(", "["):
            is_method = at > 0 and tokens[at - 1].kind == "steps"
            from_top.append(from_top[-1] and token.text == "(" and not is_method)
            if len(from_top) > MAX_NESTING + 1:
                raise TooDeep(TOO_DEEP)
        elif token.text in (")", "]") and len(from_top) > 1:
            from_top.pop()
        elif token.text == "|":
            from_top[-1] = False
        elif token.kind == "path" and from_top[-1]:
            yield Path(split_path(token.text), token.start, token.end)


def _jmespath_source(tokens: Sequence[Token]) -> str:
    """Return the tokens as JMESPath source. Spacing is kept, since `[?` and `[ ?` differ."""
    return "".join(
        (" " if at and token.start > tokens[at - 1].end else "") + _as_jmespath(token)
        for at, token in enumerate(tokens)
    )


def _as_jmespath(token: Token) -> str:
    """Return one token as JMESPath, quoting the names with dashes or non-ASCII letters."""
    if token.kind == "json":
        json.loads(token.text[1:-1].replace("\\`", "`"))  # raise on invalid JSON: jmespath would only warn
    if token.kind not in ("path", "steps"):
        return token.text
    written = "".join(
        f"[{key}]" if isinstance(key, int) else f".{key if key.isascii() and key.isidentifier() else json.dumps(key)}"
        for key in split_path(token.text)
    )
    return written.removeprefix(".") if token.kind == "path" else written


def _refuse_what_is_not_allowed(tree: Node) -> None:
    pending = [(tree, 1)]
    while pending:
        node, depth = pending.pop()
        if depth > _MAX_TREE_DEPTH:
            raise TooDeep("This JMESPath has too many steps.")
        if node["type"] in _MULTIPLYING_NODES:
            raise TagError("JMESPath cannot build lists or mappings here. Use one tag for each value.")
        if node["type"] == "function_expression":
            _refuse_bad_call(node["value"], node["children"])
        if node["type"] != "slice":  # a slice's children are numbers, not nodes
            pending.extend((inner, depth + 1) for inner in node["children"])


def _refuse_bad_call(name: str, arguments: Sequence[Node]) -> None:
    if name not in FUNCTIONS:
        raise TagError(f"There are no calls. Use a filter after |, or one of JMESPath's {', '.join(FUNCTIONS)}.")
    if name == "join" and (not arguments or arguments[0]["type"] != "literal"):
        raise TagError(
            "JMESPath's join takes its separator first, in single quotes: join(', ', contextVariable.names)."
        )
