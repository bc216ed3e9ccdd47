"""Pygments highlighting, from the parser's own tokens and the checker's results."""

from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import Any

from pygments.filter import apply_filters
from pygments.lexer import Lexer
from pygments.token import (
    Comment,
    Error,
    Generic,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    _TokenType,
)

from .analysis.check import Analysis
from .language.limits import MAX_SOURCE_LENGTH
from .syntax.actions import Tag
from .template import Template

Span = tuple[int, int, _TokenType]

_OF_STATUS = {
    "valid": Name.Variable,
    "block": Name.Variable.Block,
    "unknown": Name.Variable.Unknown,
    "out-of-scope": Name.Variable.OutOfScope,
    "legacy": Name.Variable.Legacy,
}
_OF_PROBLEM = {
    "syntax": Error,
    "unknown-filter": Error,
    "block-cycle": Error,
    "stray-braces": Generic.Warning,
    "single-braces": Generic.Warning,
}
_OF_TOKEN = {
    "keyword": Keyword,
    "function": Name.Function,
    "string": String,
    "json": String,
    "number": Number,
    "operator": Operator,
}


def highlight_tokens(template: Template, analysis: Analysis) -> Iterator[tuple[int, _TokenType, str]]:
    """Yield the offset, type and text of each token. Joined, the texts equal the source."""
    source, position = template.source, 0
    references = {each.start: _OF_STATUS[each.status] for each in analysis.references}
    # List problems first: the sort is stable, so a problem wins over a reference that starts at the same offset.
    spans = [(each.start, each.end, _OF_PROBLEM[each.code]) for each in analysis.problems if each.code in _OF_PROBLEM]
    for tag in template.tree.tags:
        spans += _spans(source, tag, references)
    for start, end, token_type in sorted(spans, key=itemgetter(0)):
        if start > position:
            yield position, Text, source[position:start]
            position = start
        if end > position:
            yield position, token_type, source[position:end]
            position = end
    if position < len(source):
        yield position, Text, source[position:]


def _spans(source: str, tag: Tag, references: Mapping[int, _TokenType]) -> list[Span]:
    kind, start, end, content, keyword = tag
    if kind in ("comment", "escape"):
        return [(start, end, Comment if kind == "comment" else String.Escape)]
    delimiter = Keyword if keyword else Punctuation.Tag
    spans = [(start, start + (3 if source[start + 2] in "-+" else 2), delimiter)]
    if keyword:
        keyword_start = source.index(keyword, start)
        spans.append((keyword_start, keyword_start + len(keyword), Keyword))
    for token in content.tokens:
        token_type = references.get(start + token.start) or _OF_TOKEN.get(token.kind, Name.Variable)
        spans.append((start + token.start, start + token.end, token_type))
    spans.append((end - (3 if source[end - 3] in "-+" else 2), end, delimiter))
    return spans


class GalleyLexer(Lexer):
    """The Pygments lexer. Its options are `catalog`, `syntax` and `kind` (by default `system`, which sees all)."""

    name = "Galley"
    aliases = ["galley"]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.kind = options.get("kind", "system")
        self.syntax = options.get("syntax", "galley")
        self.catalog = options.get("catalog")

    def get_tokens(self, text: str | bytes | bytearray, unfiltered: bool = False) -> Iterator[tuple[_TokenType, str]]:
        """Skip Pygments' preprocessing, which would shift offsets by dropping a BOM and rewriting line ends."""
        source = text if isinstance(text, str) else text.decode(errors="replace")
        tokens = ((token_type, value) for _, token_type, value in self.get_tokens_unprocessed(source))
        return tokens if unfiltered else apply_filters(tokens, self.filters, self)

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        if len(text) > MAX_SOURCE_LENGTH:
            return iter([(0, Text, text)])
        template = Template(text, self.kind, self.syntax)
        return highlight_tokens(template, template.analyse(self.catalog))
