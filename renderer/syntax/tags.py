"""One tag or statement, parsed from its text alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .expressions import Expression, Literal, Mention, Path
from .grammar import ExpressionParser, FilterFault
from .tokens import KEYWORDS, TagError, Token, TooDeep

_PLAIN = re.compile(
    rf"\{{\{{\s*+(?!(?:{'|'.join(KEYWORDS)})\b)((?a:[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+))\s*+\}}\}}",
)
NOTHING = Literal(None)


class Code(NamedTuple):
    """What a tag says. Its offsets count from the tag's start."""

    expression: Expression = NOTHING
    mentions: Sequence[Mention] = ()
    tokens: Sequence[Token] = ()
    loop_name: str = ""
    fault: FilterFault | None = None
    error: TagError | None = None

    @property
    def is_sound(self) -> bool:
        return self.fault is None and self.error is None


def parse_output(tag: str) -> Code:
    if plain := _PLAIN.fullmatch(tag):  # most tags, so they skip the tokenizer and the parser
        start, end = plain.span(1)
        path = Path(tuple(plain[1].split(".")), start, end)
        return Code(path, (Mention(path, True, False),), (Token("path", plain[1], start, end),))
    code = _parse(tag, 3 if tag[2] == "-" else 2, is_output=True)
    if code.error is None and not code.mentions:
        return Code(error=TagError("A tag must name a variable."))
    return code


def parse_statement(tag: str, keyword: str, keyword_end: int) -> Code:
    """The expression of an `if`, `elif` or `for`."""
    return _parse(tag, keyword_end, is_output=False, is_loop=keyword == "for")


def _parse(tag: str, start: int, *, is_output: bool, is_loop: bool = False) -> Code:
    end = len(tag) - (3 if tag[-3] == "-" else 2)
    parser = ExpressionParser(tag, start, max(start, end), allows_queries=is_output)
    try:
        loop_name = parser.parse_loop_name() if is_loop else ""
        expression = parser.parse()
    except TagError as error:
        return Code(error=error.with_traceback(None))
    # The middle of `a < b < c` belongs to two comparisons, but is written once.
    mentions = list({mention.path.start: mention for mention in expression.mentions(is_output, False)}.values())
    fault = min(parser.faults, key=lambda each: each.code != "unknown-filter", default=None)
    return Code(expression, mentions, parser.tokens[:-1], loop_name, fault)


def is_too_deep(code: Code) -> bool:
    return isinstance(code.error, TooDeep)
