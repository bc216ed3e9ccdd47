"""Where the browser paints each kind of token in a template's source."""

from collections import defaultdict

from pygments.token import Comment, Error, Generic, Keyword, Name, Number, Operator, Punctuation, String

from renderer import Analysis, Template
from renderer.lexer import highlight_tokens

# The names of the highlights in `highlight.css`.
_LOOKS = {
    Punctuation.Tag: "delimiter",
    Name.Variable: "variable",
    Name.Variable.Block: "block",
    Name.Variable.Unknown: "unknown",
    Name.Variable.OutOfScope: "out-of-scope",
    Name.Variable.Legacy: "legacy",
    Name.Function: "literal",
    Keyword: "keyword",
    Operator: "operator",
    String: "literal",
    String.Escape: "literal",
    Number: "literal",
    Comment: "comment",
    Error: "broken",
    Generic.Warning: "doubtful",
}


def token_spans(template: Template, analysis: Analysis) -> dict[str, list[tuple[int, int]]]:
    """Return the start and end of each token, by its look. They count UTF-16 units, as a browser does."""
    spans = defaultdict(list)
    end = 0
    for _, token_type, text in highlight_tokens(template, analysis):
        start = end
        end += len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
        if look := _LOOKS.get(token_type):
            spans[look].append((start, end))
    return spans
