"""The few ways in which Galley tidies or measures text."""

import math
import unicodedata
from datetime import UTC, datetime

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def tidy_name(name: str) -> str:
    """Return a name without the padding and invisible characters that pasting brings along."""
    if name.isascii():
        return " ".join(name.split())
    return " ".join(unicodedata.normalize("NFC", name).translate(_INVISIBLE).split())


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def estimate_tokens(text: str) -> int:
    """Estimate tokens at four bytes of UTF-8 each: a rule of thumb, since each model has its own tokenizer."""
    return math.ceil(len(text.encode()) / 4)


def iso(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
