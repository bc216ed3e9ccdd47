"""A template's source, highlighted by Pygments, with an element for each line."""

import pygments
from django.utils.safestring import SafeString, mark_safe
from pygments.formatters.html import HtmlFormatter
from pygments.token import Text

from renderer import Analysis, Template
from renderer.lexer import highlight_tokens

_FORMATTER = HtmlFormatter(nowrap=True)


def highlighted_lines(template: Template, analysis: Analysis) -> SafeString:
    tokens = [(token_type, text) for _, token_type, text in highlight_tokens(template, analysis)]
    lines = pygments.format([*tokens, (Text, "\n")], _FORMATTER).removesuffix("\n")
    return mark_safe("<div>" + lines.replace("\n", "</div><div>") + "</div>")
