"""Matches each `if` and `for` with its partners. A statement left over stays as typed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..language.limits import MAX_NESTING
from ..language.problems import Finding
from . import mistakes
from .scanner import Mark

Group = list[Mark]  # an `if` or `for`, its branches, and its end


class Pairing:
    def __init__(self, marks: Iterable[Mark] = ()) -> None:
        self.open: list[Group] = []
        self._findings: list[Finding] = []
        self._closed: list[Group] = []
        self._open_count: Counter[str] = Counter()
        for mark in marks:
            if mark.keyword in ("if", "for"):
                self.open.append([mark])
                self._open_count[mark.keyword] += 1
            elif mark.keyword in ("elif", "else"):
                self._branch(mark)
            elif mark.keyword in ("endif", "endfor"):
                self._end(mark)

    def finish(self) -> tuple[set[int], list[Finding]]:
        """The starts of the statements that take effect, and what is wrong with the others."""
        while self.open:
            self._abandon()
        return {mark.start for group in self._working_groups() for mark in group}, self._findings

    def _branch(self, mark: Mark) -> None:
        if not self.open or (mark.keyword == "elif" and self.open[-1][0].keyword != "if"):
            self._report(mark, mistakes.unopened(mark.start, mark.end, mark.keyword))
        elif self.open[-1][-1].keyword == "else":
            self._report(mark, mistakes.after_else(mark.start, mark.end, mark.keyword))
        else:
            self.open[-1].append(mark)

    def _end(self, mark: Mark) -> None:
        opener = mark.keyword.removeprefix("end")
        if not self._open_count[opener]:
            self._report(mark, mistakes.unopened(mark.start, mark.end, mark.keyword))
            return
        while self.open[-1][0].keyword != opener:
            self._abandon()
        self._closed.append([*self._pop(), mark])

    def _abandon(self) -> None:
        opening = self._pop()[0]
        self._report(opening, mistakes.never_ended(opening.start, opening.end, opening.keyword))

    def _pop(self) -> Group:
        self._open_count[self.open[-1][0].keyword] -= 1
        return self.open.pop()

    def _working_groups(self) -> Iterator[Group]:
        """Only groups that work count towards the depth, so unclosed ones do not spoil what follows."""
        enclosing_ends: list[int] = []
        for group in sorted(self._closed, key=lambda each: each[0].start):
            if not all(mark.code.is_sound for mark in group):
                continue
            while enclosing_ends and enclosing_ends[-1] <= group[0].start:
                enclosing_ends.pop()
            if len(enclosing_ends) == MAX_NESTING:
                self._report(group[0], mistakes.nested_too_deep(group[0].start, group[0].end))
            else:
                enclosing_ends.append(group[-1].end)
                yield group

    def _report(self, mark: Mark, finding: Finding) -> None:
        if mark.code.is_sound:  # otherwise the scanner has reported it already
            self._findings.append(finding)
