"""Another tool's JSON or YAML, read key by key, so that messages can say where and nothing is dropped unseen."""

from collections.abc import Iterator
from typing import Any

from django.utils.text import slugify

from galley.errors import BadInput
from galley.folders.package import Package
from galley.text.tidying import with_lf
from renderer import MAX_SOURCE_LENGTH

BLANKS: tuple[object, ...] = (None, "", [], {})
# Leaves room for a template's kind after its role's slug.
LONGEST_SLUG = 80


class Unusable(Exception):
    """A file cannot be imported and is skipped, without failing the import. The message says why."""


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in BLANKS}


def slug_of(text: str, origin: str) -> str:
    if slug := slugify(text.replace(".", " ").replace("/", " "), allow_unicode=True)[:LONGEST_SLUG].strip("-_"):
        return slug
    raise BadInput(f"{origin}: This needs a name with a letter or a digit in it.")


class Entry:
    """A mapping in a file. No message quotes a value, which may be a secret."""

    def __init__(self, file: str, values: Any, path: str = "") -> None:
        self.file, self.path = file, path
        if not isinstance(values, dict):
            raise BadInput(f"{self.origin}: This must be a mapping of keys to values.")
        self.values: dict[str, Any] = values
        self._read: dict[str, list[Entry]] = {}

    @property
    def origin(self) -> str:
        return f"{self.file}, {self.path}" if self.path else self.file

    def at(self, key: str) -> str:
        return f"{self.file}, {self._path_to(key)}"

    def _path_to(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def take(self, key: str, kind: Any = object, noun: str = "") -> Any:
        self._read.setdefault(key, [])
        if (value := self.values.get(key)) is not None and not isinstance(value, kind):
            raise BadInput(f"{self.at(key)}: This must be {noun}.")
        return value

    def text(self, key: str) -> str:
        text = with_lf(self.take(key, str, "text") or "")
        if len(text) > MAX_SOURCE_LENGTH:
            raise BadInput(f"{self.at(key)}: This text is over the limit of {MAX_SOURCE_LENGTH:,} characters.")
        return text

    def items(self, key: str) -> list[Any]:
        return self.take(key, list, "a list") or []

    def words(self, key: str) -> list[str]:
        if not all(isinstance(word, str) for word in self.items(key)):
            raise BadInput(f"{self.at(key)}: This must be a list of texts.")
        return self.items(key)

    def entry(self, key: str) -> "Entry":
        if not self._read.get(key):
            value = self.values.get(key)
            self._read[key] = [Entry(self.file, {} if value is None else value, self._path_to(key))]
        return self._read[key][0]

    def entries(self) -> dict[str, "Entry"]:
        return {key: self.entry(key) for key in self.values}

    def note_unread(self, package: Package) -> None:
        package.notes += self.unread_notes()

    def unread_notes(self) -> list[str]:
        paths = list(self._unread())
        return [f"{self.file}: Not carried over: {', '.join(paths)}."] if paths else []

    def _unread(self) -> Iterator[str]:
        for key, value in self.values.items():
            if key not in self._read and value not in BLANKS:
                yield self._path_to(key)
            for inner in self._read.get(key, ()):
                yield from inner._unread()
