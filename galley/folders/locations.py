"""Where a value is in a package."""

from collections.abc import Iterator
from typing import NamedTuple

from galley.folders.package import Item, Package
from galley.records.base_field import Keys
from galley.records.record_type import Fields


class Location(NamedTuple):
    """A record, and the keys that lead to a value in it."""

    section: str
    item: Item
    keys: Keys = ()

    def at(self, *keys: str | int) -> "Location":
        return self._replace(keys=keys)


def records_in(package: Package, *sections: str) -> Iterator[tuple[Location, Fields]]:
    for section in sections or package.sections:
        for item in package.sections.get(section, ()):
            yield Location(section, item), item.fields
