"""The rows of the problems list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from editor.editing.markup.block_problems import BlockRow
from editor.editing.preview_context import PreviewContext
from editor.editing.typed_settings import fault_of
from galley.serving.configs import config_problems
from galley.serving.declarations import Declarable, Declarations, declaration_for, unknown_names
from renderer import Fix, Problem, Template

MAX_ROWS = 100
SEVERITIES = ("error", "warning", "hint")
# These problems have no fix and the same message for each use of a variable, so they share one row.
_SAID_ONCE = ("maybe-empty", "empty-value")
# A tag with one of these problems is not read, and may well use an input.
_HIDES_USES = ("syntax", "unknown-filter", "stray-braces", "single-braces")


@dataclass
class Row:
    problem: Problem
    times: int = 1
    declarable: Declarable | None = None

    @property
    def missing_block(self) -> str:
        root, _, name = self.problem.name.partition(".")
        return name if self.problem.code == "unknown-variable" and root == "context" and "." not in name else ""


class SettingRow(NamedTuple):
    """A problem that has no place in the text: of the preview, or of a setting, whose tab it leads to."""

    setting: str
    severity: str
    message: str
    unused_inputs: Sequence[str] = ()


def setting_rows(preview: PreviewContext, of_text: Sequence[Problem]) -> list[SettingRow]:
    typed, rows = preview.typed_content, []
    has_typed_inputs = typed["inputs"] == preview.snapshot.inputs
    if fault := fault_of("inputs", typed["inputs"]):
        meanwhile = "" if has_typed_inputs else " The preview has the saved inputs meanwhile."
        rows.append(SettingRow("inputs", "error", f"The inputs cannot be saved. {fault}{meanwhile}"))
    if fault := fault_of("config", typed["config"]):
        rows.append(SettingRow("config", "error", f"The config cannot be saved. {fault}"))
    rows += (SettingRow("config", each.severity, each.message) for each in config_problems(typed["config"]))
    if has_typed_inputs and not any(problem.code in _HIDES_USES for problem in of_text):
        rows += _unused_inputs(preview)
    return rows


def _unused_inputs(preview: PreviewContext) -> Iterator[SettingRow]:
    declared = preview.parsed.inputs
    if unused := [name for name in declared.properties if name not in preview.inputs_used]:
        required = [name for name in unused if name in declared.required]
        burden = f" Callers must still send {', '.join(required)}." if required else ""
        message = f"The text does not use the input{pluralize(unused)} {', '.join(unused)}.{burden}"
        yield SettingRow("inputs", "warning" if required else "hint", message, unused)


class ProblemList:
    """Problems by severity, then in source order."""

    def __init__(
        self,
        template: Template,
        problems: Sequence[Problem],
        declared: Declarations,
        of_settings: Sequence[SettingRow],
        of_blocks: Sequence[BlockRow],
    ) -> None:
        self.of_settings = of_settings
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
        self.of_blocks = sorted(of_blocks, key=lambda row: SEVERITIES.index(row.problem.severity))[:MAX_ROWS]
        self.hidden = len(rows) - len(self.rows) + len(of_blocks) - len(self.of_blocks)
        severities: list[str] = [row.problem.severity for row in rows.values()]
        severities += (*(row.problem.severity for row in of_blocks), *(row.severity for row in of_settings))
        self.counts = list(Counter(sorted(severities, key=SEVERITIES.index)).items())
        self.could_be_inputs = _could_be_inputs([fix for problem in self.problems for fix in problem.fixes])


def _could_be_inputs(fixes: Sequence[Fix]) -> list[str]:
    # Until another tool's text is converted, its keywords and loop variables look like unknown names.
    if any(fix.syntax and fix.text for fix in fixes):
        return []
    return list(dict.fromkeys(name for fix in fixes if not fix.syntax for name in fix.inputs))
