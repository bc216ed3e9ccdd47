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


def token_spans(template: Template, analysis: Analysis) -> dict[str, list[int]]:
    """Return the tokens of each look, as a start, an end, the next start and so on, in a browser's UTF-16 units."""
    spans: dict[str, list[int]] = defaultdict(list)
    end = 0
    for _, token_type, text in highlight_tokens(template, analysis):
        start = end
        end += len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
        if look := _LOOKS.get(token_type):
            spans[look] += start, end
    return spans
