"""Tasks as CSV that a spreadsheet opens safely, and that Galley reads back unchanged."""

import base64
import csv
import io
import struct
from collections.abc import Iterable

from editor.transfer.task_rows import MARKED, Marks, as_text, marks_of
from galley.records.projects import TASK
from galley.records.record_type import Fields

# The last column. It has a checksum of each cell, by which an import tells an edited cell from an outdated one.
CHECKSUMS = "as_exported"
_PACKED = struct.Struct(f">{len(MARKED)}I")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def write_tasks(rows: Iterable[Fields]) -> bytes:
    names = list(TASK.fields)
    text = io.StringIO()
    # Quote every cell: where Excel splits at semicolons, an unquoted one could start a formula.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow([*names, CHECKSUMS])
    writer.writerows([*(_cell(row.get(name)) for name in names), _checksums(row)] for row in rows)
    # Without the BOM, Excel takes it for the system's code page.
    return text.getvalue().encode("utf-8-sig")


def _checksums(row: Fields) -> str:
    packed = _PACKED.pack(*marks_of({name: row.get(name) for name in MARKED}).values())
    # The letter keeps a spreadsheet from taking it for a formula.
    return f"g{base64.b64encode(packed).decode()}"


def read_checksums(cell: str) -> Marks | None:
    """Return a row's checksums, or None if they were mangled, or written for other fields than a task has now."""
    try:
        return dict(zip(MARKED, _PACKED.unpack(base64.b64decode(cell[1:], validate=True)), strict=True))
    except (ValueError, struct.error):
        return None


def cell_text(cell: str) -> str:
    """Return what a cell stands for: without the apostrophe that guards it, or else without padding."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else _unpadded(cell)


def _cell(value: object) -> str:
    text = as_text(value)
    return f"'{text}" if _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.lstrip(" ").startswith(_FORMULA_STARTS) or bare != _unpadded(bare)


def _unpadded(text: str) -> str:
    """Strip a single line. Text of several lines keeps its indents and its last line end."""
    return text if "\n" in text and not text.isspace() else text.strip()
