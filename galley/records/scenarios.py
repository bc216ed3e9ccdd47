"""What a team tests its prompts with. No real render reads these."""

from galley.records.fields import Choice, Count, Line, Link, Slug, Text, Time, Words
from galley.records.json_fields import JsonObject
from galley.records.levels import Level
from galley.records.record_type import Carrier, Faults, Fields, Records, RecordType
from galley.text.tidying import shorten
from renderer import FAMILIES, KINDS, RUN_KINDS

RULES = {
    "contains": "contain",
    "lacks": "not contain",
    "no_holes": "have no empty variable",
    "max_size": "stay within a size",
    "json": "be well-formed JSON",
    "xml": "be well-formed XML",
}
# The field that says more about a rule, where it needs one.
ARGUMENTS = {"contains": "text", "lacks": "text", "max_size": "size"}


def demand(expectation: Fields) -> str:
    """Say what an expectation asks of a rendered text, in words that follow "must"."""
    rule = expectation["rule"]
    if rule in ("contains", "lacks"):
        return f"{RULES[rule]} “{shorten(expectation['text'], 80)}”"
    return f"stay within {expectation['size']:,} characters" if rule == "max_size" else RULES[rule]


def _check_captured(values: Fields) -> None:
    for name, value in values.items():
        if ((name,) in FAMILIES or name == "$conversation") and not isinstance(value, dict):
            raise ValueError(f"{name} must be an object.")


def _check_scenario_among(scenario: Fields, records: Records) -> Faults:
    for field, headers in [("headers", scenario["headers"]), ("captured", (scenario["captured"] or {}).get("headers"))]:
        for header in records.rows("headers", "name", tuple(map(str.lower, headers))) if headers else ():
            if header["secret"]:
                yield field, f"{header['name']} is secret, so no value of it is stored."
    if scenario["task"] and scenario["project"]:
        for task in records.rows("tasks", "slug", (scenario["task"],)):
            if task["project"] != scenario["project"]:
                yield "task", f"This task is in {task['project']}, not in {scenario['project']}."


def _without_unused_arguments(expectation: Fields) -> Fields:
    blanks = {"text": "", "size": None}
    return {name: blank for name, blank in blanks.items() if name != ARGUMENTS.get(expectation["rule"])}


def _check_expectation(expectation: Fields) -> Faults:
    if (argument := ARGUMENTS.get(expectation["rule"])) and expectation[argument] in (None, ""):
        yield argument, f"This rule needs its {argument}."


SCENARIO = RecordType(
    noun="scenario",
    about="A scenario is a saved choice of records and run details. Save one from any template's preview.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "run": Choice(
            options={kind: KINDS[kind].label for kind in RUN_KINDS},
            required=False,
            is_essential=True,
            help="The kind of run in which system and developer templates and blocks are shown.",
        ),
        "project": Link("projects"),
        "task": Link("tasks"),
        "agent": Link("agents"),
        "step": Link("steps"),
        "ability": Link("abilities"),
        "message": Text(),
        "previous_output": Text(help="The work that the gate judges."),
        "criteria": Text(help="Left blank, they are the routine step's."),
        "scheduled_at": Time(label="cron time", help="In UTC. Left blank, this hour."),
        "branch": Line(help="Left blank, one is made up for a project with a repository."),
        "work_dir": Line(label="worktree", max_length=500),
        "parent_task": Text(label="council's task"),
        "subtask_description": Text(label="council subtask"),
        "conversation_id": Line(label="conversation id"),
        "parent_conversation_id": Line(
            label="parent conversation id", help="Plays a sub-agent that this conversation delegated to."
        ),
        "inputs": JsonObject(help="Values for the templates' own inputs, in place of their examples."),
        "absent": Words(label="left out", help="Inputs, variables and headers that get no value, with commas between."),
        # Its form has an input for each declared name instead of these three.
        "variables": JsonObject(in_form=False),
        "headers": JsonObject(in_form=False),
        "context_variables": JsonObject(in_form=False),
        "captured": JsonObject(
            label="captured values",
            help="A real render's values, in place of the samples.",
            check=_check_captured,
            is_essential=True,
        ),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.API | Carrier.EXPORT,
    is_instruction=False,
    check_among=_check_scenario_among,
    searched=("name", "slug", "message"),
    columns=("run", "project", "task", "agent"),
    lists=("expectations",),
)

EXPECTATION = RecordType(
    noun="expectation",
    about="An expectation says what a template's rendered text must do in a scenario. A failing one stops publishing.",
    fields={
        "slug": Slug(in_form=False),
        "scenario": Link("scenarios", required=True),
        "template": Link("templates", required=True),
        "rule": Choice(label="the rendered text must", options=RULES, default="contains"),
        "text": Text(help="What it must contain, or not contain."),
        "size": Count(help="The most characters that it may have."),
    },
    parent="scenario",
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.API | Carrier.EXPORT,
    is_instruction=False,
    tidy=_without_unused_arguments,
    check=_check_expectation,
    searched=("slug", "text", "template__name"),
    columns=("scenario", "template"),
    form_order=("rule", "text", "size"),
    group="scenarios",
)
