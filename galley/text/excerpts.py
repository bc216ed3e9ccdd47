"""Two long texts cut down to what changed between them, for a log."""

import re

from rapidfuzz.distance import Postfix, Prefix

from galley.text.diff import changed_words

# Texts that are together no longer than this are kept whole.
WHOLE = 4000
MAX_LENGTH = 10_000
_CONTEXT = 100
_MAX_CHANGES = 200
_GAP = re.compile(r"\[… [\d,]+ (unchanged|more) characters(, not logged)? …\]")


def excerpts(old: str, new: str) -> tuple[str, str]:
    """Return the changed parts of both, with some context. A note stands in for each part that is left out."""
    if len(old) + len(new) <= WHOLE:
        return old, new
    start = max(Prefix.similarity(old, new) - _CONTEXT, 0)
    end = max(Postfix.similarity(old[start:], new[start:]) - _CONTEXT, 0)
    found = changed_words(old[start : len(old) - end], new[start : len(new) - end], _MAX_CHANGES) if old and new else []
    kept_old = kept_new = ""
    old_at = new_at = 0
    for change in found or [(0, len(old) - start, 0, len(new) - start)]:
        old_start, old_end, new_start, new_end = (start + offset for offset in change)
        same = _unchanged(old[old_at:old_start], _CONTEXT if old_at or new_at else 0, _CONTEXT)
        # Each change has a share, so that one long change does not crowd out the next.
        share = max((MAX_LENGTH - max(len(kept_old), len(kept_new))) // (2 if found[1:] else 1), 0)
        if share < _CONTEXT:
            return kept_old + _cut(old[old_at:], 0), kept_new + _cut(new[new_at:], 0)
        kept_old += same + _cut(old[old_start:old_end], share)
        kept_new += same + _cut(new[new_start:new_end], share)
        old_at, new_at = old_end, new_end
    same = _unchanged(old[old_at:], _CONTEXT, 0)
    return kept_old + same, kept_new + same


def is_excerpt(text: str) -> bool:
    return bool(_GAP.search(text))


def _unchanged(text: str, head: int, tail: int) -> str:
    if (left_out := len(text) - head - tail) < _CONTEXT:
        return text
    return f"{text[:head]}[… {left_out:,} unchanged characters …]{text[len(text) - tail :]}"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}[… {len(text) - length:,} more characters, not logged …]"
