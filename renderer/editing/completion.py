"""Suggest what can come next in the tag that a writer is typing."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ..analysis.catalog import Catalog
from ..evaluation.context import RenderContext
from ..language.comparisons import COMPARISONS
from ..language.kinds import kind_named
from ..language.limits import MAX_TAG_LENGTH
from ..syntax.actions import MESSAGE_KEYWORDS, Tag
from ..syntax.pairing import Pairing
from ..syntax.parser import Tree, scan
from ..syntax.scanner import OUTPUT_BODY, STATEMENT_BODY
from ..syntax.tokens import PATH, Token, tokenize
from .names import NamesInScope
from .suggestions import Suggestion, offered
from .words import filters_of, statements_for, tests_of_jinja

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
_BRACE = re.compile(r"""\}|\{(?P<key>\s*+(?:["']|\w++\s*+:))?""")
_BEFORE_AN_OPERAND = frozenset({*COMPARISONS, "and", "or", "not", "(", ",", "=", "||"})
_BEFORE_A_JINJA_OPERAND = _BEFORE_AN_OPERAND | {"if", "else", *"+-*/%~[:"}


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
    like: Tree | None = None,
) -> Completion | None:
    """Return all candidates for the word at `offset`, or None where no name belongs.

    Pass the result of `offered` as `names` to avoid computing it again. `like` gives the syntax and the inputs.
    """
    template = like or Tree("", kind_named(kind))
    tags = [tag for tag in scan(source, template.kind, template.syntax).tags if tag.start < offset]
    tag_start = _open_tag(source, offset, tags)
    if tag_start is None:
        return None
    opener = source[tag_start : tag_start + 2]
    start, before = _word_being_typed(
        source, tag_start + 2 + source.startswith(("-", "+"), tag_start + 2, offset), offset
    )
    earlier, texts = [tag for tag in tags if tag.start < tag_start], [token.text for token in before]
    if opener == "{%" and not before:
        suggestions = statements_for(template, Pairing(earlier).open)
    elif texts[-1:] == ["|"] or (opener == "{%" and texts == ["filter"]):
        suggestions = list(filters_of(template.is_jinja))
    elif template.is_jinja and (texts[-1:] == ["is"] or texts[-2:] == ["is", "not"]):
        suggestions = list(tests_of_jinja())
    elif template.is_jinja and opener == "{%" and texts in (["include"], ["import"], ["from"]):
        blocks = (each for each in offered(kind, catalog) if each.kind == "block")
        suggestions = [
            each._replace(name=f'"{each.name.partition(".")[2]}"', ends_tag=texts == ["include"]) for each in blocks
        ]
    elif _takes_operand(opener, texts, template):
        suggestions = NamesInScope(template, catalog, context, earlier).after(source[start:offset], names)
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
    if is_own and source.startswith(_CLOSER[opener], end) and not _ends_json(source, tag_start, end):
        return ""
    is_condition = opener == "{%" and texts[:1] in (["if"], ["elif"])
    return " " if in_brackets or is_condition else f" {_CLOSER[opener]}"


def _ends_json(source: str, tag_start: int, end: int) -> bool:
    """Tell whether two JSON objects around the tag would never be closed, if the tag took the `}}` at `end`."""
    if not source.startswith("}}", end):
        return False
    is_json: list[bool] = []
    for brace in _BRACE.finditer(source, 0, tag_start):
        if brace[0] != "}":
            is_json.append(bool(brace["key"]))
        elif is_json:
            is_json.pop()
    depths = accumulate(-1 if brace[0] == "}" else 1 for brace in _BRACE.finditer(source, end + 2))
    closed_later = -min(0, min(depths, default=0))
    return is_json[-2:] == [True, True] and sum(is_json) - closed_later >= 2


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


def _takes_operand(opener: str, before: Sequence[str], template: Tree) -> bool:
    if not before or (opener == "{%" and before in (["if"], ["elif"], ["messages"], ["call"])):
        return True
    has_expression = opener == "{{" or template.is_jinja or before[0] in ("if", "elif", "for", *MESSAGE_KEYWORDS)
    return has_expression and before[-1] in (_BEFORE_A_JINJA_OPERAND if template.is_jinja else _BEFORE_AN_OPERAND)
