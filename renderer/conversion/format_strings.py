"""Convert the templates of Python's `str.format`."""

import re

from .writer import Converted, JinjaWriter, Unconvertible, literal, step

_BRACES = re.compile(r"\{\{|\}\}|\{(?P<field>(?:[^{}]++|\{[^{}]*+\})*+)\}|[{}]")
_PATH = r"[^\W\d][\w-]*+(?:\.\w++|\[[^\[\]{}]++\])*+"
_SPECIFICATION = r"(?:[^{}]?[<>=^])?[-+ ]?z?\#?(?:\d++|\{[^{}]++\})?[,_]?(?:\.(?:\d++|\{[^{}]++\}))?[b-gnosxXEFG%]?"
_FIELD = re.compile(rf"(?P<path>{_PATH})(?P<how>(?:![rsa])?(?::{_SPECIFICATION})?)")
_INNER_FIELD = re.compile(r"\{([^{}]*+)\}")
_STEP = re.compile(r"\.(\w++)|\[([^\]]++)\]")
# Not in JSON, `${HOME}`, `a={b}` or `\frac{a}{b}`. The brace comes first, since that makes the search quick.
FIELD_AS_A_WORD = re.compile(
    r"""\{(?<![^\s"'“‘„«(\[<>*`:,;：]\{)(?!(?:true|false|null)\})"""
    r"(?P<field>[^\W\d]\w*+(?:\.\w++|\[\w++\])*+(?:![rsa])?(?::(?:[<>^]\d++|,?\.\d++[ef%]|,))?)\}(?![\w{}])"
)


def from_format_string(source: str) -> Converted:
    return _convert(source, _BRACES)


def from_fields_in_text(source: str) -> Converted:
    """Convert each `{name}` that stands as a word, in a text whose other braces are not doubled, and keep those."""
    return _convert(source, FIELD_AS_A_WORD)


def _convert(source: str, pattern: re.Pattern[str]) -> Converted:
    writer, position = JinjaWriter(source), 0
    for braces in pattern.finditer(source):
        writer.text(source[position : braces.start()])
        position = braces.end()
        if braces[0] in ("{{", "}}"):
            writer.text(braces[0][0])
            continue
        try:
            writer.output(_expression(braces["field"], writer))
        except Unconvertible as error:
            writer.give_up(*braces.span(), str(error))
    writer.text(source[position:])
    return writer.finish()


def _expression(field: str | None, writer: JinjaWriter) -> str:
    if field is None:
        raise Unconvertible("This brace has no partner. A format string doubles a brace that is text.")
    if re.match(r"\d*(?:[.\[!:]|\Z)", field):
        raise Unconvertible("Values are sent by name. Give this field a name.")
    if not (parts := _FIELD.fullmatch(field)):
        raise Unconvertible("This is not a name with a format. A format string doubles a brace that is text.")
    if parts["how"] in ("", "!s", ":"):
        return _path(parts["path"], writer)
    arguments = [_path(path, writer) for path in (parts["path"], *_INNER_FIELD.findall(parts["how"]))]
    return f"{literal('{' + _INNER_FIELD.sub('{}', parts['how']) + '}')}.format({', '.join(arguments)})"


def _path(path: str, writer: JinjaWriter) -> str:
    if not re.fullmatch(_PATH, path):
        raise Unconvertible("Only a name can stand in braces inside a format.")
    root = re.split(r"[.\[]", path)[0]
    expression = writer.name(root)
    for name, key in _STEP.findall(path, len(root)):
        expression = step(expression, int(key) if key.isdecimal() and len(key) < 20 else name or key)
    return expression
