"""Where things are in a package: its records, and the templates in them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from galley.folders.package import Package
from galley.serving.store import Fields

Keys = tuple[str | int, ...]
# The fields whose every text is a template, with its kind.
_FIELD_TEMPLATES = {
    "context-variables": {"url": "fetcher_url", "request_headers": "fetcher_header", "body": "fetcher_body"},
    "mcp-servers": {"headers": "mcp_credential"},
    "delegations": {"headers": "delegation_header"},
}


class Location(NamedTuple):
    """A record by its place in its section, and the keys that lead to a value in it."""

    section: str
    position: int
    keys: Keys = ()


def records_in(package: Package, *sections: str) -> Iterator[tuple[Location, Fields]]:
    for section in sections or package.sections:
        for position, item in enumerate(package.sections.get(section, ())):
            yield Location(section, position), item.fields


def sources_in(section: str, row: Fields) -> Iterator[tuple[Keys, str, str]]:
    """The keys, kind and source of each template in a record."""
    kinds = {"source": row["kind"]} if section == "templates" else _FIELD_TEMPLATES.get(section, {})
    for field, kind in kinds.items():
        yield from ((keys, kind, source) for keys, source in _texts_in(row.get(field), (field,)))


def _texts_in(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts_in(item, (*keys, key))
