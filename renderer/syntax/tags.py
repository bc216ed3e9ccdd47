"""Parse the content of one tag, from its text alone."""

import re
from collections.abc import Sequence

from .actions import Action, For, TagContent, parse_message, parse_messages
from .expression_parser import ExpressionParser
from .expressions import Expression, Path, PathRef
from .token_reader import TokenReader
from .tokens import KEYWORDS, TagError, Token, TooDeep

_PLAIN = re.compile(
    rf"\{{\{{\s*+(?!(?:{'|'.join(KEYWORDS)})\b)((?a:[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+))\s*+\}}\}}",
)


def parse_output(tag: str) -> TagContent:
    if plain := _PLAIN.fullmatch(tag):  # a fast path: most tags are a plain path
        start, end = plain.span(1)
        path = Path(tuple(plain[1].split(".")), start, end)
        return TagContent(path, (PathRef(path, True, False),), (Token("path", plain[1], start, end),))
    content = _parse(tag, 3 if tag[2] == "-" else 2, "")
    if content.error is None and not content.path_refs:
        return TagContent(error=TagError("A tag must name a variable."))
    return content


def parse_statement(tag: str, keyword: str, keyword_end: int) -> TagContent:
    """Parse what follows a statement's keyword."""
    return _parse(tag, keyword_end, keyword)


def _parse(tag: str, start: int, keyword: str) -> TagContent:
    end = len(tag) - (3 if tag[-3] == "-" else 2)
    parser = ExpressionParser(tag, start, max(start, end), allows_queries=not keyword)
    expressions: list[Expression] = []

    def read(expression: Expression) -> Expression:
        expressions.append(expression)
        return expression

    action: Action | None = None
    try:
        if keyword == "for":
            action = For(parser.parse_loop_name(), read(parser.parse()))
        elif keyword == "message":
            action = parse_message(parser, lambda: read(parser.operand()))
        elif keyword == "messages":
            action = parse_messages(parser, lambda: read(parser.parse()))
        else:
            read(parser.parse())
    except TagError as error:
        return TagContent(error=error.with_traceback(None), stands_alone=keyword == "messages")
    # The middle of `a < b < c` belongs to two comparisons, but is written once.
    path_refs = {ref.path.start: ref for each in expressions for ref in each.path_refs(not keyword, False)}
    return content_of(parser, expressions[0], list(path_refs.values()), action, stands_alone=keyword == "messages")


def content_of(
    parser: TokenReader, expression: Expression, refs: Sequence[PathRef], action: Action | None, *, stands_alone: bool
) -> TagContent:
    filter_problem = min(parser.filter_problems, key=lambda each: each.code != "unknown-filter", default=None)
    return TagContent(expression, refs, parser.tokens[:-1], action, stands_alone, filter_problem)


def is_too_deep(content: TagContent) -> bool:
    return isinstance(content.error, TooDeep)
