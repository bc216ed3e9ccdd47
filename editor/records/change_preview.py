"""What a change to a record would do to the published prompts, found by making it and undoing it."""

import copy
import hashlib
from itertools import islice
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Q

from editor.common.actions import changing
from editor.common.rehearsal import rehearsal, undone
from editor.common.scenarios import SAMPLE_MESSAGE, SAMPLE_OUTPUT, likely_task
from editor.common.store import load_label_index
from editor.models import Declared, Member, Project, Release
from editor.models.base import MODELS
from editor.publishing.objections import Unmet
from editor.publishing.served import Case, LabelledTeam, differences
from editor.records.actions.changes import remove_record, save_fields
from editor.records.proposed import ProposedChange, as_approver, record_of
from galley.errors import Refused
from galley.proving.callers import Mismatch
from galley.records.record_type import Fields
from galley.records.variables import VARIABLE
from galley.serving.labels import PRODUCTION, overlap
from galley.serving.scenarios import scenario_inputs, scenario_values
from galley.serving.snapshots import as_received
from galley.serving.values import PICKS, for_run
from galley.text.tidying import iso
from renderer import RenderContext, RenderError

# Lets a trial past the check against real callers. Whoever approves gives the real reason.
ANY_REASON = "A trial"
MOST_SHOWN = 10
MOST_RENDERED = 200


def make_change(member: Member, review: Release, reason: str) -> None:
    model, new = MODELS[review.section], ProposedChange.of(review.revision).new
    record = (review.record_pk and record_of(review)) or model(team=member.team)
    if new is None:
        remove_record(as_approver(member), record)
    else:
        save_fields(as_approver(member), record, new | ({"reason": reason} if isinstance(record, Declared) else {}))


class Rendering(NamedTuple):
    label: str
    subject: str
    before: str
    after: str


class ChangePreview:
    """Make one while the team is locked: in an action, or through `rehearsed`."""

    def __init__(self, member: Member, review: Release) -> None:
        self.faults: list[str] = []
        self.objections: list[Mismatch] = []
        labels = member.team.reviewed_labels or [PRODUCTION]
        index = load_label_index(member.team, Q(name__in=[PRODUCTION, *labels]))
        # Each reads the records when it is first asked, so `after` is asked only while the change is made.
        before, after = LabelledTeam(member.team, index), LabelledTeam(member.team, index)
        old_facts, every_case = before.facts(labels), [case for label in labels for case in before.cases(label)]
        old_picks, new_picks = _picks(review)
        with undone():
            self._try(member, review)
            new_facts = after.facts(labels)
            self.differences = [(at, each) for at in labels for each in differences(old_facts[at], new_facts[at])]
            cases = self._touched(every_case)
            texts = [(case, _text(after, case, new_picks)) for case in cases[:MOST_RENDERED]]
        pairs = (Rendering(case.label, case.subject, _text(before, case, old_picks), text) for case, text in texts)
        self.renderings = list(islice((each for each in pairs if each.before != each.after), MOST_SHOWN))
        self.may_have_more = len(self.renderings) == MOST_SHOWN or len(cases) > MOST_RENDERED
        values = [side[at].get(each.subject) for at, each in self.differences for side in (old_facts, new_facts)]
        shown = [review.revision.pk, review.needs_changes, self.differences, values]
        self.fingerprint = hashlib.sha256(repr(shown).encode()).hexdigest()

    @classmethod
    def rehearsed(cls, member: Member, review: Release) -> "ChangePreview":
        """Make a preview outside any action, without holding up SQLite's writers."""
        member = copy.copy(member)
        member.team = copy.copy(member.team)  # The revision that it gets is thrown away too.
        with rehearsal(), changing(member.team):
            return cls(member, review)

    def _touched(self, cases: list[Case]) -> list[Case]:
        """Return the cases that may render differently, with those of the agents that the change concerns first."""
        subjects = {(label, each.subject) for label, each in self.differences}
        names = {spelt for _, each in self.differences for name in each.changed for spelt in (name, f"cron.{name}")}
        touched = (case for case in cases if (case.label, case.subject) in subjects or overlap(case.uses, names))
        return sorted(touched, key=lambda case: (case.label, f"the agent {case.agent}") not in subjects)

    def _try(self, member: Member, review: Release) -> None:
        try:
            try:
                make_change(member, review, "")
            except Unmet as unmet:
                self.objections = unmet.callers
                make_change(member, review, ANY_REASON)
        except ValidationError as refusal:
            self.faults = refusal.messages


def _picks(review: Release) -> tuple[Fields, Fields]:
    """Return a render's sample records, before and after. They include the changed one, if a caller can name it."""
    project = Project.active(review.team).order_by("pk").first()
    task = likely_task(project.pk) if project else None
    now = iso(review.revision.created_at)
    both: dict[str, Any] = {
        "project": project and project.slug,
        "task": task and task.slug,
        "scheduled_at": now,
        "timestamp": now,
    }
    both |= {"message": SAMPLE_MESSAGE, "previous_output": SAMPLE_OUTPUT}
    pick = next((name for name, section in PICKS.items() if section == review.section and name != "agent"), None)
    change, record = ProposedChange.of(review.revision), record_of(review)
    if review.section == VARIABLE.section:  # Its sample would hide its default.
        both["absent"] = [review.record_key, record and record.key, (change.new or {}).get("name")]
    if not (pick and record and change.new is not None):
        return both, both
    return both | {pick: record.key}, both | {pick: change.new.get("slug", record.key)}


def _text(store: LabelledTeam, case: Case, picks: Fields) -> str:
    try:
        selection, role = store.select(case)
        values = scenario_values(store, {**picks, "agent": case.agent}, role)
        values["global"]["timestamp"] = picks["timestamp"]
        inputs = scenario_inputs({}, [snapshot.parsed for _, snapshot in selection.messages], selection.blocks)
        context = RenderContext(for_run(values, case.run), selection.blocks, case.run, inputs)
        return "\n\n".join(as_received(snapshot, case.run).render(context) for _, snapshot in selection.messages)
    except (Refused, RenderError) as error:
        return f"[The render stops: {error}]"
