"""Suggest what can come next in the tag that a writer is typing."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from ..analysis.catalog import Catalog
from ..analysis.resolver import Resolver
from ..evaluation.context import RenderContext
from ..evaluation.render import Renderer
from ..language import schemas
from ..language.filters import FILTERS
from ..language.kinds import kind_named
from ..language.limits import MAX_NESTING, MAX_TAG_LENGTH, RenderError
from ..language.values import Keys, loop_items
from ..language.variables import BLOCKS_ROOT
from ..syntax.expressions import COMPARISONS, Path
from ..syntax.pairing import Group, Pairing
from ..syntax.parser import Tree
from ..syntax.scanner import OUTPUT_BODY, STATEMENT_BODY, WITH_EXPRESSION, Scanner, Tag
from ..syntax.tokens import PATH, TagError, Token, join_path, split_path, tokenize
from ..syntax.uses import Binding, bind
from .suggestions import Suggestion, is_usable, offered, paths_under, peek_within

_BODY = {"{{": re.compile(OUTPUT_BODY, re.DOTALL), "{%": re.compile(STATEMENT_BODY, re.DOTALL)}
_CLOSER = {"{{": "}}", "{%": "%}"}
_UNFINISHED_PATH = re.compile(rf"{PATH}(?:\.|-+)?|\$|\w+", re.DOTALL)
_REST_OF_TAG = re.compile(
    r"""
    (?:[.-]?[\w$]++)*+              # the rest of the name at the caret
    (?:\s++(?:[.-]?[\w$]++)++)??    # perhaps one more name
    \s*+(?P<next> [|()\[<>=!,] | (?<=\s)["'] | (?:and|or|not|in)\b | -?\Z )
    """,
    re.VERBOSE,
)
_BEFORE_AN_OPERAND = frozenset({*COMPARISONS, "and", "or", "not", "(", ",", "=", "||"})
_MOST_KEYS_FROM_VALUES = 500

_STATEMENTS = {
    name: Suggestion(name, "statement", description, ends_tag=name not in WITH_EXPRESSION)
    for name, description in {
        "endif": "Ends the open if.",
        "endfor": "Ends the open loop.",
        "elif": "Tries another condition when those before it failed.",
        "else": "Starts what is kept when no condition held, or the list was empty.",
        "if": "Keeps the text up to endif only when a condition holds.",
        "for": "Repeats the text up to endfor for each item: for item in list.",
        "raw": "Keeps the text up to endraw as typed, braces and all.",
    }.items()
}
_FILTERS = [
    Suggestion(each.name + "(" * each.needs_arguments, "filter", each.description, ends_tag=not each.needs_arguments)
    for each in FILTERS.values()
]


class Completion(NamedTuple):
    start: int
    suggestions: list[Suggestion]
    closer: str


def complete(
    source: str,
    offset: int,
    kind: str,
    catalog: Catalog,
    context: RenderContext,
    names: Sequence[Suggestion] | None = None,
) -> Completion | None:
    """Return all candidates for the word at `offset`, or None where no name belongs.

    Pass the result of `offered` as `names` to avoid computing it again.
    """
    tags = [tag for tag in Scanner(source).tags if tag.start < offset]
    tag_start = _open_tag(source, offset, tags)
    if tag_start is None:
        return None
    opener = source[tag_start : tag_start + 2]
    start, before = _word_being_typed(source, tag_start + 2 + source.startswith("-", tag_start + 2, offset), offset)
    open_groups = Pairing(tag for tag in tags if tag.start < tag_start).open
    if opener == "{%" and not before:
        suggestions = _statements(open_groups)
    elif before and before[-1].text == "|":
        suggestions = list(_FILTERS)
    elif _takes_operand(opener, before):
        suggestions = _Variables(kind, catalog, context, open_groups).after(source[start:offset], names)
    else:
        return None
    return Completion(start, suggestions, _closer(source, tag_start, offset, before))


def _closer(source: str, tag_start: int, offset: int, before: Sequence[Token]) -> str:
    """Return what to type after a suggestion: the closing delimiter, a space if more may follow, or nothing."""
    opener, texts = source[tag_start : tag_start + 2], [token.text for token in before]
    end = _body_end(source, opener, offset, tag_start + MAX_TAG_LENGTH)
    in_brackets = texts.count("(") > texts.count(")")
    # A later `}}` or `%}` may end some JSON or another tag, so check that the text before it continues this tag.
    goes_on = _REST_OF_TAG.match(source, offset, end)
    is_own = (opener == "{%" and not before) or (goes_on and (in_brackets or goes_on["next"] != ","))
    if is_own and source.startswith(_CLOSER[opener], end):
        return ""
    is_condition = opener == "{%" and texts[:1] in (["if"], ["elif"])
    return " " if in_brackets or is_condition else f" {_CLOSER[opener]}"


def _open_tag(source: str, offset: int, earlier: Sequence[Tag]) -> int | None:
    """Return the start of the tag that `offset` is in, or None if it is outside any tag or inside quotes."""
    last = earlier[-1] if earlier else Tag("comment", 0, 0)
    if last.end > offset:
        start = last.start if last.kind in ("output", "statement") else -1
    elif last.keyword == "raw":
        return None
    else:
        earliest = max(last.start if last.content.error else last.end, offset - MAX_TAG_LENGTH)
        start = max(source.rfind(opener, earliest, offset) for opener in _BODY)
    if start < 0 or offset < start + 2 or source.startswith("%}", offset - 1):
        return None
    return start if _body_end(source, source[start : start + 2], start + 2, offset) == offset else None


def _body_end(source: str, opener: str, start: int, limit: int) -> int:
    body = _BODY[opener].match(source, start, limit)
    return body.end() if body else start


def _word_being_typed(source: str, start: int, offset: int) -> tuple[int, list[Token]]:
    """Return where the word that ends at `offset` starts, and the tokens before it."""
    tokens = tokenize(source, start, offset)[:-1]
    for at, token in enumerate(tokens):
        if token.kind != "number" and _UNFINISHED_PATH.fullmatch(source, token.start, offset):
            return token.start, tokens[:at]
    return offset, tokens


def _takes_operand(opener: str, before: Sequence[Token]) -> bool:
    if opener == "{{":
        return not before or before[-1].text in _BEFORE_AN_OPERAND
    keyword = before[0].text
    if keyword in ("if", "elif") and len(before) == 1:
        return True
    return keyword in WITH_EXPRESSION and before[-1].text in _BEFORE_AN_OPERAND


def _statements(open_groups: Sequence[Group]) -> list[Suggestion]:
    names = []
    if open_groups:
        opening, latest = open_groups[-1][0].keyword, open_groups[-1][-1].keyword
        names.append(f"end{opening}")
        if latest != "else":
            names += ["elif", "else"] if opening == "if" else ["else"]
    return [_STATEMENTS[name] for name in (*names, "if", "for", "raw")]


class _Variables:
    """The variables in scope at one place in a template. A loop variable shows the loop's first item."""

    def __init__(self, kind: str, catalog: Catalog, context: RenderContext, open_groups: Sequence[Group]) -> None:
        self._kind, self._catalog, self._context = kind_named(kind), catalog, context
        self._resolver = Resolver(catalog)
        self._scope = Renderer(Tree("", self._kind), context)
        self._bindings: dict[str, Binding] = {}
        loops = [group[0] for group in open_groups if group[-1].keyword == "for" and group[0].content.is_valid]
        for statement in loops[-MAX_NESTING:]:
            self._enter(statement)

    def after(self, typed: str, names: Sequence[Suggestion] | None) -> list[Suggestion]:
        if parent := typed.rpartition(".")[0]:
            try:
                return self._with_values(self._under(parent, split_path(parent)))
            except TagError:
                return []
        names = offered(self._kind.name, self._catalog, self._context) if names is None else names
        unhidden = (each for each in names if each.name.partition(".")[0] not in self._bindings)
        return [*self._with_values(self._loop_names()), *unhidden]

    def _with_values(self, candidates: Iterable[Suggestion]) -> list[Suggestion]:
        names = {name: self._scope.names[name] for name in self._bindings}
        return [
            each._replace(value=peek_within(each.name, self._kind.name, self._context, names)) for each in candidates
        ]

    def _enter(self, statement: Tag) -> None:
        items: Sequence[object] = ()
        with suppress(RenderError):
            items = loop_items(statement.content.expression.evaluate(self._scope))
        self._bindings = bind(self._bindings, statement)
        self._scope.names[statement.content.loop_name] = items[0] if items else None
        self._scope.names["loop"] = {"index": 1, "first": True, "last": len(items) == 1}

    def _loop_names(self) -> Iterator[Suggestion]:
        for name, binding in reversed(self._bindings.items()):
            if binding.statement:
                yield Suggestion(name, "variable", "The loop's current item.")
                yield from self._under(name, (name,))
        if self._bindings:
            yield from self._under("loop", ("loop",))

    def _under(self, written: str, parent: Keys) -> Iterator[Suggestion]:
        binding = self._bindings.get(str(parent[0]))
        declared = paths_under(parent, self._resolver.resolve(parent, binding).schema or schemas.ANYTHING)
        candidates = [*(keys for keys, _ in declared), *((*parent, key) for key in self._keys_of_value(parent))]
        for keys in dict.fromkeys(candidates):
            symbol = self._resolver.resolve(keys, binding)
            if symbol.schema is not None and (binding or is_usable(symbol, self._kind, self._catalog)):
                kind: Literal["variable", "block"] = "block" if keys[0] == BLOCKS_ROOT and not binding else "variable"
                yield Suggestion(
                    join_path((written, *keys[len(parent) :])), kind, schemas.description_of(symbol.schema)
                )

    def _keys_of_value(self, keys: Keys) -> list[str]:
        with suppress(RenderError):
            value = Path(keys, 0, 0).evaluate(self._scope)
            if isinstance(value, Mapping):
                return [str(key) for key in islice(value, _MOST_KEYS_FROM_VALUES)]
        return []
