"""Names templates after their files."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import count
from pathlib import PurePosixPath
from typing import TypeVar

from editor.transfer.readers.entries import LONGEST_SLUG, slug_of
from renderer import block_name_error

T = TypeVar("T")
# What a file holds, as in review.md.j2. Any other part after a dot, as in review.v2.j2, belongs to the name.
_ENDINGS = re.compile(
    r"(?<=.)(\.(j2|jinja2?|mustache|hbs|handlebars|prompty?|md|markdown|txt|xml|html|json|ya?ml|tmpl|tpl))++\Z", re.I
)


def names_for(paths: Mapping[T, str], taken: Container[str]) -> dict[T, str]:
    """Return a name for each path: its file's, with as many of its folders as it takes to tell it from the others."""
    waiting = {key: _candidates(path) for key, path in paths.items()}
    names: dict[T, str] = {}
    given: set[str] = set()
    while waiting:
        wanted = {key: next(candidates) for key, candidates in waiting.items()}
        rivals = Counter(name for name, _ in wanted.values())
        for key, (name, is_last) in wanted.items():
            if name not in taken and name not in given and (rivals[name] == 1 or is_last):
                names[key] = name
                given.add(name)
                del waiting[key]
    return names


def names_with_folders(path: str) -> list[str]:
    """Return the names that a file may have been given, each with one more of its folders."""
    *folders, file = [part for part in PurePosixPath(path).parts if part not in ("/", "..")] or [path]
    return [as_name([*folders[start:], _ENDINGS.sub("", file)], path) for start in range(len(folders), -1, -1)]


def _candidates(path: str) -> Iterator[tuple[str, bool]]:
    """Yield ever longer names, each with whether the path has nothing more to tell it apart by."""
    names = names_with_folders(path)
    # A file in no folder asks twice: by then, the others of its name have moved on to their folders' names.
    yield from ((name, False) for name in (names if len(names) > 1 else names * 2))
    yield (whole := as_name(path.split("/"), path)), True
    yield from ((f"{whole}-{number}", True) for number in count(2))


def as_name(parts: list[str], path: str) -> str:
    name = "-".join(parts)
    is_usable = not block_name_error(name) and len(name) <= LONGEST_SLUG
    return name if is_usable else slug_of(name[-LONGEST_SLUG:], path)
