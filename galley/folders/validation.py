"""Whether a package can stand alone. No database has vetted its records, and anyone may have edited them."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from galley.folders.locations import Location, records_in, sources_in
from galley.folders.package import Package, PackageStore, key_field
from galley.proving.expectations import ARGUMENTS
from galley.records.shapes import SHAPES, Link
from galley.serving.context_variables import dependencies
from galley.serving.store import Fields
from galley.text import json_text, schemas
from renderer import KINDS, MAX_SOURCE_LENGTH, block_name_error, nearest, variable_name_error

# A record needs each of these that its type has, except that a scenario's picks are all optional.
_NEEDED = ("slug", "name", "title", "kind", "project", "routine", "agent", "delegate", "scenario", "template", "rule")
_WORDS: Mapping[Any, str] = {
    str: "text; put it in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "a mapping",
    list[str]: "a list of texts",
    dict[str, str]: "a mapping of names to texts",
}
Fault = tuple[Location, str]


def first_fault(package: Package) -> Fault | None:
    """Each round relies on the rounds before it having found nothing."""
    store = PackageStore(package)
    for find in (_misshapen, _dangling, _badly_named, _unfit_for_schema):
        for location, row in records_in(package):
            for field, message in find(store, location.section, row):
                return location._replace(keys=(field,)), message
    return _fetcher_cycle(store)


def _misshapen(store: PackageStore, section: str, row: Fields) -> Iterator[tuple[str, str]]:
    shapes = SHAPES[section]
    for field, value in row.items():
        if field not in shapes:
            yield field, f"There is no field {field} here. The fields are: {', '.join(shapes)}."
        elif value is not None and (wanted := _wanted(value, shapes[field])):
            yield field, f"{field} must be {wanted}."
    for field in ("slug", "name") if section == "scenarios" else _NEEDED:
        if field in shapes and not row.get(field):
            yield field, f"This record needs its {field}."
    if (
        section == "expectations"
        and (argument := ARGUMENTS.get(str(row.get("rule"))))
        and row.get(argument) in (None, "")
    ):
        yield argument, f"This rule needs its {argument}."
    for keys, _, source in sources_in(section, row):
        if len(source) > MAX_SOURCE_LENGTH:
            yield str(keys[0]), f"A template holds at most {MAX_SOURCE_LENGTH:,} characters."
        try:
            json_text.check_storable(source)
        except ValueError as error:
            yield str(keys[0]), str(error)


def _wanted(value: Any, shape: Any) -> str | None:
    """What the value should have been, if it is not."""
    if isinstance(shape, Link):
        shape = list[str] if shape.many else str
    if isinstance(shape, set):
        return None if isinstance(value, str) and value in shape else f"one of {', '.join(sorted(shape - {''}))}"
    if shape in (list[str], dict[str, str]):
        fits = type(value) is shape.__origin__ and all(
            isinstance(each, str) for each in (value.values() if isinstance(value, dict) else value)
        )
    else:
        fits = shape in (object, type(value)) or (shape is float and type(value) is int)
    return None if fits else _WORDS[shape]


def _dangling(store: PackageStore, section: str, row: Fields) -> Iterator[tuple[str, str]]:
    for field, value in row.items():
        if not isinstance(link := SHAPES[section][field], Link) or value is None:
            continue
        key = key_field(link.section)
        for name in value if link.many else [value]:
            if not (found := store.rows(link.section, key, (name,))):
                near = nearest(name, (other[key] for other in store.rows(link.section)))
                advice = f" Did you mean {near}?" if near else ""
                yield field, f"There is nothing called {name} among the {link.section}.{advice}"
            elif section == "roles" and found[0]["kind"] != field:
                yield field, f"{name} is a {found[0]['kind']} template, not a {field} one."


def _badly_named(store: PackageStore, section: str, row: Fields) -> Iterator[tuple[str, str]]:
    name = row[key_field(section)]
    if section == "headers" and name != name.lower():
        yield "name", f"Write a header's name in lower case: {name.lower()}."
    if section == "templates" and KINDS[row["kind"]].is_block and (error := block_name_error(name)):
        yield "name", error
    if section == "team-variables":
        if error := variable_name_error(name):
            yield "name", error
        families = tuple(name.rsplit(".", cut)[0] for cut in range(1, name.count(".") + 1))
        for other in store.rows(section, "name", families):
            yield "name", f"{other['name']} is declared, and one variable cannot be a part of another."


def _unfit_for_schema(store: PackageStore, section: str, row: Fields) -> Iterator[tuple[str, str]]:
    for field in ("schema", "sample", "default"):
        try:
            if field == "schema" and row.get(field):
                schemas.check_schema(row[field])
            elif row.get(field) is not None:
                schemas.check_value(row[field], row.get("schema") or {})
        except ValueError as error:
            yield field, str(error)


def _fetcher_cycle(store: PackageStore) -> Fault | None:
    names = list(store.declarations.context_variables)
    try:
        TopologicalSorter(dependencies(store.declarations, names, {})).prepare()
    except CycleError as error:
        cycle = error.args[1]
        return Location(
            "context-variables", names.index(cycle[0])
        ), f"Fetchers wait for each other: {' → '.join(cycle)}."
    return None
