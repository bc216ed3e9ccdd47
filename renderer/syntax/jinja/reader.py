"""Split a Jinja tag into tokens, and read its names, numbers and texts."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from ...language.jinja.operators import MAX_BITS
from ..token_reader import FilterProblem, TokenReader
from ..tokens import QUOTED, TagError, Token, TokenKind

_DIGITS = r"\d++(?:_\d++)*+"
_TOKEN = re.compile(
    rf"""(?P<number>(?<!\.){_DIGITS}(?:(?:\.{_DIGITS})?e[-+]?{_DIGITS}|\.{_DIGITS})
        |0b(?:_?[01])++|0o(?:_?[0-7])++|0x(?:_?[\da-f])++|[1-9](?:_?\d)*+|0(?:_?0)*+)
    |(?P<path>\$?[^\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f\s]++)
    |(?P<string>{QUOTED})
    |(?P<operator>[=!<>]=|\*\*|//|\S)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
# A backslash that starts no escape stays, but Python warns unless it is doubled.
_ESCAPE = re.compile(rb"""(\\[\n\\'"abfnrtv0-7xNuU])|(\\)""")


class Surroundings(NamedTuple):
    """What a tag's parser must know of the template. It adds to the names as it goes."""

    is_xml: bool
    # The names that have been set so far, and those under which blocks have been imported.
    own_names: set[str]
    modules: set[str]
    is_in_an_if: bool = False


class JinjaReader(TokenReader):
    def __init__(self, tag: str, start: int, end: int, around: Surroundings) -> None:
        found = _TOKEN.finditer(tag, start, end)
        super().__init__([Token(cast(TokenKind, each.lastgroup), each[0], *each.span()) for each in found], end)
        self._tag, self._around = tag, around
        self.own_calls: list[FilterProblem] = []

    def name(self, kind: TokenKind = "word") -> Token:
        if self.next.kind != "path" or not self.next.text.removeprefix("$").isidentifier():
            raise self.unexpected()
        return self.take_as(kind)

    def _items(self, closer: str, parse: Callable[[], Any]) -> list[Any]:
        items = []
        while self.next.text != closer:
            items.append(parse())
            if not self.accept(","):
                break
        self.close(closer)
        return items

    def _number(self) -> float:
        text = self.take_as("number").text.replace("_", "").lower()
        if len(text) > MAX_BITS // 4:
            raise TagError("This number has too many digits.")
        try:
            return float(text) if "." in text or ("e" in text and "x" not in text) else int(text, 0)
        except ValueError:
            raise TagError(f"{text} is not a number.") from None

    def string(self) -> str:
        """Parse a quoted text, or several side by side."""
        texts = []
        while self.next.kind == "string":
            quoted = re.sub(r"\r\n?", "\n", self.take_as("string").text[1:-1])
            try:
                escaped = _ESCAPE.sub(rb"\1\2\2", quoted.encode("ascii", "backslashreplace"))
                texts.append(escaped.decode("unicode-escape"))
            except ValueError:
                raise TagError("A backslash in this text starts no valid escape.") from None
        if re.search("[\ud800-\udfff]", text := "".join(texts)):
            raise TagError("This text holds half of a character. Write the character itself.")
        return text
