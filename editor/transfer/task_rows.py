"""A task as a row of a sheet or a tracker's file has it."""

import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from galley.folders.package import Item
from galley.records.projects import TASK

# A checksum of each field's value.
Marks = dict[str, int]
# The fields that can change, in the order of an exported row's checksums.
MARKED = tuple(name for name in TASK.fields if name != "id")


@dataclass(eq=False)
class TaskRow(Item):
    # What its file calls it, unless that is a UUID: 7, SHOP-7 or an address. It is unique only within a project.
    own_id: str = ""
    # The tracker that counted it, if `own_id` is a number: each tracker has a 7 of its own.
    numbered_by: str = ""
    # The fields that its file has a column for. One that `fields` lacks had an empty cell.
    columns: Collection[str] = ()
    # For a row that Galley exported: its values at that time.
    exported: Marks | None = None


def as_text(value: object) -> str:
    if type(value) is str:
        return value
    return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def marks_of(fields: Mapping[str, object]) -> Marks:
    return {name: zlib.crc32(as_text(value).encode()) for name, value in fields.items() if name != "id"}
