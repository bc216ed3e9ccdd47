"""How `galley check` prints its problems: for a person, a program, or GitHub's annotations."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import click

from galley.folders.checkout import Place
from renderer import Problem

Report = Sequence[tuple[Place, Problem]]
_COLOURS = {"error": "red", "warning": "yellow", "hint": "cyan"}
# Characters shown on each side of a problem in a long line.
_MARGIN = 60


def as_text(report: Report) -> str:
    lines = []
    for place, problem in report:
        colour = _COLOURS[problem.severity]
        where = _printable(f"{place.file}:{place.line}:{place.column}:")
        lines.append(f"{where} {click.style(problem.code, fg=colour, bold=True)} {_printable(problem.message)}")
        before, marked, after = _excerpt(place)
        underline = " " * _width(before) + click.style(f"{'^' * max(1, _width(marked))} {problem.severity}", fg=colour)
        lines += [f"  {before}{marked}{after}", f"  {underline}"]
    counts = Counter[str](problem.severity for _, problem in report)
    totals = [f"{counts[name]} {name}{'s' * (counts[name] > 1)}" for name in _COLOURS if name in counts]
    return "".join(f"{line}\n" for line in [*lines, f"{', '.join(totals) or 'No problems'}."])


def _excerpt(place: Place) -> tuple[str, str, str]:
    text, start = _printable(place.line_text), place.column - 1
    end = min(place.end_column - 1 if place.end_line == place.line else len(text), start + 2 * _MARGIN)
    before = f"…{text[start - _MARGIN : start]}" if start > _MARGIN else text[:start]
    return before, text[start:end], text[end : end + _MARGIN] + "…" * (len(text) > end + _MARGIN)


def _printable(text: str) -> str:
    """Blank out control characters: a tab would shift the underline, and an escape would steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def as_json(report: Report) -> str:
    problems = [
        {name: getattr(place, name) for name in ("file", "line", "column", "end_line", "end_column")}
        | {name: getattr(problem, name) for name in ("code", "severity", "message")}
        | {"suggestions": [fix.title for fix in problem.fixes]}
        for place, problem in report
    ]
    return json.dumps({"problems": problems}, ensure_ascii=False, indent=2) + "\n"


def as_github(report: Report) -> str:
    lines = []
    for place, problem in report:
        # GitHub takes columns only for a problem that is on one line.
        columns = {"col": place.column, "endColumn": place.end_column} if place.line == place.end_line else {}
        where = {"file": place.file, "line": place.line, "endLine": place.end_line, **columns, "title": problem.code}
        properties = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in where.items())
        level = "notice" if problem.severity == "hint" else problem.severity
        lines.append(f"::{level} {properties}::{_escaped(problem.message)}\n")
    return "".join(lines)


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)


FORMATS = {"text": as_text, "json": as_json, "github": as_github}
