"""Names templates after their files."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator
from itertools import count
from pathlib import PurePosixPath

from editor.transfer.readers.entries import LONGEST_SLUG, slug_of
from renderer import block_name_error

# What a file holds, as in review.md.j2. Any other part after a dot, as in review.v2.j2, belongs to the name.
_ENDINGS = re.compile(
    r"(?<=.)(\.(j2|jinja2?|mustache|hbs|handlebars|prompty?|md|markdown|txt|xml|html|json|ya?ml|tmpl|tpl))++\Z", re.I
)


def names_for(paths: Collection[str], taken: Container[str]) -> dict[str, str]:
    """Return a name for each path: its file's, with as many of its folders as it takes to tell it from the others."""
    waiting = {path: _candidates(path) for path in paths}
    names: dict[str, str] = {}
    given: set[str] = set()
    while waiting:
        wanted = {path: next(candidates) for path, candidates in waiting.items()}
        rivals = Counter(name for name, _ in wanted.values())
        for path, (name, is_last) in wanted.items():
            if name not in taken and name not in given and (rivals[name] == 1 or is_last):
                names[path] = name
                given.add(name)
                del waiting[path]
    return names


def _candidates(path: str) -> Iterator[tuple[str, bool]]:
    """Yield ever longer names, each with whether the path has nothing more to tell it apart by."""
    *folders, file = PurePosixPath(path).parts
    stem = _ENDINGS.sub("", file)
    for depth in range(len(folders) + 1):
        yield _as_name([*folders[len(folders) - depth :], stem], path), False
    if not folders:
        # The others of its name have now moved on to their folders' names.
        yield _as_name([stem], path), False
    yield (whole := _as_name([*folders, file], path)), True
    yield from ((f"{whole}-{number}", True) for number in count(2))


def _as_name(parts: list[str], path: str) -> str:
    name = "-".join(parts)
    is_usable = not block_name_error(name) and len(name) <= LONGEST_SLUG
    return name if is_usable else slug_of(name[-LONGEST_SLUG:], path)
