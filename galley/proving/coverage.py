"""Sums up many renders of one text in constant memory: empty variables, untaken branches and sizes."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from galley.proving.blame import GIVEN_BY, PLAIN, Blame
from galley.serving.holes import holes_in, variable_of
from renderer import Template, Trace

BARS = 24
SHARES = 5
PAGE = 50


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


@dataclass
class Listing:
    """One page of the cases behind a count, from the one at `start`."""

    what: str
    section: str
    start: int = 0
    cases: list[Case] = field(default_factory=list)
    total: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.cases)

    @property
    def previous_start(self) -> int:
        return max(self.start - PAGE, 0)

    def offer(self, what: str, case: Case) -> None:
        if (what, case.section) == (self.what, self.section):
            if self.start <= self.total < self.start + PAGE:
                self.cases.append(case)
            self.total += 1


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
    blame: Blame
    budget: int | None = None
    listing: Listing | None = None
    totals: Counter[str] = field(default_factory=Counter)
    failures: dict[tuple[str, str], Count] = field(default_factory=dict)
    over_budget: int = 0
    longest: tuple[Case, Trace] | None = None
    _holes: dict[tuple[str, str], Count] = field(default_factory=dict)
    _first_empty: dict[str, Case] = field(default_factory=dict)
    _last_met: tuple[str, ...] = ()
    _visited: set[int] = field(default_factory=set)
    _lengths: Counter[int] = field(default_factory=Counter)

    def add(self, case: Case, trace: Trace) -> None:
        self._meet(case)
        self._visited |= trace.visited
        for name in {variable_of(piece) for piece in holes_in(trace.pieces)}:
            self._first_empty.setdefault(name, case)
            if self.blame.may_fall_on(name, case.section, case.run):
                self._count(self._holes, name, case)
        length = len(trace.text)
        # Round down to three figures, which is finer than any bar and keeps the counter small.
        self._lengths[length - length % 10 ** max(len(str(length)) - 3, 0)] += 1
        self.over_budget += bool(self.budget and length > self.budget)
        if not self.longest or length > len(self.longest[1].text):
            self.longest = case, trace

    def add_failure(self, case: Case, why: str) -> None:
        self._meet(case)
        self._count(self.failures, why, case)

    def _meet(self, case: Case) -> None:
        """Count a record once, even if it comes in several kinds of run in a row."""
        self.totals[case.section] += case[:2] != self._last_met
        self._last_met = case[:2]

    def _count(self, counts: dict[tuple[str, str], Count], what: str, case: Case) -> None:
        if not (count := counts.get((what, case.section))):
            count = counts[what, case.section] = Count(what, case)
        if count.last_key != case.key:
            count.times, count.last_key = count.times + 1, case.key
            if self.listing:
                self.listing.offer(what, case)

    @property
    def holes(self) -> dict[tuple[str, str], Count]:
        """The empty variables that records answer for. A name that none gives is theirs only if they differ in it."""

        def is_the_picks(name: str, section: str, times: int) -> bool:
            is_of_records = section in GIVEN_BY and section != PLAIN
            return is_of_records and times == self.totals[section] and self.blame.is_unowned(name)

        return {key: count for key, count in self._holes.items() if not is_the_picks(*key, count.times)}

    @property
    def other_holes(self) -> list[tuple[str, Case]]:
        """The variables that only the preview's own picks and values leave empty, each with its first case."""
        answered = {name for name, _ in self.holes}
        return sorted((name, case) for name, case in self._first_empty.items() if name not in answered)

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
