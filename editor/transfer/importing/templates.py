"""An imported template gets a new version if its text differs, and is published only if that is asked for."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError

from editor.common.store import store_of
from editor.editing.new_versions import store_versions, version_if_changed
from editor.models import Template, Version
from editor.models.base import MODELS, raise_faults
from editor.records.actions.changes import save_fields
from editor.records.problems import with_problems
from editor.transfer.importing.plan import Plan, blamed_on
from editor.transfer.importing.prompt_files import inputs_for
from editor.transfer.importing.publishing import NOTE, publish
from editor.transfer.importing.records import store_record
from galley.errors import BadInput
from galley.folders.checking import is_in_config
from galley.folders.package import Item
from galley.records.templates import TEMPLATE_WITH_TEXT
from galley.records.versions import SETTINGS, dumped_settings
from galley.serving.declarations import declaration_for, unknown_names
from renderer import KINDS, Problem
from renderer.conversion.writer import UNCONVERTED

_ERRORS_SHOWN = 50


def import_templates(plan: Plan, section: str) -> None:
    written = _store_all(plan, plan.package.sections[section])
    if plan.options.declare:
        _offer_declarations(plan, with_problems(plan.member.team, written))
    place = len(plan.notes)
    if plan.options.publish:
        plan.notes += [f"Not published: {name}, which is newer here than its file." for name in sorted(plan.newer_here)]
        try:
            published = publish(plan, written)
        except BadInput:
            _refuse_errors(plan, written, with_problems(plan.member.team, written))
            raise
        # Publishing has checked these, and found no error.
        written = {
            template: item for template, item in written.items() if template not in published or item.unconverted
        }
    found = with_problems(plan.member.team, written) if written else {}
    if plan.options.publish:
        _refuse_errors(plan, written, found)
    if not plan.options.declare:
        _offer_declarations(plan, found)
    plan.notes[place:place] = [message for messages in _errors(written, found).values() for message in messages]


def _store_all(plan: Plan, items: list[Item]) -> dict[Template, Item]:
    """Store the templates, and return those that now have their item's text."""
    stored = {template.name: template for template in Template.of(plan.member.team).select_related("latest")}
    written: dict[Template, Item] = {}
    versions: dict[str, Version] = {}
    with plan.storing_many():
        for item in items:
            if (name := item.fields["name"]) in versions:  # This item builds on an earlier one.
                store_versions(plan.member, [versions.pop(name)])
            template = stored[name] = stored.get(name) or Template(team=plan.member.team)
            with blamed_on(item.origin):
                if _store(plan, template, item, versions):
                    written[template] = item
        store_versions(plan.member, versions.values())
    return written


def _store(plan: Plan, template: Template, item: Item, versions: dict[str, Version]) -> bool:
    """Store a template's record and add any new version to `versions`. Tell whether it gets the item's text."""
    fields, is_new = plan.fields_for(Template, item), not template.pk
    source, given = fields.pop("source"), {name: fields.pop(name) for name in SETTINGS if name in fields}
    changed = store_record(plan, item, template, fields)
    if changed is None:
        return False
    last = template.latest_snapshot
    stated, errors = TEMPLATE_WITH_TEXT.clean_fields(
        dict.fromkeys(SETTINGS) | given if plan.package.is_complete else given
    )
    raise_faults((name, str(error)) for name, error in errors.items())
    settings = dumped_settings(stated, last)
    if item.free_names is not None:
        new = template.snapshot(template.next_version(source, settings))
        settings |= dumped_settings({"inputs": inputs_for(new, last, item.free_names)}, last)
    is_saved = template.latest and last.content | {"source": source, **settings} == last.content
    if source is not None and not is_saved and (version := version_if_changed(template, source, settings, NOTE)):
        versions[item.fields["name"]] = version
        changed.append(f"a new version, {version}")
    if is_new and item.is_prompt_file:
        plan.report("new", template, f"{KINDS[template.kind].noun}, from {item.origin}")
    else:
        plan.report_changes(template, is_new=is_new, changed=changed)
    return source is not None and template.name not in plan.newer_here


def _offer_declarations(plan: Plan, found: Mapping[Template, list[Problem]]) -> None:
    """Declare or list the variables that these problems find unknown."""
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
            pass  # It stays unknown, and is reported as an error.


def _errors(items: Mapping[Template, Item], found: Mapping[Template, list[Problem]]) -> dict[Template, list[str]]:
    """Return each template's errors, each message once, at the first place that has it."""
    errors = {}
    for template, problems in found.items():
        item, places = items[template], dict[str, str]()
        for problem in (each for each in problems if each.severity == "error"):
            # The reader has said these better, with the lines of the file.
            if not (item.unconverted and item.fields["source"].startswith(f"{{% {UNCONVERTED} ", problem.start)):
                places.setdefault(_with_guess(problem), _place(template, item, problem))
        errors[template] = [*item.unconverted, *(f"{place}: {message}" for message, place in places.items())]
    return errors


def _place(template: Template, item: Item, problem: Problem) -> str:
    if is_in_config(problem) or not item.is_prompt_file:
        return str(template)
    if item.header_lines is None:
        return f"{item.origin}, line {problem.line} of the template {template}"
    return f"{item.origin}:{item.header_lines + problem.line}"


def _refuse_errors(plan: Plan, items: Mapping[Template, Item], found: Mapping[Template, list[Problem]]) -> None:
    """Refuse to publish prompt files that have errors, naming the lines of those files."""
    by_template = _errors(items, found)
    errors = [each for template in by_template if items[template].is_prompt_file for each in by_template[template]]
    if errors:
        lead = f"Publishing to {plan.options.publish}: A template with an error cannot be published."
        more = [f"And {len(errors) - _ERRORS_SHOWN:,} more."] if len(errors) > _ERRORS_SHOWN else []
        advice = "Mend the files, or import them without publishing and mend them in the editor."
        raise BadInput("\n".join([lead, *errors[:_ERRORS_SHOWN], *more, advice]))


def _with_guess(problem: Problem) -> str:
    """Return a problem's message with any "Did you mean", so that a typo gets fixed rather than declared."""
    guesses = (fix.text for fix in problem.fixes if fix.title == f"Use {fix.text}")
    return " ".join([problem.message, *(f"Did you mean {name}?" for name in guesses)])
