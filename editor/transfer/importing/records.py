"""Records go in one by one, through the same action and guards as a form."""

from collections import defaultdict
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError

from editor.common.refusals import described, is_about_level
from editor.models import Agent, Credentialed, Ordered, Project, Record
from editor.models.field_texts import field_texts
from editor.models.serialization import archived_picks, deserialize_into, record_models, with_related
from editor.records.actions.changes import save_record
from editor.records.actions.ordering import reorder
from editor.transfer.importing.plan import Plan, blamed_on
from galley.folders.package import Item
from galley.serving.context_variables import dependencies
from galley.serving.declarations import Declarations
from renderer import RenderError


def import_records(plan: Plan, section: str) -> None:
    model, items = record_models()[section], plan.package.sections[section]
    stored = {record.key: record for record in with_related(model.of(plan.member.team))}
    by_id = {str(record.uuid): record for record in stored.values() if isinstance(record, Project)}
    known = {record.pk for record in stored.values()}
    if model is Agent:
        # Agents may delegate to each other, so all must exist before any is linked.
        for item in (each for each in items if each.fields["slug"] not in stored):
            with blamed_on(item.origin):
                agent = stored[item.fields["slug"]] = Agent(team=plan.member.team)
                save_record(plan.member, agent, deserialize_into(agent, item.fields | {"delegates": []}))
    for item in _fetchers_in_order(items) if section == "context-variables" else items:
        key = item.fields[model.key_field]
        record = by_id.get(str(item.fields.get("id"))) or stored.get(key) or model(team=plan.member.team)
        with blamed_on(item.origin):
            changed = store_record(plan, item, record, plan.fields_for(model, item))
        if changed is not None:
            stored[key] = record
            plan.report_changes(record, is_new=record.pk not in known, changed=changed)
    if issubclass(model, Ordered) and plan.package.is_complete:
        _order_as_in_file(plan, model, items)


def store_record(plan: Plan, item: Item, record: Record, fields: Mapping[str, Any]) -> list[str] | None:
    """The names of the fields that changed; None if the record was skipped."""
    if getattr(record, "archived", False):
        plan.skip(item, record, "it is archived here")
        return None
    before = field_texts(record) if record.pk else {}
    # A stored record keeps its own id, and the archived picks that an export leaves out.
    kept = {"id", *(name for name in archived_picks(record) if fields.get(name) is None)} if record.pk else ()
    links = deserialize_into(record, {name: value for name, value in fields.items() if name not in kept})
    if getattr(getattr(record, "project", None), "archived", False) and record.parent_field:
        plan.skip(item, record, "its project is archived here")
        return None
    changed = [name for name, text in field_texts(record, links).items() if before.get(name) != text]
    if isinstance(record, Credentialed) and record.new_credential not in (None, record.opened_credential()):
        changed.append("credential")
    try:
        if changed:
            save_record(plan.member, record, links)
    except PermissionDenied as error:
        plan.skip(item, record, str(error))
        return None
    except ValidationError as error:
        if not is_about_level(error):
            raise
        plan.skip(item, record, described(error))
        return None
    return changed


def _fetchers_in_order(items: list[Item]) -> list[Item]:
    """Each after those that its fields use, since a field with an unknown name cannot be saved."""
    by_name = {item.fields["name"]: item for item in items}
    try:
        declarations = Declarations.read((), (), (item.fields for item in items))
        return [by_name[name] for name in TopologicalSorter(dependencies(declarations, by_name, {})).static_order()]
    except (CycleError, RenderError, TypeError, AttributeError):
        return items  # Saving them says what is wrong, and where.


def _order_as_in_file(plan: Plan, model: type[Ordered], items: list[Item]) -> None:
    place = {item.fields["slug"]: index for index, item in enumerate(items)}
    groups = defaultdict(list)
    for record in model.of(plan.member.team).select_related(model.parent_field):
        groups[record.parent].append(record)
    for parent, parts in groups.items():
        # One that the file does not have stays where it is.
        listed = iter(sorted((part for part in parts if part.slug in place), key=lambda part: place[part.slug]))
        ordered = [next(listed) if part.slug in place else part for part in parts]
        if parent and ordered != parts:
            reorder(plan.member, ordered)
            plan.lines["changed"].append(f"{parent.noun()} {parent.key}: the order of its {model.plural()}")
