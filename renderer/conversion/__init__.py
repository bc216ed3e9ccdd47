"""Turn other tools' templates into Jinja that gives the same text."""

from .format_strings import from_format_string
from .handlebars import from_handlebars
from .handlebars_values import Call, Helper
from .writer import Converted, Unconverted, Unconvertible

__all__ = ["Call", "Converted", "Helper", "Unconverted", "Unconvertible", "from_format_string", "from_handlebars"]
