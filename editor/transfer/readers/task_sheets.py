"""Tasks from CSV and XLSX: finds the header, and numbers the rows as a spreadsheet shows them."""

import contextlib
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries

from editor.transfer.readers.entries import Unusable
from editor.transfer.readers.task_columns import Column, Row, Table
from editor.transfer.readers.task_headers import HEADER_WITHIN, Grid, Headers
from editor.transfer.readers.task_words import GALLEY
from editor.transfer.readers.tasks import MAX_ROWS, add_tasks
from editor.transfer.task_csv import cell_text
from editor.transfer.task_mapping import TaskMapping
from galley.errors import BadInput
from galley.folders.files import MAX_BYTES, text_of
from galley.folders.package import Package
from galley.text.tidying import tidy_name

MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000
_NOT_UTF_8 = "In Excel, choose Save As, and then “CSV UTF-8” or “Excel Workbook (.xlsx)”."
_FENCE = re.compile(r"(```|~~~)\s*\w*")

# The csv module's default limit is less than a description may hold.
csv.field_size_limit(MAX_BYTES)


def read_csv(package: Package, name: str, data: bytes, mapping: TaskMapping) -> None:
    try:
        text = text_of(name, data)
    except BadInput as error:
        raise BadInput(f"{error} {_NOT_UTF_8}") from None
    if "\0" in text[:2]:  # UTF-16 with no BOM.
        raise BadInput(f"{name}:1: This is not UTF-8 text. Save it as UTF-8. {_NOT_UTF_8}")
    headers = Headers(mapping)
    separator = max(",;\t|", key=lambda each: headers.fit(_split(text[:200_000], each, strict=False)))
    grid: Grid = []
    is_fenced = False
    try:
        for cells in _within_limits(name, _split(text, separator, strict=True)):
            is_fence = bool(cells and _FENCE.fullmatch(cells[0].strip()) and not any(cells[1:]))
            if is_fence and is_fenced:
                package.notes.append(f"{name}: The table ends with the Markdown fence at row {len(grid) + 1}.")
                break
            is_fenced |= is_fence
            grid.append([] if is_fence else cells)
    except csv.Error:
        raise BadInput(
            f'{name}, row {len(grid) + 1}: A quoted cell does not end at its closing ". Write a " inside one as "".'
        ) from None
    _read_grid(package, name, grid, headers)


def _split(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _within_limits(name: str, rows: Iterable[list[str]]) -> Iterator[list[str]]:
    size = 0
    for number, cells in enumerate(rows, 1):
        size += len(cells)
        if number > MAX_ROWS + HEADER_WITHIN or len(cells) > MAX_COLUMNS or size > MAX_CELLS:
            raise BadInput(
                f"{name}, row {number}: This is over the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
                f"or {MAX_CELLS:,} cells, empty ones included."
            )
        yield cells


def read_workbook(package: Package, name: str, data: bytes, mapping: TaskMapping) -> None:
    headers = Headers(mapping)
    try:
        sheets = _visible_sheets(package, name, data, headers)
    except BadInput:
        raise
    except Exception:  # For a damaged file, openpyxl passes on whatever its parsers raise.
        raise BadInput(f"{name}: This workbook cannot be read. Save it again as .xlsx, with no password.") from None
    for where, grid in sheets.items():
        width = max(map(len, grid), default=0)
        try:
            _read_grid(package, where, grid, headers, width)
        except Unusable as why:
            package.skipped.append((where, str(why)))


def _visible_sheets(package: Package, name: str, data: bytes, headers: Headers) -> dict[str, Grid]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise BadInput(f"{name}: This workbook is over the limit of {MAX_BYTES >> 20} MB unpacked.")
    sheets: dict[str, Grid] = {}
    with (
        warnings.catch_warnings(action="ignore"),  # openpyxl warns about styles and extensions.
        contextlib.closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        contextlib.closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True)) as formulas,
    ):
        for sheet in book.worksheets:
            where = f"{name}, sheet {sheet.title}" if len(book.worksheets) > 1 else name
            if sheet.sheet_state != "visible":
                package.skipped.append((where, "it is hidden"))
                continue
            sheet.reset_dimensions()  # Many programs state a wrong size.
            rows = (list(map(_shown, values)) for values in sheet.iter_rows(values_only=True))
            sheets[where] = list(_within_limits(name, rows))
            # The limits are on the whole workbook, which may have any number of sheets.
            if sum(map(len, sheets.values())) > MAX_ROWS + HEADER_WITHIN:
                raise BadInput(f"{name}: Its sheets are over the limit of {MAX_ROWS:,} rows, empty ones included.")
            if any(map(headers.titles, sheets[where][:HEADER_WITHIN])):
                _require_results(where, sheet, formulas[sheet.title])
                _fill_merged(sheets[where], sheet, headers.find(where, sheets[where]), headers)
    return sheets


