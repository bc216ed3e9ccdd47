"""Renders a text against every stored record. Each case is the preview's scenario with one pick changed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from editor.common.scenarios import fitting_scenarios
from editor.editing.preview_context import PreviewContext
from editor.models import Project, Task
from editor.models.base import column_name
from editor.models.serialization import serialize
from galley.proving.blame import GIVEN_BY, PLAIN, Blame
from galley.proving.coverage import Case, Coverage, Listing
from galley.records.record_type import Fields
from galley.serving.labels import overlap, variables_read
from galley.serving.scenarios import scenario_inputs, scenario_values, task_samples
from galley.serving.selection import playing_role
from galley.serving.values import TASK_FIELDS, Values, for_run, overlay
from renderer import KINDS, RenderContext, RenderError, runs_with

BATCH = 500


@dataclass
class CoverageRun:
    preview: PreviewContext
    listing: Listing | None = None

    @cached_property
    def coverage(self) -> Coverage:
        parsed = self.preview.parsed
        return Coverage(parsed, Blame(parsed, self.preview.blocks), self.preview.template.size_budget, self.listing)

    @property
    def other_holes(self) -> list[tuple[str, Case]]:
        """What the picks leave empty. The cases set an opened capture aside, so leave out what that has."""
        preview, holes = self.preview, self.coverage.other_holes
        return [hole for hole in holes if not (preview.captured and preview.parsed.peek(hole[0], preview.context))]

    @cached_property
    def total(self) -> int:
        return len(self._other_cases) + self._tasks.count() * len(self._task_runs)

    def run(self) -> Iterator[int]:
        """Fill `coverage`, yielding the number of cases done after each batch."""
        for done, (case, values, inputs) in enumerate(self._cases(), 1):
            try:
                context = RenderContext(for_run(values, case.run), self.preview.blocks, case.run, inputs)
                self.coverage.add(case, self.preview.parsed.trace(context, self.preview.catalog))
            except RenderError as error:
                self.coverage.add_failure(case, str(error))
            if done % BATCH == 0:
                yield done

    @cached_property
    def _choice(self) -> Values:
        return serialize(self.preview.scenario) | {"captured": None}

    @cached_property
    def _tasks(self) -> QuerySet[Task]:
        return Task.active(self.preview.template.team)

    def _values(self, scenario: Fields) -> Values:
        store, template = self.preview.store, self.preview.template
        agent = store.get("agents", scenario["agent"]) if scenario["agent"] else None
        return scenario_values(store, scenario, playing_role(store, agent, template.name, template.kind))

    @cached_property
    def _task_runs(self) -> list[str]:
        """The kinds of run that have a task, leaving out any in which this text renders as it does in another."""
        preview = self.preview
        if preview.template.is_prompt:
            return []
        names = {name for template in preview.templates_used for name in template.uses}
        scopes = [runs_with(tuple(name.split("."))) for name in names]
        unlike: dict[tuple[bool, ...], str] = {}
        for run in (run for run in (preview.run, *preview.runs) if run != "chat_task"):
            unlike.setdefault(tuple(run in scope for scope in scopes), run)
        return list(unlike.values())

    @cached_property
    def _other_cases(self) -> list[tuple[Case, Values]]:
        preview, choice, run = self.preview, self._choice, self.preview.run
        cases = [*self._project_cases(), *self._agent_cases(), *self._step_cases(), *self._ability_cases()]
        if self._names(*GIVEN_BY[PLAIN]):
            cases.append((Case(PLAIN, "", "", run), choice | {"step": None, "ability": None}))
        if preview.template.is_prompt:
            cases.insert(0, (Case("previews", "", "as it is now", run), choice))
        elif len(preview.runs) > 1:
            cases += ((Case("runs", each, KINDS[each].label, each), choice) for each in preview.runs)
        for row in fitting_scenarios(preview.template, preview.roles):
            cases.append((Case("scenarios", row.slug, row.name, row.run or run), serialize(row)))
        return cases or [(Case("runs", run, KINDS[run].label, run), choice)]

    def _meets(self, *families: str) -> bool:
        """Tell whether records can matter. A prompt stands alone, unless it reads them."""
        return not self.preview.template.is_prompt or self._names(*families)

    def _project_cases(self) -> Iterator[tuple[Case, Values]]:
        # Only chat runs need a case for each project: other runs cover a project through its tasks.
        in_chat = "chat_task" in self.preview.runs
        if self._meets("project", "memories") and (in_chat or not self._tasks.exists()):
            for row in self.preview.store.rows("projects"):
                case = Case("projects", row["slug"], row["name"], "chat_task" if in_chat else self.preview.run)
                yield case, self._choice | {"project": row["slug"], "task": None}

    def _agent_cases(self) -> Iterator[tuple[Case, Values]]:
        for row in self._agents if self._meets("agent", "role_local", "available") else ():
            yield Case("agents", row["slug"], row["name"], self.preview.run), self._choice | {"agent": row["slug"]}

    @cached_property
    def _agents(self) -> list[Fields]:
        roles = {role.slug for role in self.preview.roles}
        return [row for row in self.preview.store.rows("agents") if not roles or row["role"] in roles]

    def _step_cases(self) -> Iterator[tuple[Case, Values]]:
        preview = self.preview
        runs = {preview.run} if self._names("routine", "step") else set()
        if self._names("gate.criteria") and "gate_eval" in preview.runs and not preview.template.is_prompt:
            runs.add("gate_eval")
        for row in preview.store.rows("steps") if runs else ():
            for run in sorted(runs):
                yield Case("steps", row["slug"], row["name"], run), self._choice | {"step": row["slug"]}

    def _ability_cases(self) -> Iterator[tuple[Case, Values]]:
        preview = self.preview
        owned = {slug for agent in self._agents for slug in agent["abilities"]}
        for row in preview.store.rows("abilities") if self._names("ability") else ():
            if not preview.roles or row["slug"] in owned:
                yield Case("abilities", row["slug"], row["name"], preview.run), self._choice | {"ability": row["slug"]}

    def _cases(self) -> Iterator[tuple[Case, Values, Fields]]:
        """Yield each case with its values and its inputs."""
        preview = self.preview
        for case, scenario in self._other_cases:
            saved = case.section == "scenarios"
            inputs = scenario_inputs(scenario, [preview.parsed], preview.blocks) if saved else preview.context.inputs
            yield case, self._values(scenario), inputs
        needs_samples = self._names("git", "global.run_id")
        for project in self.preview.store.rows("projects") if self._task_runs else ():
            around = self._values(self._choice | {"project": project["slug"], "task": None})
            for task in self._tasks_of(project["slug"]):
                samples = task_samples(self._choice, project, task) if needs_samples else {}
                values = overlay(around, {"task": task, **samples})
                for run in self._task_runs:
                    yield Case("tasks", task["slug"], task["title"], run), values, preview.context.inputs

    def _names(self, *names: str) -> bool:
        return overlap(self._variables, names)

    @cached_property
    def _variables(self) -> set[str]:
        return variables_read(self.preview.parsed, self.preview.blocks)

    @cached_property
    def _task_fields(self) -> list[str]:
        """The task fields that the text uses. Reading the rest would cost more than a short render."""
        return [
            name
            for name in TASK_FIELDS
            if name in ("slug", "title") or self._names(f"task.{name}", f"cron.task.{name}")
        ]

    def _tasks_of(self, project: str) -> Iterator[Values]:
        """Yield a project's tasks as dicts, in batches: a model for each would cost more than its render."""
        fields = self._task_fields
        tasks = Task.objects.filter(project=self._project_ids[project]).order_by("pk")
        columns = list(map(column_name, fields))
        last = 0
        while rows := list(tasks.filter(pk__gt=last).values_list(*columns, "pk")[:BATCH]):
            for row in rows:
                task = dict(zip(fields, row, strict=False))
                yield task | {"id": str(task["id"])} if "id" in task else task
            if len(rows) < BATCH:
                return
            last = rows[-1][-1]

    @cached_property
    def _project_ids(self) -> dict[str, int]:
        return defaultdict(int, Project.of(self.preview.template.team).values_list("slug", "pk"))
