"""Sums up many renders of one text in constant memory: empty variables, untaken branches and sizes."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from galley.serving.holes import holes_in, variable_of
from renderer import Template, Trace

BARS = 24
SHARES = 5


class Case(NamedTuple):
    """One render: the section, key and title of the record that it is for, and the kind of run."""

    section: str
    key: str
    title: str
    run: str


@dataclass
class Count:
    """For how many of one section's records something happened, and the first case where it did."""

    what: str
    example: Case
    times: int = 0
    last_key: str | None = None


class Untaken(NamedTuple):
    start: int
    end: int
    line: int
    statement: str
    is_else: bool


class Bar(NamedTuple):
    start: int
    end: int
    cases: int


@dataclass
class Coverage:
    template: Template
    budget: int | None = None
    totals: Counter[str] = field(default_factory=Counter)
    holes: dict[tuple[str, str], Count] = field(default_factory=dict)
    failures: dict[tuple[str, str], Count] = field(default_factory=dict)
    over_budget: int = 0
    longest: tuple[Case, Trace] | None = None
    _last_met: tuple[str, ...] = ()
    _visited: set[int] = field(default_factory=set)
    _lengths: Counter[int] = field(default_factory=Counter)

    def add(self, case: Case, trace: Trace) -> None:
        self._meet(case)
        self._visited |= trace.visited
        for name in {variable_of(piece) for piece in holes_in(trace.pieces)}:
            _count(self.holes, name, case)
        length = len(trace.text)
        # Round down to three figures, which is finer than any bar and keeps the counter small.
        self._lengths[length - length % 10 ** max(len(str(length)) - 3, 0)] += 1
        self.over_budget += bool(self.budget and length > self.budget)
        if not self.longest or length > len(self.longest[1].text):
            self.longest = case, trace

    def add_failure(self, case: Case, why: str) -> None:
        self._meet(case)
        _count(self.failures, why, case)

    def _meet(self, case: Case) -> None:
        """Count a record once, even if it comes in several kinds of run in a row."""
        self.totals[case.section] += case[:2] != self._last_met
        self._last_met = case[:2]

    def worst_first(self, counts: dict[tuple[str, str], Count]) -> list[tuple[Count, int]]:
        """Return each count with the number of cases that it is out of."""
        found = [(count, self.totals[count.example.section]) for count in counts.values()]
        return sorted(found, key=lambda pair: (-pair[0].times, pair[0].what))

    @property
    def untaken(self) -> list[Untaken]:
        source = self.template.source
        arms = [arm for arm in self.template.branches if not arm.is_taken(self._visited)]
        return [
            Untaken(*arm[:2], source.count("\n", 0, arm.start) + 1, source[arm.start : arm.end], arm.is_else)
            for arm in arms
        ]

    @property
    def bars(self) -> list[Bar]:
        """The histogram's bars, from zero to the longest case or the budget, whichever is larger."""
        width = ceil((max([*self._lengths, self.budget or 0]) + 1) / BARS)
        counts: Counter[int] = Counter()
        for length, count in self._lengths.items():
            counts[length // width] += count
        return [Bar(index * width, (index + 1) * width, counts[index]) for index in range(BARS)]

    @property
    def shares(self) -> list[tuple[str, int]]:
        """The variables that fill most of the longest case. The template's own text has the name ""."""
        lengths: Counter[str] = Counter()
        for piece in self.longest[1].pieces if self.longest else ():
            lengths[variable_of(piece)] += len(piece.text)
        return (+lengths).most_common(SHARES)


def _count(counts: dict[tuple[str, str], Count], what: str, case: Case) -> None:
    if not (count := counts.get((what, case.section))):
        count = counts[what, case.section] = Count(what, case)
    count.times += count.last_key != case.key
    count.last_key = case.key
