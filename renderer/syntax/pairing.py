"""Match each statement that has a body with its branches and its end. An unmatched statement is printed as typed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..language.limits import MAX_NESTING
from ..language.problems import Finding
from . import errors
from .actions import Tag

# The statements that have a body, which their name after "end" closes.
OPENERS = ("if", "for", "message", "set", "with", "filter", "macro", "call", "block")

Group = list[Tag]  # an opening statement, its branches, and its end


class Pairing:
    def __init__(self, tags: Iterable[Tag] = ()) -> None:
        self.open: list[Group] = []
        self._findings: list[Finding] = []
        self._alone: list[Tag] = []
        self._closed: list[Group] = []
        self._open_count: Counter[str] = Counter()
        for tag in tags:
            if tag.content.stands_alone:
                self._alone += [tag] if tag.kind == "statement" and tag.content.is_valid else []
            elif tag.keyword in OPENERS:
                self.open.append([tag])
                self._open_count[tag.keyword] += 1
            elif tag.keyword in ("elif", "else"):
                self._branch(tag)
            elif tag.keyword.removeprefix("end") in OPENERS:
                self._end(tag)

    def finish(self) -> tuple[set[int], list[Finding]]:
        """Return the start offsets of the statements that take effect, and the findings for the others."""
        while self.open:
            self._abandon()
        return {tag.start for group in (self._alone, *self._effective_groups()) for tag in group}, self._findings

    def _branch(self, tag: Tag) -> None:
        if not self.open or self.open[-1][0].keyword not in (("if",) if tag.keyword == "elif" else ("if", "for")):
            self._report(tag, errors.unopened(tag.start, tag.end, tag.keyword))
        elif self.open[-1][-1].keyword == "else":
            self._report(tag, errors.after_else(tag.start, tag.end, tag.keyword))
        else:
            self.open[-1].append(tag)

    def _end(self, tag: Tag) -> None:
        opener = tag.keyword.removeprefix("end")
        if not self._open_count[opener]:
            self._report(tag, errors.unopened(tag.start, tag.end, tag.keyword))
            return
        while self.open[-1][0].keyword != opener:
            self._abandon()
        self._closed.append([*self._pop(), tag])

    def _abandon(self) -> None:
        opening = self._pop()[0]
        self._report(opening, errors.never_ended(opening.start, opening.end, opening.keyword))

    def _pop(self) -> Group:
        self._open_count[self.open[-1][0].keyword] -= 1
        return self.open.pop()

    def _effective_groups(self) -> Iterator[Group]:
        """Yield the closed, valid groups within the nesting limit. A broken group does not count towards the depth."""
        enclosing_ends: list[int] = []
        for group in sorted(self._closed, key=lambda each: each[0].start):
            if not all(tag.content.is_valid for tag in group):
                continue
            while enclosing_ends and enclosing_ends[-1] <= group[0].start:
                enclosing_ends.pop()
            if len(enclosing_ends) == MAX_NESTING:
                self._report(group[0], errors.nested_too_deep(group[0].start, group[0].end))
            else:
                enclosing_ends.append(group[-1].end)
                yield group

    def _report(self, tag: Tag, finding: Finding) -> None:
        if tag.content.is_valid:  # otherwise the scanner has reported it already
            self._findings.append(finding)
