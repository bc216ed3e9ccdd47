"""Records go in one by one, through the same action and guards as a form."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import nullcontext
from graphlib import CycleError, TopologicalSorter
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError

from editor.common.refusals import described, is_about_level
from editor.models import Agent, Credentialed, Declared, Ordered, Record
from editor.models.base import MODELS
from editor.models.declarations import Header
from editor.models.field_texts import field_texts
from editor.models.serialization import Loaded, archived_picks, deserialize_into, with_related
from editor.publishing.affected import WouldBreak
from editor.publishing.protection import NeedsReview
from editor.records.actions.changes import save_fields, save_record
from editor.records.actions.ordering import reorder
from editor.records.rules import checking_roles_together
from editor.transfer.importing.plan import Plan, blamed_on
from galley.folders.package import Item, key_field
from galley.records.templates import STANDING_KINDS
from galley.serving.context_variables import dependencies
from galley.serving.declarations import Declarations
from renderer import RenderError


def import_records(plan: Plan, section: str) -> None:
    model, items = MODELS[section], plan.package.sections[section]
    stored = {record.key: record for record in with_related(model.of(plan.member.team))}
    by_id = {record.value_of("id"): record for record in stored.values() if "id" in model.declaration.fields}
    known = {record.pk for record in stored.values()}
    ordered = _dependencies_first(section, items)
    if model is Agent:
        _create_agents_in_cycles(plan, ordered, stored)
    loaded = _linked_by(plan, model, items)
    # A header that becomes secret has its values taken out of the log, so its entries must be stored at once.
    with nullcontext() if model is Header else plan.storing_many():
        for item in ordered:
            key = item.fields[model.declaration.key]
            record = by_id.get(str(item.fields.get("id"))) or stored.get(key) or model(team=plan.member.team)
            if plan.skip_if_orphaned(section, item):
                continue
            with blamed_on(item.origin):
                changed = store_record(plan, item, record, plan.fields_for(model, item), loaded)
            if changed is not None:
                stored[key] = record
                plan.report_changes(record, is_new=record.pk not in known, changed=changed)
            elif record.pk not in known:
                plan.not_created.add((section, key))
    if issubclass(model, Ordered) and plan.package.is_complete:
        _order_as_in_file(plan, model, items)


def import_roles(plan: Plan, section: str) -> None:
    """Import roles, and check their system and developer templates once, since each check reads every block."""
    try:
        with checking_roles_together(plan.member):
            import_records(plan, section)
    except WouldBreak as error:
        items, broken = plan.package.sections[section], [fault.snapshot.name for fault in error.faults]
        holders = (item for item in items if any(item.fields.get(kind) in broken for kind in STANDING_KINDS))
        with blamed_on(holder.origin if (holder := next(holders, None)) else items[0].home):
            raise


def _linked_by(plan: Plan, model: type[Record], items: list[Item]) -> Loaded:
    """Load the records of other sections that these items link to."""
    loaded: dict[tuple[str, str], Record] = {}
    for name, link in model.declaration.links.items():
        values = (item.fields.get(name) for item in items)
        keys = {key for value in values for key in (value if isinstance(value, list) else [value]) if type(key) is str}
        if link.section != model.section():
            rows = MODELS[link.section].of(plan.member.team).filter(**{f"{key_field(link.section)}__in": keys})
            loaded |= {(link.section, row.key): row for row in with_related(rows).prefetch_related(None)}
    return loaded


def store_record(
    plan: Plan, item: Item, record: Record, fields: Mapping[str, Any], loaded: Loaded | None = None
) -> list[str] | None:
    """Store a record, and return the names of the fields that changed, or None if it was skipped."""
    if getattr(record, "archived", False):
        plan.skip(item, record, "it is archived here")
        return None
    before = field_texts(record) if record.pk else {}
    # A stored record keeps its own id, and the archived picks that an export leaves out.
    kept = {"id", *(name for name in archived_picks(record) if fields.get(name) is None)} if record.pk else ()
    links = deserialize_into(record, {name: value for name, value in fields.items() if name not in kept}, loaded)
    if getattr(getattr(record, "project", None), "archived", False) and record.declaration.parent:
        plan.skip(item, record, "its project is archived here")
        return None
    changed = [name for name, text in field_texts(record, links).items() if before.get(name) != text]
    if isinstance(record, Credentialed) and record.new_credential not in (None, record.opened_credential()):
        changed.append("credential")
    if isinstance(record, Declared):
        record.reason = plan.options.reason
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


def _dependencies_first(section: str, items: list[Item]) -> list[Item]:
    """Put each agent after its delegates and each fetcher after those that it uses, since those must exist first."""
    by_key = {item.fields[key_field(section)]: item for item in items}
    try:
        if section == "agents":
            graph = {key: by_key.keys() & (item.fields.get("delegates") or ()) for key, item in by_key.items()}
        elif section == "context-variables":
            graph = dependencies(Declarations.read((), (), (item.fields for item in items)), by_key, {})
        else:
            return items
        return [by_key[key] for key in TopologicalSorter(graph).static_order()]
    except (CycleError, RenderError, TypeError, AttributeError):
        return items  # Saving them says what is wrong, and where.


def _create_agents_in_cycles(plan: Plan, items: list[Item], stored: dict[str, Record]) -> None:
    """Create, as yet without its own delegates, each new agent that an earlier one delegates to."""
    named: set[str] = set()
    for item in items:
        if (slug := item.fields["slug"]) in named and slug not in stored:
            with blamed_on(item.origin):
                stored[slug] = save_fields(plan.member, Agent(team=plan.member.team), item.fields | {"delegates": []})
        if isinstance(delegates := item.fields.get("delegates"), list):
            named.update(map(str, delegates))


def _order_as_in_file(plan: Plan, model: type[Ordered], items: list[Item]) -> None:
    place = {item.fields["slug"]: index for index, item in enumerate(items)}
    groups = defaultdict(list)
    for record in model.of(plan.member.team).select_related(model.declaration.parent):
        groups[record.parent].append(record)
    for parent, parts in groups.items():
        # A record that the file does not have stays where it is.
        listed = iter(sorted((part for part in parts if part.slug in place), key=lambda part: place[part.slug]))
        ordered = [next(listed) if part.slug in place else part for part in parts]
        if parent and ordered != parts:
            try:
                reorder(plan.member, ordered)
            except NeedsReview as refusal:
                plan.skip(items[0], parent, described(refusal))
            else:
                plan.lines["changed"].append(f"{parent.noun()} {parent.key}: the order of its {model.plural()}")
