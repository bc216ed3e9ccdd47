"""An exported folder that stands in for the database, and knows the line that each of its values is on."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from galley.errors import BadInput
from galley.folders.checking import Finding, check_package, is_in_config, safe_fixes, with_other_meanings
from galley.folders.files import Files, read_path, text_of
from galley.folders.folder import read_what_can_be_read
from galley.folders.locations import Location
from galley.folders.package import Package, PackageStore
from galley.folders.validation import Fault, find_faults, without_faults
from galley.text.tidying import with_lf
from renderer import Problem

# While one of these cannot be read, each name that it declares would be reported as unknown.
_NAMED_BY_TEMPLATES = ("team-variables", "headers", "context-variables")


class Place(NamedTuple):
    """Lines and columns count from 1, in characters. The end is just past the last character."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    line_text: str


class _File:
    """One file's text, with the means to find a value in it."""

    def __init__(self, name: str, data: bytes) -> None:
        self.text = with_lf(text_of(name, data))
        self.lines = self.text.split("\n")
        self._is_template = name.startswith("templates/")
        self._starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    @cached_property
    def _yaml(self) -> tuple[Any, list[int]]:
        """The root node, and the offset of each line as YAML counts them."""
        text = "---".join(re.split(r"(?m)^[ \t]*---", self.text)[:2]) if self._is_template else self.text
        return yaml.compose(text, yaml.CSafeLoader), list(accumulate(map(len, text.splitlines(True)), initial=0))

    def span(self, location: Location) -> tuple[int, int]:
        """Return the offsets of a field, from its key on. A field that is not there is where its record is."""
        node, starts = self._yaml
        first = node
        for key in location.keys if self._is_template else (location.item.position, *location.keys):
            if isinstance(node, yaml.SequenceNode):
                first = node = node.value[key]
            elif isinstance(node, yaml.MappingNode):
                first, node = next((pair for pair in node.value if pair[0].value == key), (first, node))
        start, end = (
            starts[min(mark.line, len(starts) - 1)] + mark.column for mark in (first.start_mark, node.end_mark)
        )
        return start, max(start, end)


class Checkout:
    def __init__(self, path: Path) -> None:
        """Read a folder. File names in messages and places start with `path`."""
        self._prefix = "" if path == Path() else f"{path.as_posix()}/"
        self._files = read_path(path)
        self._file = cache(lambda name: _File(name, self._files[name]))
        try:
            self.package, self._unreadable = read_what_can_be_read(self._files)
        except BadInput as error:
            raise BadInput(f"{self._prefix}{error}") from None
        self._faults = find_faults(self.package, {(each.section, each.key) for each in self._unreadable})

    def renderable(self) -> Package:
        """Return the package, or raise BadInput with each fault that would stop or falsify a render."""
        if messages := self._messages(fault for fault in self._faults if fault.stops_rendering):
            raise BadInput("\n".join(messages))
        return self.package

    def refusals(self) -> list[str]:
        """Return each reason for which an import would refuse the records, with its file and line."""
        return self._messages(self._faults)

    def findings(self) -> list[Finding]:
        """Return the templates' problems, or none if a file that declares names cannot be read."""
        if any(each.section in _NAMED_BY_TEMPLATES for each in self._unreadable):
            return []
        found = check_package(without_faults(self.package, self._faults), with_expectations=not self.refusals())
        unread_blocks = {f"context.{each.key}" for each in self._unreadable if each.section == "templates"}
        return [finding for finding in found if finding.problem.name not in unread_blocks]

    def _messages(self, faults: Iterable[Fault]) -> list[str]:
        placed = []
        for location, message, _ in faults:
            file = self._file(location.item.file)
            placed.append((location.item.file, file.position(file.span(location)[0])[0], message))
        messages = [each.message for each in self._unreadable]
        messages += [f"{name}:{line}: {message}" for name, line, message in sorted(placed)]
        return [self._prefix + message for message in messages]

    def place_of(self, finding: Finding) -> Place:
        location, source, problem = finding
        file = self._file(location.item.file)
        if is_in_config(problem):
            start, _ = file.span(location)
            end = start + len("config")
        elif location.section == "templates":
            start, end = (len(file.text) - len(source) + offset for offset in (problem.start, problem.end))
        else:
            start, end = _within(file.text, file.span(location), source, problem)
        line, column = file.position(start)
        return Place(self._prefix + location.item.file, line, column, *file.position(end), file.lines[line - 1])

    def fixed_files(self, findings: Iterable[Finding]) -> Files:
        """Return the template files that have safe fixes, with those applied and every other byte as it was."""
        snapshots = PackageStore(without_faults(self.package, self._faults)).snapshots
        problems, left_alone = defaultdict(list), with_other_meanings(snapshots)
        for finding in findings:
            if finding.location.section == "templates" and finding.location.item.fields["name"] not in left_alone:
                problems[finding.location.item].append(finding.problem)
        fixed = {}
        for item, found in problems.items():
            file, source = self._file(item.file), item.fields["source"]
            lines = self._files[item.file].splitlines(keepends=True)
            for fix in safe_fixes(snapshots[item.fields["name"]].parsed, found):
                line, column = file.position(len(file.text) - len(source) + fix.start)
                on_line = fix._replace(start=column - 1, end=column - 1 + fix.end - fix.start)
                lines[line - 1] = on_line.apply(lines[line - 1].decode()).encode()
            if (data := b"".join(lines)) != self._files[item.file]:
                fixed[item.file] = data
        return fixed


def _within(text: str, span: tuple[int, int], source: str, problem: Problem) -> tuple[int, int]:
    """Find a problem's offsets in a file by searching for its text from the end, since YAML may quote and fold it."""
    words = source[problem.start : problem.end]
    found = [match.span() for match in re.compile(re.escape(words)).finditer(text, *span)]
    later = source.count(words, problem.end)
    return found[-1 - later] if later < len(found) else span
