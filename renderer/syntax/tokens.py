"""Split a tag's content into tokens. A whole path is one token."""

import json
import re
from typing import Literal, NamedTuple, cast

from ..language.values import Key, Keys

# `\w` leaves out combining marks, so take everything beyond ASCII and let `is_name` judge it.
_LETTER = r"[^\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f\s]"
NAME = rf"{_LETTER}++(?:-++{_LETTER}++)*+"
QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
JSON_LITERAL = r"`(?:[^`\\]|\\.)*+`"
_STEP = rf"(?:\.(?:{NAME}|{QUOTED})|\[\s*+(?:-?[0-9]++|{QUOTED})\s*+\])"
PATH = rf"\$?(?![0-9]){NAME}{_STEP}*+"

KEYWORDS = ("and", "or", "not", "in", "true", "false")

_TOKEN = re.compile(
    rf"""(?P<keyword>(?:{"|".join(KEYWORDS)})(?!-*+{_LETTER}))
    |(?P<path>{PATH})
    |(?P<number>-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?)
    |(?P<string>{QUOTED})
    |(?P<json>{JSON_LITERAL})
    |(?P<steps>(?=\.){_STEP}++)
    |(?P<operator>[=!<>]=|\|\||&&|\S)""",
    re.VERBOSE | re.DOTALL,
)
_KEY = re.compile(rf"({QUOTED})|\[\s*+(-?[0-9]++)|(\$?{NAME})", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_WHOLE_NAME = re.compile(NAME)

# "steps" and "json" occur only in JMESPath. The parser turns a "path" into "function" or "word" where it is one.
TokenKind = Literal["keyword", "path", "number", "string", "json", "steps", "operator", "function", "word", "end"]


class Token(NamedTuple):
    """One token. Its offsets count from the start of the tag, so that equal tags can share one parse."""

    kind: TokenKind
    text: str
    start: int
    end: int


class TagError(Exception):
    """A tag is malformed. The message can be shown to a writer."""


class TooDeep(TagError):
    """A tag nests too deeply. This is always an error, never just a `stray-braces` warning."""


def tokenize(tag: str, start: int, end: int) -> list[Token]:
    """Return the tokens of `tag[start:end]`, and then an "end" token."""
    tokens = [
        Token(cast(TokenKind, each.lastgroup), each[0], *each.span()) for each in _TOKEN.finditer(tag, start, end)
    ]
    tokens.append(Token("end", "", end, end))
    return tokens


def is_name(text: str) -> bool:
    return bool(_WHOLE_NAME.fullmatch(text)) and ("_" + text.replace("-", "_")).isidentifier()


def is_root(text: str) -> bool:
    return is_name(text) and text[0].isidentifier() and text not in KEYWORDS


def unquote(quoted: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[0]), quoted[1:-1])


def split_path(path: str) -> Keys:
    keys: list[Key] = []
    for quoted, index, name in _KEY.findall(path):
        if quoted:
            keys.append(unquote(quoted))
        elif index:
            keys.append(int(index))
        elif not is_name(name.removeprefix("$")):
            raise TagError(f"“{name}” is not a name.")
        else:
            # "007" stays text, since as a number it would miss the key that it names.
            keys.append(int(name) if name.isascii() and name.isdigit() and str(int(name)) == name else name)
    return tuple(keys)


def join_path(keys: Keys) -> str:
    """Return a path as a template writes it, with dots wherever possible."""
    written = [str(keys[0])]
    for key in keys[1:]:
        if isinstance(key, int):
            written.append(f".{key}" if key >= 0 else f"[{key}]")
        else:
            written.append(
                f".{key}" if key.isidentifier() or is_name(key) else f".{json.dumps(key, ensure_ascii=False)}"
            )
    return "".join(written)


def join_jinja_path(keys: Keys) -> str:
    """Return a path as Jinja writes it, where a dash would subtract and `.items` would be a method."""
    steps = (
        f".{key}"
        if str(key).isidentifier() and not hasattr(dict, str(key))
        else f"[{json.dumps(key, ensure_ascii=False)}]"
        for key in keys[1:]
    )
    return str(keys[0]) + "".join(steps)
