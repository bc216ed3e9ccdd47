"""Where a render gets its records and templates: the database, an exported folder or a bundle."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from galley.errors import NotFound
from galley.records.base_field import Keys
from galley.records.record_type import Faults, Fields, Records, RecordType
from galley.serving.declarations import Declarations
from galley.serving.labels import LabelIndex
from galley.serving.snapshots import TemplateSnapshot
from renderer import Catalog, Problem, Template


class Store(Records):
    @abstractmethod
    def label_index(self, label: str, names: Collection[str]) -> LabelIndex:
        """Return these templates and the blocks that they may need, at this label and production, as of one moment."""

    def version(self, name: str, number: int) -> TemplateSnapshot:
        raise NotFound(f"{name} has no version {number} here.")

    @cached_property
    def declarations(self) -> Declarations:
        return read_declarations(self)

    @cached_property
    def field_catalog(self) -> Catalog:
        """The names that a field template can use."""
        return self.declarations.catalog()


def read_declarations(records: Records) -> Declarations:
    return Declarations.read(*map(records.rows, ("team-variables", "headers", "context-variables")))


class MemoryStore(Store):
    """Reads each section whole, once, and answers look-ups from memory."""

    def __init__(self, read_section: Callable[[str], Sequence[Fields]]) -> None:
        self._section = cache(read_section)
        self._indexes: dict[tuple[str, str], dict[Any, list[Fields]]] = {}

    def rows(self, section: str, field: str = "", among: tuple[Any, ...] = ()) -> Sequence[Fields]:
        if not field:
            return self._section(section)
        if (section, field) not in self._indexes:
            index: dict[Any, list[Fields]] = {}
            for row in self._section(section):
                index.setdefault(row.get(field), []).append(row)
            self._indexes[section, field] = index
        return [row for value in among for row in self._indexes[section, field].get(value, ())]


def field_template_problems(store: Store, record_type: RecordType, row: Fields) -> Iterator[tuple[Keys, str, Problem]]:
    """Yield each problem in a record's field templates, with the keys that lead to the template, and its source."""
    for keys, kind, source in record_type.sources_in(row):
        yield from ((keys, source, problem) for problem in Template(source, kind).check(store.field_catalog))


def field_template_errors(store: Store, record_type: RecordType, row: Fields) -> Faults:
    for keys, _, problem in field_template_problems(store, record_type, row):
        if problem.severity == "error":
            yield (
                str(keys[0]),
                f"{keys[1]}: {problem.message}" if keys[1:] and isinstance(keys[1], str) else problem.message,
            )
