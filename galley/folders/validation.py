"""Finds each fault for which an import would refuse a package's records, by the same declarations."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from galley.folders.locations import Location, records_in
from galley.folders.package import Package, PackageStore, key_field
from galley.records import RECORD_TYPES
from galley.records.base_field import Misshapen
from galley.records.record_type import Faults, Fields, Records, RecordType
from galley.records.templates import TEMPLATE_WITH_TEXT
from galley.serving.context_variables import FetcherCycle, check_for_cycle
from renderer import nearest


class Fault(NamedTuple):
    location: Location
    message: str
    # Whether the package cannot be rendered either.
    stops_rendering: bool

    @property
    def field(self) -> str:
        return str(self.location.keys[0])


def find_faults(package: Package, unread: Container[tuple[str, str | None]] = ()) -> list[Fault]:
    """Return each fault. A link may lead to what is `unread`: a section and a key, or None for any key."""
    found: list[Fault] = []

    def note(location: Location, field: str, message: str, *, is_misshapen: bool = False) -> None:
        stops = is_misshapen or _type_of(location.section).fields[field].is_essential
        found.append(Fault(location.at(field), f"{field}: {message}", stops))

    rows, cleaned = {}, Package()
    for location, given in records_in(package):
        record_type = _type_of(location.section)
        row, errors = record_type.clean_whole(given)
        for field, error in errors.items():
            note(location, field, str(error), is_misshapen=isinstance(error, Misshapen))
        if row[key := record_type.key] not in (None, given.get(key)):
            note(location, key, f"Write it as {row[key]}.", is_misshapen=True)
        rows[location] = {**row, **record_type.tidy(row), key: str(given.get(key))}
        cleaned.add(location.section, rows[location])

    store = PackageStore(cleaned)
    # A field that had a fault is blank in the cleaned record, so whatever else is said of it would be false.
    blanked = {fault.location for fault in found}
    for location, row in rows.items():
        for field, message in _faults_among(store, _type_of(location.section), row, unread):
            if location.at(field) not in blanked:
                note(location, field, message)
    return [*found, *_fetcher_cycle(without_faults(package, found))]


def without_faults(package: Package, faults: Iterable[Fault]) -> Package:
    """Return a copy without the fields that stop a render, and without the records that cannot do without those."""
    broken = defaultdict(set)
    for fault in (each for each in faults if each.stops_rendering):
        broken[fault.location.item].add(fault.field)
    sections = {}
    for section, items in package.sections.items():
        needed = {key_field(section), "kind", "source", "syntax", "inputs"}
        sections[section] = [
            replace(item, fields={name: value for name, value in item.fields.items() if name not in broken[item]})
            if item in broken
            else item
            for item in items
            if needed.isdisjoint(broken.get(item, ()))
        ]
    return replace(package, sections=sections)


def _type_of(section: str) -> RecordType:
    return TEMPLATE_WITH_TEXT if section == "templates" else RECORD_TYPES[section]


def _faults_among(
    records: Records, record_type: RecordType, row: Fields, unread: Container[tuple[str, str | None]]
) -> Faults:
    for field, link in record_type.links.items():
        key = key_field(link.section)
        for name in link.keys_in(row[field]) if (link.section, None) not in unread else ():
            if not records.rows(link.section, key, (name,)) and (link.section, name) not in unread:
                near = nearest(name, (other[key] for other in records.rows(link.section)))
                advice = f" Did you mean {near}?" if near else ""
                yield field, f"There is nothing called {name} among the {link.section}.{advice}"
    if "id" in record_type.fields and row["id"] and records.rows(record_type.section, "id", (row["id"],))[0] is not row:
        yield "id", f"Another {record_type.noun} has this id."
    yield from record_type.check({name: value for name, value in row.items() if name not in record_type.links})
    if record_type.check_among:
        yield from record_type.check_among(row, records)


def _fetcher_cycle(package: Package) -> Iterator[Fault]:
    try:
        check_for_cycle(PackageStore(package).declarations)
    except FetcherCycle as cycle:
        locations = {row["name"]: location for location, row in records_in(package, "context-variables")}
        yield Fault(locations[cycle.names[0]].at("url"), str(cycle), True)
