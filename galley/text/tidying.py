"""The few ways in which Galley tidies or measures text."""

import math
import re
import unicodedata
from datetime import UTC, datetime

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
# The accents of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. In other scripts, a mark makes
# another letter.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0655\u0670]")
# What Unicode does not take apart, but people type plainly.
_PLAIN = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "\u2018": "'", "\u2019": "'"}
_UNPLAIN = re.compile(f"[{''.join(_PLAIN)}]")


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def tidy_name(name: str) -> str:
    """Return a name without the padding and invisible characters that pasting brings along."""
    if name.isascii():
        return " ".join(name.split())
    return " ".join(unicodedata.normalize("NFC", name).translate(_INVISIBLE).split())


def fold(text: str) -> str:
    """Return a text without case and accents, to search or sort by. The database stores the results."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _UNPLAIN.sub(lambda found: _PLAIN[found[0]], bare))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def estimate_tokens(text: str) -> int:
    """Estimate tokens at four bytes of UTF-8 each: a rule of thumb, since each model has its own tokenizer."""
    return math.ceil(len(text.encode()) / 4)


def iso(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
