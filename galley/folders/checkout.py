"""An exported folder that stands in for the database, and knows the line that each of its values is on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from galley.errors import BadInput
from galley.folders.checking import Finding, safe_fixes
from galley.folders.files import Files, read_path, text_of
from galley.folders.folder import read_folder
from galley.folders.locations import Location
from galley.folders.package import Item
from galley.folders.validation import first_fault
from galley.text.tidying import with_lf
from renderer import Problem, Template


class Place(NamedTuple):
    """Lines and columns count from 1, in characters. The end is just past the last character."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    line_text: str


class Checkout:
    def __init__(self, path: Path) -> None:
        """Raises BadInput, with a path that leads to the file from where `path` does."""
        self.path, self._files = path, read_path(path)
        try:
            self.package = read_folder(self._files)
        except BadInput as error:
            raise BadInput(f"{self._prefix}{error}") from None
        if fault := first_fault(self.package):
            location, message = fault
            line, _ = _position(self._text(location), self._span(location)[0])
            raise BadInput(f"{self._prefix}{self._name(location)}:{line}: {message}")

    def place_of(self, finding: Finding) -> Place:
        location, source, problem = finding
        text = self._text(location)
        if location.keys == ("source",) and location.section == "templates":
            start, end = (len(text) - len(source) + offset for offset in (problem.start, problem.end))
        else:
            start, end = _within(text, self._span(location), source, problem)
        line, column = _position(text, start)
        return Place(
            self._prefix + self._name(location), line, column, *_position(text, end), text.split("\n")[line - 1]
        )

    def fixed_files(self, findings: Iterable[Finding]) -> Files:
        """The template files that have safe fixes, with those applied and every other byte as it was."""
        problems = defaultdict(list)
        for finding in findings:
            if finding.location.section == "templates":
                problems[finding.location].append(finding.problem)
        fixed = {}
        for location, found in problems.items():
            name, fields, text = self._name(location), self._item(location).fields, self._text(location)
            lines = self._files[name].splitlines(keepends=True)
            for fix in safe_fixes(Template(fields["source"], fields["kind"]), found):
                start = len(text) - len(fields["source"]) + fix.start
                line, column = _position(text, start)
                on_line = fix._replace(start=column - 1, end=column - 1 + fix.end - fix.start)
                lines[line - 1] = on_line.apply(lines[line - 1].decode()).encode()
            if (data := b"".join(lines)) != self._files[name]:
                fixed[name] = data
        return fixed

    @property
    def _prefix(self) -> str:
        return "" if self.path == Path() else f"{self.path.as_posix()}/"

    def _item(self, location: Location) -> Item:
        return self.package.sections[location.section][location.position]

    def _name(self, location: Location) -> str:
        return self._item(location).file

    def _text(self, location: Location) -> str:
        return with_lf(text_of(self._name(location), self._files[self._name(location)]))

    def _span(self, location: Location) -> tuple[int, int]:
        """The offsets of a field in its YAML, from its key on. A field that is not there is where its record is."""
        text, keys = self._text(location), (location.position, *location.keys)
        if location.section == "templates":
            text, keys = "---".join(re.split(r"(?m)^[ \t]*---", text)[:2]), location.keys
        node: Any = yaml.compose(text, yaml.CSafeLoader)
        first = node
        for key in keys:
            if isinstance(node, yaml.SequenceNode):
                first = node = node.value[key]
            elif isinstance(node, yaml.MappingNode):
                first, node = next((pair for pair in node.value if pair[0].value == key), (first, node))
        lines = text.splitlines(keepends=True)
        start, end = (sum(map(len, lines[: mark.line])) + mark.column for mark in (first.start_mark, node.end_mark))
        return start, max(start, end)


def _within(text: str, span: tuple[int, int], source: str, problem: Problem) -> tuple[int, int]:
    """YAML may have quoted and folded the source, so the problem's words are looked for, counting from the end."""
    words = source[problem.start : problem.end]
    found = [match.span() for match in re.compile(re.escape(words)).finditer(text, *span)]
    later = source.count(words, problem.end)
    return found[-1 - later] if later < len(found) else span


def _position(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
