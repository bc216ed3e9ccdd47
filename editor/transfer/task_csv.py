"""Tasks as CSV that a spreadsheet opens safely, and that Galley reads back unchanged."""

import csv
import io
from collections.abc import Iterable

from galley.records.projects import TASK
from galley.records.record_type import Fields

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def write_tasks(rows: Iterable[Fields]) -> bytes:
    names = list(TASK.fields)
    text = io.StringIO()
    # Quote every cell: where Excel splits at semicolons, an unquoted one could start a formula.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(names)
    writer.writerows([_cell(row.get(name)) for name in names] for row in rows)
    # Without the BOM, Excel takes it for the system's code page.
    return text.getvalue().encode("utf-8-sig")


def cell_text(cell: str) -> str:
    """Return what a cell stands for: without the apostrophe that guards it, or else without padding."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else _unpadded(cell)


def _cell(value: object) -> str:
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return f"'{text}" if _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.lstrip(" ").startswith(_FORMULA_STARTS) or bare != _unpadded(bare)


def _unpadded(text: str) -> str:
    """Strip a single line. Text of several lines keeps its indents and its last line end."""
    return text if "\n" in text and not text.isspace() else text.strip()
