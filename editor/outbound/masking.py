"""Hiding a secret that another server echoes."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from galley.text.headers import MASK

# Masking anything shorter would mangle ordinary text.
_SHORTEST_SECRET = 6
_ENTITIES = {"&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos"}
_PLAIN_WORDS = re.compile(r"[A-Z]?[a-z]{1,15}([ _-][A-Za-z]{1,15})*")


def masked(value: Any, secrets: Collection[str]) -> Any:
    """Return a copy of a JSON value, with no secret in its texts, keys or numbers."""
    parts = {part for secret in secrets for part in _parts(secret) if len(part) >= _SHORTEST_SECRET}
    if not parts:
        return value
    return _hidden(value, re.compile("|".join(map(_spelling, sorted(parts, key=len, reverse=True)))))


def _parts(secret: str) -> Iterator[str]:
    """Yield a secret and the parts that may be echoed alone: a token without Bearer, or one cookie of several."""
    yield secret
    yield secret.partition(" ")[2]
    for pair in re.split(r"[;,]", secret):
        value = pair.split("=", 1)[-1].strip(' "')
        if not _PLAIN_WORDS.fullmatch(value):
            yield value


def _spelling(text: str) -> str:
    """Return a pattern in which each character is itself, URL-encoded once or more, or escaped for JSON or HTML."""
    return "".join(f"(?:(?i:{_encoded(each)}|{_escaped(each)})|{_plain(each)})" for each in text)


def _plain(character: str) -> str:
    if character == " ":
        return "[ +]"
    return rf"\\?{re.escape(character)}" if character in '"/\\' else re.escape(character)


def _escaped(character: str) -> str:
    code = ord(character)
    named = f"|&{_ENTITIES[character]};" if character in _ENTITIES else ""
    return rf"\\u{code:04x}|&#0*{code};|&#x0*{code:x};{named}"


def _encoded(character: str) -> str:
    return "".join(f"%(?:25)*{byte:02x}" for byte in character.encode())


def _hidden(value: Any, secret: re.Pattern[str]) -> Any:
    if isinstance(value, list):
        return [_hidden(item, secret) for item in value]
    if isinstance(value, dict):
        return {_hidden(key, secret): _hidden(item, secret) for key, item in value.items()}
    text, found = secret.subn(MASK, str(value))
    return text if found else value
