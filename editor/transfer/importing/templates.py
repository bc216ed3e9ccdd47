"""An imported template gets a new version if its text differs, and is published only if that is asked for."""

from collections.abc import Collection

from django.core.exceptions import ValidationError

from editor.common.store import store_of
from editor.editing.actions.versions import save_version
from editor.editing.queries import with_problems
from editor.models import Template
from editor.models.base import MODELS, raise_faults
from editor.records.actions.changes import save_fields
from editor.transfer.importing.plan import Plan, blamed_on
from editor.transfer.importing.publishing import NOTE, publish
from editor.transfer.importing.records import store_record
from galley.folders.package import Item
from galley.records.templates import TEMPLATE_WITH_TEXT
from galley.records.versions import SETTINGS, dumped_settings
from galley.serving.declarations import declaration_for, unknown_names
from renderer import Problem


def import_templates(plan: Plan, section: str) -> None:
    stored = {template.name: template for template in Template.of(plan.member.team).select_related("latest")}
    written = []
    for item in plan.package.sections[section]:
        template = stored.setdefault(item.fields["name"], Template(team=plan.member.team))
        with blamed_on(item.origin):
            if _store(plan, template, item):
                written.append(template)
    _offer_declarations(plan, written)
    if plan.options.publish:
        publish(plan, written)


def _store(plan: Plan, template: Template, item: Item) -> bool:
    """Store one template, and return whether it now has the item's text."""
    fields, is_new = plan.fields_for(Template, item), not template.pk
    source, given = fields.pop("source"), {name: fields.pop(name, None) for name in SETTINGS}
    changed = store_record(plan, item, template, fields)
    if changed is None:
        return False
    last = template.latest_snapshot
    stated, errors = TEMPLATE_WITH_TEXT.clean_fields(
        {name: value for name, value in given.items() if value is not None or plan.package.is_complete}
    )
    raise_faults((name, str(error)) for name, error in errors.items())
    settings = dumped_settings(stated, last)
    is_saved = template.latest and last.content | {"source": source, **settings} == last.content
    if source is not None and not is_saved and save_version(plan.member, template, source, note=NOTE, **settings):
        changed.append(f"a new version, {template.latest}")
    plan.report_changes(template, is_new=is_new, changed=changed)
    return source is not None and template.name not in plan.newer_here


def _offer_declarations(plan: Plan, templates: Collection[Template]) -> None:
    found = with_problems(plan.member.team, templates)
    unknown = {
        name for each, problems in found.items() for name in unknown_names(each.latest_snapshot.parsed, problems)
    }
    # Once sorted, a name comes just before its own parts, which declaring it covers.
    covered, declared = "", store_of(plan.member.team).declarations
    for name in sorted(unknown, key=lambda name: name.split(".")):
        declarable = declaration_for(name, declared)
        model = declarable and MODELS[declarable.section]
        if (
            not declarable
            or not model
            or plan.member.level < model.declaration.changed_by
            or f"{name}.".startswith(f"{covered}.")
        ):
            continue
        covered = name
        if not plan.options.declare:
            plan.declarable.append(name)
            continue
        try:
            record = save_fields(plan.member, model(team=plan.member.team), {"name": declarable.name})
            plan.lines["new"].append(f"{record.noun()} {record.key}: declared")
        except ValidationError:
            pass  # It stays unknown, and is reported below.
    for template, problems in (with_problems(plan.member.team, templates) if plan.options.declare else found).items():
        errors = dict.fromkeys(_with_guess(each) for each in problems if each.severity == "error")
        plan.notes += [f"{template}: {message}" for message in errors]


def _with_guess(problem: Problem) -> str:
    """Return a problem's message with any "Did you mean", so that a typo gets fixed rather than declared."""
    guesses = (fix.text for fix in problem.fixes if fix.title == f"Use {fix.text}")
    return " ".join([problem.message, *(f"Did you mean {name}?" for name in guesses)])
