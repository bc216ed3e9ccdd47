"""Texts in which {{name}} is replaced and all else is sent as it is, as GitHub Models and Langfuse have them."""

import re

from renderer.conversion import Converted, Unconvertible
from renderer.conversion.writer import JinjaWriter, step

_PLACEHOLDER = re.compile(r"\{\{[ \t]*+(\w[\w-]*+)((?:\.\w++)*+)[ \t]*+\}\}")


def from_placeholders(source: str) -> Converted:
    writer, position = JinjaWriter(source), 0
    for placeholder in _PLACEHOLDER.finditer(source):
        writer.text(source[position : placeholder.start()])
        position = placeholder.end()
        try:
            expression = writer.name(placeholder[1])
        except Unconvertible as error:
            writer.give_up(*placeholder.span(), str(error))
            continue
        for key in placeholder[2].split(".")[1:]:
            expression = step(expression, int(key) if key.isdecimal() and len(key) < 10 else key)
        writer.output(expression)
    writer.text(source[position:])
    return writer.finish()
