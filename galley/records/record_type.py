"""What is declared about a type of record. Tables, forms, API calls, exports and `galley check` all follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property
from typing import Any

from galley.errors import NotFound
from galley.records.base_field import Field, Keys, Misshapen
from galley.records.fields import Chars, Choice, Link, Text, Words
from galley.records.fields import Flag as FlagField
from galley.records.levels import Level
from galley.text.tidying import tidy_name

# A record as plain data. It names other records by their keys, and its JSON fields hold their values.
Fields = Mapping[str, Any]
# Each is a field's name, and what is wrong with it.
Faults = Iterable[tuple[str, str]]


class Records(ABC):
    """A team's records, whether they come from the database, a folder or a bundle."""

    @abstractmethod
    def rows(self, section: str, field: str = "", among: tuple[Any, ...] = ()) -> Sequence[Fields]:
        """Return a section's records that are not archived: all, or those whose `field` is among these values."""

    def get(self, section: str, key: str, field: str = "slug") -> Fields:
        if found := self.rows(section, field, (key,)):
            return found[0]
        raise NotFound(f"There is nothing called {key} among the {section.replace('-', ' ')}.")


class Carrier(Flag):
    """What takes records out of Galley, besides its pages."""

    API = auto()
    EXPORT = auto()
    BUNDLE = auto()
    ALL = API | EXPORT | BUNDLE


@dataclass(kw_only=True, eq=False)
class RecordType:
    noun: str
    plural: str = ""
    about: str
    # The first field is the key, which addresses a record within its team. Exports and the API keep this order.
    fields: Mapping[str, Field]
    # The link to the record that this one is a part of.
    parent: str = ""

    read_by: Level
    changed_by: Level
    carried_by: Carrier = Carrier(0)  # noqa: RUF009
    # The only fields that a bundle holds, if not all.
    bundled_fields: tuple[str, ...] = ()
    # Whether changes are checked against labels that need approval. False for data, and for what no real render reads.
    is_instruction: bool = True
    # The built-in variables that it fills.
    feeds: tuple[str, ...] = ()

    # Gives the fields that follow from the others, for a new record that leaves them out.
    defaults: Callable[[Fields], Fields] = lambda row: {}
    # Returns the fields to adjust, after each field has been cleaned by itself.
    tidy: Callable[[Fields], Fields] = lambda row: {}
    # Checks the fields that are no links against each other.
    check: Callable[[Fields], Faults] = lambda row: ()
    # Checks a record against the team's others. It is among those records itself.
    check_among: Callable[[Fields, Records], Faults] | None = None

    # The fields that a search looks in. The first is the record's display name.
    searched: tuple[str, ...] = ()
    # What its list shows beside each record's name. The list can be sorted by each.
    columns: tuple[str, ...] = ()
    # What its list can be filtered by. Left out, it is each column that is a choice, a flag, a link or a list of words.
    filters: tuple[str, ...] = ()
    # The related records that its page lists.
    lists: tuple[str, ...] = ()
    # The fields that come first in its form.
    form_order: tuple[str, ...] = ()
    # Types in one group share an entry in the sidebar.
    group: str = ""

    def __post_init__(self) -> None:
        self.plural = self.plural or f"{self.noun}s"
        self.section = self.plural.lower().replace(" ", "-")
        self.key = next(iter(self.fields))
        self.searched = self.searched or tuple(name for name in ("name", "slug", "description") if name in self.fields)
        self.columns = self.columns or tuple(self.fields.keys() & {"description"})
        self.filters = self.filters or self._among_columns(Choice, FlagField, Link, Words)
        if self.read_by > Level.VIEWER and self.carried_by & ~Carrier.API:
            raise ValueError(f"Any member can take an export or a bundle, so those cannot carry {self.plural}.")

    def _among_columns(self, *kinds: type[Field]) -> tuple[str, ...]:
        return tuple(name for name in self.columns if isinstance(self.fields[name], kinds))

    @cached_property
    def folded_fields(self) -> list[str]:
        """The fields that are also stored without case and accents, to search, sort or filter by."""
        words = (name for name in self.filters if isinstance(self.fields[name], Words))
        wanted = {*self.searched, *self._among_columns(Chars, Text, Words), *words}
        # A search or an order would give away the part of a text that is redacted.
        return [
            name
            for name, field in self.fields.items()
            if name in wanted and not (isinstance(field, Choice) or field.redact)
        ]

    @cached_property
    def links(self) -> dict[str, Link]:
        return {name: field for name, field in self.fields.items() if isinstance(field, Link)}

    @property
    def form_fields(self) -> list[str]:
        names = [name for name in dict.fromkeys([*self.form_order, *self.fields]) if self.fields[name].in_form]
        return sorted(names, key=lambda name: name == "slug")

    def tidy_key(self, given: str) -> str:
        """Return a key as it would be stored, to look it up by."""
        key, tidy = tidy_name(given), self.fields[self.key].tidy
        return tidy(key) if tidy else key

    def label_of(self, field: str) -> str:
        return self.fields[field].label or field.replace("_", " ")

    def with_defaults(self, given: Fields) -> Fields:
        return {**given, **{name: value for name, value in self.defaults(given).items() if given.get(name) is None}}

    def clean_fields(self, given: Fields) -> tuple[dict[str, Any], dict[str, ValueError]]:
        """Return the given fields as they are to be stored, and the errors. A field with an error is None."""
        row: dict[str, Any] = {}
        errors = {}
        for name, value in given.items():
            try:
                if name not in self.fields:
                    raise Misshapen(f"There is no such field. The fields are: {', '.join(self.fields)}.")
                row[name] = self.fields[name].clean(value)
            except ValueError as error:
                row[name], errors[name] = None, error
        return row, errors

    def clean_whole(self, given: Fields) -> tuple[dict[str, Any], dict[str, ValueError]]:
        """Like `clean_fields`, for a new record: a field that is left out gets its default."""
        (blanks, missing), (row, errors) = self._when_left_out, self.clean_fields(self.with_defaults(given))
        return blanks | row, errors | {name: error for name, error in missing.items() if name not in row}

    @cached_property
    def _when_left_out(self) -> tuple[dict[str, Any], dict[str, ValueError]]:
        return self.clean_fields(dict.fromkeys(self.fields))

    def sources_in(self, row: Fields) -> Iterator[tuple[Keys, str, str]]:
        """Yield the keys, kind and source of each field template in a record."""
        for name, field in self.fields.items():
            if field.template_kind:
                found = field.sources(row.get(name), (name,))
                yield from ((keys, field.template_kind, source) for keys, source in found)


def faults_of(field: str, check: Callable[..., object], *arguments: Any) -> Faults:
    """Run a check that raises ValueError, and give its message as a fault of `field`."""
    try:
        check(*arguments)
    except ValueError as error:
        return [(field, str(error))]
    return []
