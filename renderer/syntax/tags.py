"""Parse the content of one tag, from its text alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .expression_parser import ExpressionParser, FilterProblem
from .expressions import Expression, Literal, Path, PathRef
from .tokens import KEYWORDS, TagError, Token, TooDeep

_PLAIN = re.compile(
    rf"\{{\{{\s*+(?!(?:{'|'.join(KEYWORDS)})\b)((?a:[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+))\s*+\}}\}}",
)
NOTHING = Literal(None)


class TagContent(NamedTuple):
    """The parsed content of a tag. Its offsets count from the tag's start."""

    expression: Expression = NOTHING
    path_refs: Sequence[PathRef] = ()
    tokens: Sequence[Token] = ()
    loop_name: str = ""
    filter_problem: FilterProblem | None = None
    error: TagError | None = None

    @property
    def is_valid(self) -> bool:
        return self.filter_problem is None and self.error is None


def parse_output(tag: str) -> TagContent:
    if plain := _PLAIN.fullmatch(tag):  # a fast path: most tags are a plain path
        start, end = plain.span(1)
        path = Path(tuple(plain[1].split(".")), start, end)
        return TagContent(path, (PathRef(path, True, False),), (Token("path", plain[1], start, end),))
    content = _parse(tag, 3 if tag[2] == "-" else 2, is_output=True)
    if content.error is None and not content.path_refs:
        return TagContent(error=TagError("A tag must name a variable."))
    return content


def parse_statement(tag: str, keyword: str, keyword_end: int) -> TagContent:
    """Parse the expression of an `if`, `elif` or `for`."""
    return _parse(tag, keyword_end, is_output=False, is_loop=keyword == "for")


def _parse(tag: str, start: int, *, is_output: bool, is_loop: bool = False) -> TagContent:
    end = len(tag) - (3 if tag[-3] == "-" else 2)
    parser = ExpressionParser(tag, start, max(start, end), allows_queries=is_output)
    try:
        loop_name = parser.parse_loop_name() if is_loop else ""
        expression = parser.parse()
    except TagError as error:
        return TagContent(error=error.with_traceback(None))
    # The middle of `a < b < c` belongs to two comparisons, but is written once.
    path_refs = list({path_ref.path.start: path_ref for path_ref in expression.path_refs(is_output, False)}.values())
    filter_problem = min(parser.filter_problems, key=lambda each: each.code != "unknown-filter", default=None)
    return TagContent(expression, path_refs, parser.tokens[:-1], loop_name, filter_problem)


def is_too_deep(content: TagContent) -> bool:
    return isinstance(content.error, TooDeep)
