"""Keeps a change to a declared name from breaking the callers who send it, or who leave it out."""

from editor.common.activity import Verb, log
from editor.common.store import store_of
from editor.models import Declared, Member, ShapeCount, Template
from editor.models.fields import as_validation_error
from editor.models.serialization import serialize
from editor.publishing.affected import AffectedTemplates
from editor.publishing.callers import mismatches
from editor.publishing.objections import Objections
from galley.proving.callers import types_taken
from galley.records.fields import Line
from galley.serving.declarations import Declaration, Declarations


def check_callers(member: Member, stored: Declared | None, declared: Declared) -> None:
    if not stored:
        return
    old, new = serialize(stored), serialize(declared)
    if _demands(Declaration.read(old)) == _demands(Declaration.read(new)):
        return
    store = store_of(member.team)
    before = Declarations.read(
        *(
            [
                old if (section, row["name"]) == (declared.section(), declared.name) else row
                for row in store.rows(section)
            ]
            for section in ("team-variables", "headers", "context-variables")
        )
    )
    rendered = Template.objects.filter(team=member.team, pk__in=ShapeCount.objects.values("template"))
    # Each render's headers are checked, and a fetcher may use one, so any template with callers may be affected.
    affected = AffectedTemplates(member.team, templates=list(rendered))
    with as_validation_error():
        reason = Line(max_length=500).clean(declared.reason)
    if waived := Objections([], list(mismatches(affected, before))).overrule(reason):
        log(member, Verb.CHANGED, declared, waived)


def _demands(declaration: Declaration) -> tuple[object, ...]:
    has_value = declaration.default is not None or bool(declaration.fetcher)
    return declaration.name, types_taken(declaration.schema), declaration.required, has_value