def _require_results(where: str, results: Any, formulas: Any) -> None:
    """Refuse formulas that have no saved result, as when a script wrote the file: they would read as empty cells."""
    formulas.reset_dimensions()
    for formula, result in zip(chain.from_iterable(formulas), chain.from_iterable(results), strict=True):
        if formula.data_type == "f" and result.value is None and result.data_type != "str":
            raise BadInput(
                f"{where}, row {formula.row}, column {formula.column_letter}: This formula was saved without its "
                "result. Open the file in a spreadsheet program, and save it again."
            )


def _fill_merged(grid: Grid, sheet: Any, top: int, headers: Headers) -> None:
    """Copy a merged cell's value to each row that it spans, since only the first row holds it."""
    titles = {position + 1 for position in headers.titles(grid[top])}
    # openpyxl's read-only mode does not report merged cells, so read them from the sheet's XML.
    with sheet._get_source() as source:
        merges = re.findall(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)"', source.read())
    spans: list[Any] = [range_boundaries(merge.decode()) for merge in merges]
    filled = ((column, first, row) for column, first, _, last in spans for row in range(first, min(last, len(grid))))
    for column, first, row in islice(filled, MAX_CELLS):
        if first > top + 1 and column not in titles and column <= len(grid[first - 1]) and any(grid[row]):
            grid[row] += [""] * (column - len(grid[row]))
            grid[row][column - 1] = grid[first - 1][column - 1]


def _shown(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, str):
        # Excel writes a carriage return as _x000D_.
        return value.replace("_x000D_", "\r")
    return "" if value is None else str(value)


def _read_grid(package: Package, name: str, grid: Grid, headers: Headers, width: int = 0) -> None:
    """Find the header, and add the rows below it as tasks. Without a `width`, no row may be wider than the header."""
    if not any(map(any, grid[:HEADER_WITHIN])):
        raise Unusable(f"it has nothing in its first {HEADER_WITHIN} rows")
    top = headers.find(name, grid)
    has_title = bool(headers.titles(grid[top]))
    header = [tidy_name(cell) for cell in grid[top]] + [""] * (width - len(grid[top]))
    columns = [
        Column(title, f"column {get_column_letter(number)}" + (f" ({title})" if title else ""))
        for number, title in enumerate(header, 1)
    ]
    if has_title and any(cell.strip() for cells in grid[:top] for cell in cells):
        package.notes.append(f"{name}: The header is row {top + 1}. The text above it was not used.")
    rows = []
    for number, cells in enumerate(grid[top + 1 :], top + 2):
        row = Row(f"{name}, row {number}", {at: text for at, cell in enumerate(cells) if (text := cell_text(cell))})
        if not row.cells:
            continue
        if has_title and max(row.cells) >= len(columns):
            raise BadInput(
                f"{row.origin}, column {get_column_letter(max(row.cells) + 1)}: This cell is beyond the header. "
                "Put quotes around text that holds the separator."
            )
        if cells == grid[top]:
            package.notes.append(f"{row.origin}: This repeats the header, and was not used.")
        else:
            rows.append(row)
    table = Table(name, columns, rows, headers.mapping)
    # A tag may hold a semicolon, but only Galley's own file means it so.
    add_tasks(package, table, "," if table.tracker is GALLEY else ";")
