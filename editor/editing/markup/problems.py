"""The rows of the problems list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from galley.serving.declarations import Declarable, Declarations, declaration_for, unknown_names
from renderer import Problem, Template

MAX_ROWS = 100
SEVERITIES = ("error", "warning", "hint")
# These problems have no fix and the same message for each use of a variable, so they share one row.
_SAID_ONCE = ("maybe-empty", "empty-value")


@dataclass
class Row:
    problem: Problem
    times: int = 1
    declarable: Declarable | None = None

    @property
    def missing_block(self) -> str:
        root, _, name = self.problem.name.partition(".")
        return name if self.problem.code == "unknown-variable" and root == "context" and "." not in name else ""


class ProblemList:
    """Problems by severity, then in source order."""

    def __init__(self, template: Template, problems: Sequence[Problem], declared: Declarations) -> None:
        # Drop "may be empty" where the same tag is already reported as empty.
        empty = {problem.start for problem in problems if problem.code == "empty-value"}
        self.problems = [p for p in problems if p.code != "maybe-empty" or p.start not in empty]
        self.problems.sort(key=lambda problem: (SEVERITIES.index(problem.severity), problem.start))
        rows: dict[object, Row] = {}
        for problem in self.problems:
            same = problem.message if problem.code in _SAID_ONCE else (problem.start, problem.code)
            rows.setdefault(same, Row(problem, 0)).times += 1
        self.rows = list(rows.values())[:MAX_ROWS]
        unknown = unknown_names(template, (row.problem for row in self.rows))
        for row in self.rows:
            if row.problem.code == "unknown-variable" and row.problem.name in unknown:
                row.declarable = declaration_for(row.problem.name, declared)
        self.hidden = len(rows) - len(self.rows)
        self.counts = list(Counter(row.problem.severity for row in rows.values()).items())
