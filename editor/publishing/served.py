"""What a label serves, as facts that can be compared before and after a change."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from editor.common.store import TeamStore
from editor.models import Team
from galley.errors import Refused
from galley.records import RECORD_TYPES
from galley.records.record_type import Fields
from galley.records.templates import STANDING_KINDS
from galley.serving.labels import PRODUCTION, LabelIndex, overlap
from galley.serving.selection import Selection, playing_role, select_prompt, select_template
from galley.serving.store import MemoryStore
from galley.serving.values import PICKS, look_up, nested, overlay, picked_records, record_values
from renderer import KINDS, RUN_KINDS, VARIABLES

# By subject, such as "the agent builder", and then by what is said of it, such as "agent.name".
Facts = dict[str, dict[str, Any]]

# The facts for a request that is refused.
REFUSED = {"the templates": None}

# The records that a request can name and that hold instructions. Projects and tasks are data, so are left out.
_PICKED = ("agent", "ability", "routine", "step")


class Scope(NamedTuple):
    """The agents and templates that a change to one record can affect."""

    agents: frozenset[str] = frozenset()
    templates: frozenset[str] = frozenset()
    # For an agent, its role: a template that is rendered with no agent takes the only role in use.
    role: int | None = None


class Case(NamedTuple):
    """A request that a label answers: an agent's full prompt, or one template."""

    label: str
    subject: str
    uses: set[str]
    run: str | None
    agent: str | None = None
    template: str = ""


class Difference(NamedTuple):
    subject: str
    # What is said of it differently. None of it, if the subject is gone.
    changed: list[str]

    def __str__(self) -> str:
        return f"change {self.changed[0]} for {self.subject}" if self.changed else f"take away {self.subject}"


def differences(before: Facts, after: Facts) -> Iterator[Difference]:
    """Yield each subject that differs. New ones are ignored, since no caller could name them before."""
    for subject, old in before.items():
        if (new := after.get(subject)) is None:
            if old != REFUSED:
                yield Difference(subject, [])
        elif changed := [what for what in old | new if old.get(what) != new.get(what)]:
            yield Difference(subject, changed)


