"""Write Jinja for its default options, and keep a list of what could not be converted."""

import json
import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from ..syntax.tokens import join_jinja_path

# No syntax has a statement of this name, so a text that holds one cannot be published.
UNCONVERTED = "unconverted"

_RESERVED = frozenset({"true", "false", "none", "True", "False", "None", "loop", "not", "and", "or", "in", "is", "if"})
_OPENS_A_TAG = re.compile(r"\{[{%#]|\{\Z")
_QUOTED_LENGTH = 200


class Unconverted(NamedTuple):
    line: int
    written: str
    reason: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.written} was not converted. {self.reason}"


class Converted(NamedTuple):
    """Jinja `text`, with an error in it for each of `unconverted`. `names` are those that a caller gives values."""

    text: str
    unconverted: list[Unconverted]
    names: list[str]


class Unconvertible(Exception):
    """A tag has no counterpart in Jinja. The message tells a writer why."""


def literal(value: object) -> str:
    """Return a text, a number or a truth value as Jinja writes it."""
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def step(expression: str, key: str | int) -> str:
    """Return the Jinja that reads one key of a value."""
    return f"{expression}[{key}]" if isinstance(key, int) else join_jinja_path((expression, key))


class JinjaWriter:
    def __init__(self, source: str) -> None:
        self._source = source
        self._parts: list[str] = []
        self._text: list[str] = []
        self._ends_its_line = False
        self._unconverted: list[Unconverted] = []
        self._names: dict[str, None] = {}

    def name(self, name: str) -> str:
        """Return a name that the caller gives a value, and note it."""
        if not name.isidentifier() or name in _RESERVED:
            raise Unconvertible(f"In Jinja, a variable cannot be called “{name[:40]}”. Rename it, in your code too.")
        self._names[name] = None
        return name

    def text(self, text: str) -> None:
        self._text.append(text)

    def tag(self, tag: str, *, has_own_line: bool = False) -> None:
        """Write a tag. One that stood on a line of its own keeps that line, where `-%}` can take the line end."""
        self._flush(before_a_tag=True)
        self._parts.append(tag)
        self._ends_its_line = has_own_line and tag.endswith((" %}", " #}"))

    def output(self, expression: str) -> None:
        self.tag(f"{{{{ {expression} }}}}")

    def statement(self, statement: str, *, has_own_line: bool = False) -> None:
        self.tag(f"{{% {statement} %}}", has_own_line=has_own_line)

    def give_up(self, start: int, end: int, reason: str) -> None:
        typed = self._source[start:end]
        line = bisect_left(self._line_ends, start) + 1
        self._unconverted.append(Unconverted(line, " ".join(typed[:_QUOTED_LENGTH].split()), reason))
        self.statement(f"{UNCONVERTED} {literal(typed)}")

    def finish(self) -> Converted:
        ends_a_line = "".join(self._text).endswith(("\n", "\r"))
        self._flush(before_a_tag=False)
        text = "".join(self._parts)
        # Jinja drops the last line end, so that one is doubled.
        last = "\r\n" if text.endswith(("\r\n", "\r")) else "\n"
        return Converted(text + last if ends_a_line else text, sorted(self._unconverted), list(self._names))

    @cached_property
    def _line_ends(self) -> list[int]:
        return [each.start() for each in re.finditer("\n", self._source)]

    def _flush(self, *, before_a_tag: bool) -> None:
        text, self._text = "".join(self._text), []
        if self._ends_its_line and not text[:1].isspace() and (text or before_a_tag):
            self._parts[-1] = f"{self._parts[-1][:-2]}-{self._parts[-1][-2:]}\n"
        self._parts.append(_OPENS_A_TAG.sub(lambda braces: f"{{{{ '{braces[0]}' }}}}", text))
