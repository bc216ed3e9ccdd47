"""Split a Handlebars or Mustache source into text and tags, and pair its blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..language.limits import MAX_NESTING

ELSE, BROKEN = "else", "broken"
_SIGIL = re.compile(r"\s*+(?:(?P<else>else\b(?![-./])|\^(?=\s*+\Z))|(?P<sigil>[#^/>!&=]))?")
_PRINTS = ("", "&", BROKEN)
_REST_OF_LINE = re.compile(r"[ \t]*+(?:\r?\n|\Z)")
_WHITESPACE = re.compile(r"\s*+")


@dataclass(slots=True, eq=False)
class Tag:
    """A tag, and the text `before` it. A block's `branches` are itself, each else, and its end."""

    sigil: str
    content: str
    start: int
    end: int
    before: str = ""
    has_own_line: bool = False
    indent: str = ""
    body: list["Tag"] = field(default_factory=list)
    branches: list["Tag"] = field(default_factory=list)


def parse(source: str) -> tuple[list[Tag], str]:
    """Return the outermost tags, and the text after them. A `BROKEN` tag's content says what is wrong with it."""
    *tags, last = _scan(source)
    _pair(tags)
    bodies: list[list[Tag]] = [[]]
    for tag in tags:
        if tag.sigil in (ELSE, "/"):
            bodies.pop()
        else:
            bodies[-1].append(tag)
        if tag.sigil in ("#", "^", ELSE):
            bodies.append(tag.body)
    return bodies[0], last.before


def _pair(tags: list[Tag]) -> None:
    opened: list[Tag] = []
    for tag in tags:
        if tag.sigil in ("#", "^") and len(opened) == MAX_NESTING:
            _break(tag, f"Blocks can nest {MAX_NESTING} deep at most.")
        elif tag.sigil in ("#", "^"):
            tag.branches.append(tag)
            opened.append(tag)
        elif tag.sigil == ELSE and opened and (len(opened[-1].branches) == 1 or opened[-1].branches[-1].content):
            opened[-1].branches.append(tag)
        elif tag.sigil == "/" and opened and opened[-1].content.lstrip(">* ").split()[:1] == [tag.content]:
            opened.pop().branches.append(tag)
        elif tag.sigil in (ELSE, "/"):
            _break(tag, "It belongs to no block.")
    for block in opened:
        for tag in block.branches:
            _break(tag, "Its block is never closed.")


def _break(tag: Tag, reason: str) -> None:
    tag.sigil, tag.content = BROKEN, reason


def _scan(source: str) -> Iterator[Tag]:
    """Yield each tag, and last an empty one for the text at the end."""
    opener, closer, position, text = "{{", "}}", 0, list[str]()
    lacking: set[str] = set()
    while (start := source.find(opener, position)) >= 0:
        before = source[position:start]
        if opener == "{{" and before.endswith("\\"):
            before = before[:-1]
            if not before.endswith("\\"):
                text += before, opener
                position = start + 2
                continue
        tag, trims_left, trims_right = _read(source, start, opener, closer, lacking)
        kept, rest = before.rstrip(" \t"), _REST_OF_LINE.match(source, tag.end)
        line_start = start - (len(before) - len(kept))
        position = tag.end
        if rest and tag.sigil not in _PRINTS and source[line_start - 1 : line_start] in ("", "\n"):
            tag.has_own_line, tag.indent = True, "" if trims_left else before[len(kept) :]
            before, position = kept, rest.end()
        if trims_right and (whitespace := _WHITESPACE.match(source, tag.end)):
            position = whitespace.end()
        if tag.sigil == "=" and len(delimiters := tag.content.removesuffix("=").split()) == 2:
            opener, closer = delimiters
        elif tag.sigil == "=":
            _break(tag, "It must name two delimiters.")
        tag.before, text = "".join([*text, before.rstrip() if trims_left else before]), []
        yield tag
    yield Tag("", "", len(source), len(source), "".join([*text, source[position:]]))


def _read(source: str, start: int, opener: str, closer: str, lacking: set[str]) -> tuple[Tag, bool, bool]:
    """Return the tag at `start`, and whether it has a ~ at each end. No closer in `lacking` is searched for again."""
    inside = start + len(opener)
    trims_left = source.startswith("~", inside)
    inside += trims_left
    is_triple = source.startswith("{", inside)
    mark = r"\}" if is_triple else "--" if source.startswith("!--", inside) else ""
    ending = f"{mark}(~?){re.escape(closer)}"
    closing = None if ending in lacking else re.compile(ending).search(source, inside)
    if not closing:
        lacking.add(ending)
        return Tag(BROKEN, "The tag is never closed.", start, inside), False, False
    content = source[inside + is_triple : closing.start()]
    head = _SIGIL.match(content)
    assert head
    sigil = ELSE if head["else"] else head["sigil"] or ""
    return Tag(sigil, content[head.end() :].strip(), start, closing.end()), trims_left, bool(closing[1])
