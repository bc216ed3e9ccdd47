"""The regular expressions of JSON Schemas: ECMA-262's, run by the `regex` package, since that can be given a deadline.

Python's own spellings, such as (?P<name>…) and \\Z, mean nothing else in ECMA-262, so they work too.
"""

import re
from collections.abc import Collection

import regex

from galley.serving.caches import MEGABYTE, remembered
from galley.text.tidying import shorten

# The engine writes out each required repeat, so a{1000} takes as much memory as 1,000 letters.
MAX_PARTS = 20_000
_BLANKS = r"\t-\r\p{Zs}\u2028\u2029\ufeff"
_WORD = "[0-9A-Z_a-z]"
_ESCAPES = {
    **{r"\d": "[0-9]", r"\D": "[^0-9]", r"\w": _WORD, r"\W": "[^0-9A-Z_a-z]"},
    **{r"\s": f"[{_BLANKS}]", r"\S": f"[^{_BLANKS}]"},
}
_OUTSIDE_SETS = {
    **{"$": r"\Z", ".": r"[^\n\r\u2028\u2029]", "[]": "(?!)", "[^]": "(?s:.)", "{": r"\{", "#": r"\#"},
    **{r"\b": r"(?a:\b)", r"\B": r"(?a:\B)"},
}
_ESCAPE = r"\\u[dD][89abAB]\w\w\\u\w{4}|\\[pPuN]\{[\w= -]{1,99}\}|\\u\w{4}|\\x\w\w|\\k<\w{1,99}>|\\c[A-Za-z]|\\."
_FLAGS = r"\(\?[a-z]++\)"
_TOKEN = re.compile(
    rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*+\]?|\{{(?=,?\d)(?P<least>\d{{0,9}})(?:,\d*+)?\}}|{_FLAGS}|\(\?#[^)]*+\)?|.",
    re.DOTALL,
)
_MEMBER = rf"{_ESCAPE}|."
_IN_SET = re.compile(rf"({_MEMBER})(?:-({_MEMBER}))?", re.DOTALL)


def check_patterns(patterns: Collection[str]) -> None:
    """Raise ValueError unless all the patterns of one schema can be used."""
    if sum(map(len, patterns)) > MAX_PARTS or sum(map(_size, patterns)) > MAX_PARTS:
        raise ValueError(f"With their repeats written out, this schema's patterns have over {MAX_PARTS:,} parts.")
    for pattern in sorted(patterns):
        compiled(pattern)


@remembered(8 * MEGABYTE)
def compiled(pattern: str) -> "regex.Pattern[str]":
    flags = "".join(re.findall(r"\(\?([a-z]++)[:)]", pattern))
    try:
        translated = "".join(_translated(token[0], flags) for token in _TOKEN.finditer(pattern))
        return regex.compile(translated, regex.VERSION1, cache_pattern=False)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise ValueError(f"The pattern {shorten(pattern, 100)} is not a regular expression: {cause}.") from None


def _size(pattern: str) -> int:
    """Count a pattern's parts with its repeats written out, stopping once they are past the limit."""
    # For each open group, the parts before it; and the size of what a repeat would repeat.
    starts, total, last = [], 0, 0
    for token in _TOKEN.finditer(pattern):
        if token["least"]:
            repeated = last * max(int(token["least"]), 1)
            total, last = total + repeated - last, repeated
        elif token[0] == "(":
            starts.append(total)
        elif token[0] == ")" and starts:
            last = total - starts.pop()
        elif token[0].isspace() or token[0].startswith(("(?", "{", "?", "*", "+")):
            # A repeat after one of these may apply to what came before it.
            total, last = total + 1, last + 1
        else:
            total, last = total + 1, 1
        if total > MAX_PARTS:
            break
    return total


def _translated(token: str, flags: str) -> str:
    # An inline flag, as in (?s), gives these another meaning.
    if (token == "$" and "m" in flags) or (token == "." and "s" in flags):
        return token
    if token in _OUTSIDE_SETS:
        return _OUTSIDE_SETS[token]
    if token.startswith("[") and token.endswith("]"):
        opening = "[^" if token.startswith("[^") else "["
        return f"{opening}{_IN_SET.sub(_member_or_range, token[len(opening) : -1])}]"
    return _escape(token)


def _member_or_range(found: re.Match[str]) -> str:
    ends = [regex.escape(end) if len(end) == 1 else _escape(end) for end in found.groups() if end]
    # Beside a class, as in [\w-.], a dash is itself.
    return (r"\-" if any(end.startswith(("[", r"\p", r"\P")) for end in ends) else "-").join(ends)


def _escape(token: str) -> str:
    if token.startswith(r"\u{"):
        return rf"\U{token[3:-1]:0>8}"
    if token.startswith(r"\u") and len(token) > len(r"\uD83D"):
        return bytes.fromhex(token.replace(r"\u", "")).decode("utf-16-be")
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    if re.fullmatch(r"\\c[A-Za-z]", token):
        return rf"\x{ord(token[2]) % 32:02x}"
    return _ESCAPES.get(token, token)