class LabelledTeam(MemoryStore):
    """A team's records as they are now, with its labels as given. It picks versions as a render does."""

    def __init__(self, team: Team, index: LabelIndex, *, is_scoped: bool = False) -> None:
        """With `is_scoped`, few records will be read, so each is a query. Otherwise instructions are read whole."""
        self._stored, self._index, self._reads_all = TeamStore(team), index, not is_scoped
        super().__init__(self._stored.rows)
        self._select_template = cache(lambda name, label: _unless_refused(select_template, self, name, label, None))
        self._select_prompt = cache(
            lambda role, run, label: _unless_refused(select_prompt, self, self.get("roles", role), run, label)
        )

    def rows(self, section: str, field: str = "", among: tuple[Any, ...] = ()) -> Sequence[Fields]:
        is_read_whole = self._reads_all and RECORD_TYPES[section].is_instruction
        return super().rows(section, field, among) if is_read_whole else self._stored.rows(section, field, among)

    def label_index(self, label: str, names: Collection[str]) -> LabelIndex:
        return self._index

    def facts(self, labels: Collection[str]) -> dict[str, Facts]:
        return {label: self.instructions(label) | self.versions_served(label) for label in labels}

    def versions_served(self, label: str, scope: Scope | None = None) -> Facts:
        """Return the versions that each request gets, in `scope` or in the whole team."""
        facts: Facts = {
            subject: {"the templates": [(each.name, each.version) for each in selection.snapshots]}
            if selection
            else REFUSED
            for subject, selection in self._selections(label, scope).items()
        }
        for name, role in self._roles_printed(label, scope):
            if role:
                facts[f"the role that {name} prints"] = {}
        return facts

    def instructions(self, label: str) -> Facts:
        """Return all that the team's instructions put into the label's prompts, or ask of its callers."""
        selections = [each for each in self._selections(label, None).values() if each]
        if not selections:
            return {}
        printed = self._printed({name for selection in selections for name in selection.uses})
        declared = self.declarations.variables
        defaults = nested({name: variable.default for name, variable in declared.items()})
        facts = {"every render": printed(overlay(defaults, record_values(self, {}, None)))}
        facts |= {f"the team variable {name}": {"the schema": repr(each.schema)} for name, each in declared.items()}
        for name, role in self._roles_printed(label, None):
            facts[f"the template {name}"] = printed(record_values(self, {}, role))
        # A request can pair any template with any of these records, so compare every variable that the label uses.
        for pick in _PICKED:
            for row in self.rows(PICKS[pick]):
                role = self.get("roles", row["role"]) if row.get("role") else None
                values = record_values(self, picked_records(self, {pick: row["slug"]}), role)
                named = {"the routine": row.get("routine")}
                named |= {"the MCP servers": row.get("mcp_servers"), "the delegates": row.get("delegates")}
                facts[f"the {pick} {row['slug']}"] = printed(values) | named
        return facts

    def cases(self, label: str) -> Iterator[Case]:
        """Yield each agent's runs, and then the templates that none of those holds."""
        held = set()
        for subject, agent, role, run in self._runs(None):
            selection = self._select_prompt(role["slug"], run, label) if role else None
            held |= {each.name for each in selection.snapshots} if selection else set()
            yield Case(label, subject, selection.uses if selection else set(), run, agent)
        templates = dict(self._templates(label, None))
        held |= {name for selection in templates.values() for name in selection.block_snapshots}
        for name in (name for name in templates if name not in held):
            kind = templates[name].snapshots[0].kind
            yield Case(
                label, f"a render of {name}", templates[name].uses, kind if kind in RUN_KINDS else None, None, name
            )

    def select(self, case: Case) -> tuple[Selection, Fields | None]:
        """Return the versions that a case gets, and its role."""
        if not case.agent:
            selection = select_template(self, case.template, case.label, None)
            return selection, playing_role(self, None, case.template, selection.snapshots[0].kind)
        if not (role := playing_role(self, self.get("agents", case.agent), "", "")):
            raise Refused(f"The agent {case.agent} has no role.")
        return select_prompt(self, role, str(case.run), case.label), role

    def unpublished_templates(self, scope: Scope) -> dict[str, list[str]]:
        """Return, for each run of these agents that has any template, those that production lacks."""
        live = self._index.at(PRODUCTION)
        return {
            subject: [name for name in names if name not in live]
            for subject, _, role, run in self._runs(scope)
            if role and (names := [role[kind] for kind in (*STANDING_KINDS, run) if role[kind]])
        }

    def _runs(self, scope: Scope | None) -> Iterator[tuple[str, str, Fields | None, str]]:
        for agent in self.rows("agents", "slug", tuple(sorted(scope.agents))) if scope else self.rows("agents"):
            role = self.get("roles", agent["role"]) if agent["role"] else None
            for run in RUN_KINDS:
                yield f"a {KINDS[run].label.lower()} run of {agent['slug']}", agent["slug"], role, run

    def _selections(self, label: str, scope: Scope | None) -> dict[str, Selection | None]:
        """Return what each request gets; None if it is refused."""
        selections = {
            subject: self._select_prompt(role["slug"], run, label) if role else None
            for subject, _, role, run in self._runs(scope)
        }
        return selections | {f"a render of {name}": each for name, each in self._templates(label, scope)}

    def _templates(self, label: str, scope: Scope | None) -> Iterator[tuple[str, Selection]]:
        served = self._index.at(label)
        for name in sorted(scope.templates) if scope else served:
            if name in served and (selection := self._select_template(name, label)):
                yield name, selection

    def _roles_printed(self, label: str, scope: Scope | None) -> Iterator[tuple[str, Fields | None]]:
        """Yield each template that prints its role, with the role that it gets when no agent is named."""
        for name, selection in self._templates(label, scope):
            if overlap(selection.uses, ["role_local"]):
                yield name, playing_role(self, None, name, selection.snapshots[0].kind)

    def _printed(self, uses: set[str]) -> Callable[[Fields], dict[str, Any]]:
        """Return a function that picks, from a render's values, the variables among `uses`."""
        variables = [*(variable.name for variable in VARIABLES), *self.declarations.variables]
        # In a cron run, what is under `task` is printed as `cron.task`.
        used = [name for name in variables if overlap(uses, [name, f"cron.{name}"])]
        used = [name for name in used if name not in self.declarations.unlisted] + self.declarations.unlisted_in(uses)

        def printed(values: Fields) -> dict[str, Any]:
            # As text, since the order of a JSON object's keys reaches a prompt too.
            return {name: repr(found) for name in used if (found := look_up(values, name)) is not None}

        return printed


def _unless_refused(select: Callable[..., Selection], *arguments: Any) -> Selection | None:
    try:
        return select(*arguments)
    except Refused:
        return None
