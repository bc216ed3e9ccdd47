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
from galley.folders.flaws import first_flaw
from galley.folders.folder import read_folder
from galley.folders.package import Item
from galley.folders.spots import Spot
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
        if flaw := first_flaw(self.package):
            spot, message = flaw
            line, _ = _position(self._text(spot), self._span(spot)[0])
            raise BadInput(f"{self._prefix}{self._name(spot)}:{line}: {message}")

    def place_of(self, finding: Finding) -> Place:
        spot, source, problem = finding
        text = self._text(spot)
        if spot.keys == ("source",) and spot.section == "templates":
            start, end = (len(text) - len(source) + offset for offset in (problem.start, problem.end))
        else:
            start, end = _within(text, self._span(spot), source, problem)
        line, column = _position(text, start)
        return Place(self._prefix + self._name(spot), line, column, *_position(text, end), text.split("\n")[line - 1])

    def fixed_files(self, findings: Iterable[Finding]) -> Files:
        """The template files that have safe fixes, with those applied and every other byte as it was."""
        problems = defaultdict(list)
        for finding in findings:
            if finding.spot.section == "templates":
                problems[finding.spot].append(finding.problem)
        fixed = {}
        for spot, found in problems.items():
            name, fields, text = self._name(spot), self._item(spot).fields, self._text(spot)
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

    def _item(self, spot: Spot) -> Item:
        return self.package.sections[spot.section][spot.position]

    def _name(self, spot: Spot) -> str:
        return self._item(spot).file

    def _text(self, spot: Spot) -> str:
        return with_lf(text_of(self._name(spot), self._files[self._name(spot)]))

    def _span(self, spot: Spot) -> tuple[int, int]:
        """The offsets of a field in its YAML, from its key on. A field that is not there is where its record is."""
        text, keys = self._text(spot), (spot.position, *spot.keys)
        if spot.section == "templates":
            text, keys = "---".join(re.split(r"(?m)^[ \t]*---", text)[:2]), spot.keys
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
