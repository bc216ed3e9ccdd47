"""Warn where a tag has taken the `}}` of the JSON around it, as in `{"a": {"b": {{ task.title }}`."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator

from ..language.problems import Finding, Fix
from ..syntax.parser import Tree

_OBJECT = re.compile(r'\{\s*+"')
_NEXT_BRACE = re.compile(r"[^{}]*+(.?)")
# Each object that cannot be read costs a pass over the source.
_MOST_OBJECTS = 100
_decode = json.JSONDecoder(strict=False, parse_int=str).raw_decode


def unclosed_json(tree: Tree) -> Iterator[Finding]:
    """Report the last tag of each object that is not JSON, and would be with `}}` after that tag."""
    if not _OBJECT.search(tree.source):
        return
    text = _without_tags(tree)
    if text.count("{") - text.count("}") < 2:
        return
    outputs, position = [tag for tag in tree.tags if tag.kind == "output"], 0
    for _ in range(_MOST_OBJECTS):
        if not (opener := _OBJECT.search(text, position)):
            return
        position, is_whole = _read(text, opener.start())
        before = bisect_right(outputs, position, key=lambda tag: tag.end)
        if is_whole or not before or (tag := outputs[before - 1]).start < opener.start():
            continue
        end, is_whole = _read(mended := f"{text[: tag.end]}}}}}{text[tag.end :]}", opener.start())
        # If it now ends too soon, or a closing brace follows, it was only loose JSON, with `...` or the like.
        after = _NEXT_BRACE.match(mended, end)
        if is_whole and not mended[end : position + 2].strip() and after and after[1] != "}":
            message = "This }} ends the tag, so two braces of the JSON around it stay open."
            fix = Fix("Close the JSON", tag.end, tag.end, "}}")
            yield Finding("unclosed-json", message, tag.end - 2, tag.end, (fix,))


def _without_tags(tree: Tree) -> str:
    """Return the source at the same length, with a number for each output tag and spaces for each comment.

    A statement becomes what no JSON can hold, since the text around it may be left out or repeated.
    """
    parts, position = [], 0
    for tag in tree.tags:
        stand_in = "0" if tag.kind == "output" else "" if tag.kind == "comment" else "?"
        parts += [tree.source[position : tag.start], stand_in.ljust(tag.end - tag.start)]
        position = tag.end
    return "".join(parts) + tree.source[position:]


def _read(text: str, start: int) -> tuple[int, bool]:
    """Return how far the text is JSON from `start`, and whether a whole object ends there."""
    try:
        return _decode(text, start)[1], True
    except json.JSONDecodeError as error:
        return max(error.pos, start + 1), False
    except RecursionError:
        return len(text), False
