from galley.records.fields import Flag, Line, Link, Slug, Text
from galley.records.json_fields import Json
from galley.records.levels import Level
from galley.records.record_type import Carrier, RecordType

ROUTINE = RecordType(
    noun="routine",
    about="A routine is a series of steps, some of which may be gates.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "description": Text(),
        "is_active": Flag(label="active", default=True, help="Only active routines are offered to agents."),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    feeds=("routine", "available.routines"),
    columns=("description", "is_active"),
    lists=("steps",),
)

STEP = RecordType(
    noun="step",
    about="A step is one stage of a routine.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "routine": Link("routines", required=True),
        "metadata": Json(help="Any JSON."),
        "criteria": Text(label="gate criteria", help="A step with criteria is a gate."),
    },
    parent="routine",
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    feeds=("routine.step", "routine.steps", "step", "gate.criteria"),
    searched=("name", "routine__name"),
    columns=("routine", "criteria"),
    form_order=("name", "routine", "criteria"),
    group="routines",
)
