"""Pages that show records, whatever their type."""

from typing import Any
from urllib.parse import urlencode

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django_htmx.http import replace_url

from editor.common.access import team_view
from editor.common.lookups import is_number
from editor.common.pickers import best_matches
from editor.common.replies import from_script, page_of
from editor.models import Agent, Member, Record, Role, Task, Template
from editor.records.foreseeing import why_in_use, why_read_only
from editor.records.lists.listing import Listing
from editor.records.lists.way_back import WayBack
from editor.records.pages import RecordPages, type_at, type_of
from editor.records.queries import affected_agents, templates_using
from editor.records.related import delegates_of, related_lists
from galley.records.templates import SLOTS

OPTIONS = 20
# A record with more fields than this shows only those that are filled.
MANY_FIELDS = 10


def find_record(member: Member, section: str, key: str) -> Record:
    model = type_at(member, section).model
    record = get_object_or_404(model.of(member.team), **{model.declaration.key: model.declaration.tidy_key(key)})
    record.team = member.team
    return record


def named_relatives(member: Member, record_type: RecordPages, query: QueryDict) -> dict[str, Record]:
    """Return the records that a link names, as in ?project=storefront."""
    return {
        field.name: find_record(member, field.related_model.section(), str(query[field.name]))
        for field in record_type.model._meta.get_fields()
        if query.get(field.name) and isinstance(field.related_model, type) and issubclass(field.related_model, Record)
    }


def type_context(request: HttpRequest, member: Member, record_type: RecordPages) -> dict[str, Any]:
    return {
        "type": record_type,
        "nav": record_type.group,
        "may_edit": member.level >= record_type.model.declaration.changed_by,
        "way_back": WayBack.of(request, member.team, record_type.section),
    }


@team_view()
def record_list(request: HttpRequest, member: Member, section: str) -> HttpResponse:
    record_type = type_at(member, section)
    listing = Listing(member.team, record_type, request.GET)
    if (name := request.GET.get("options_of", "")) in record_type.filters:
        return render(
            request, "records/filters.html#options", {"menu": listing.menu(name, request.GET.get("find", ""))}
        )
    # Only the keys are sorted and paged, since a row can be long.
    page = page_of(request, listing.sorted(record_type.in_order(listing.matches())).values_list("pk", flat=True))
    here = listing.url(page=page.number if page.has_previous() else None)
    context = {
        "listing": listing,
        "menus": list(listing.menus()),
        "may_tick": record_type.model is Task and member.level >= record_type.declaration.changed_by,
        "page": page,
        "rows": record_type.for_table(member.team, list(page)),
        # A new record starts with the links that the list is narrowed to.
        "links": urlencode(listing.only_links()),
        # A template opens in the editor, where one stays after saving.
        "from_here": WayBack(here, is_given=record_type.model is not Template),
    }
    response = render(request, "records/list.html", type_context(request, member, record_type) | context)
    return replace_url(response, listing.url()) if from_script(request) else response


@team_view()
def record_detail(request: HttpRequest, member: Member, section: str, key: str) -> HttpResponse:
    record = find_record(member, section, key)
    record_type = type_of(record)
    shown = [name for name in record.declaration.form_fields if name not in ("name", "title", "delegates", *SLOTS)]
    if len(shown) > MANY_FIELDS:
        shown = [name for name in shown if getattr(record, name) not in (None, "", [])]
    context = {
        "record": record,
        "fields": [record._meta.get_field(name) for name in shown],
        "lists": list(related_lists(request, member, record)),
        "why_in_use": why_in_use(record),
        "why_read_only": why_read_only(member, record),
    }
    if isinstance(record, Role):
        context["slots"] = [(kind, record._meta.get_field(kind), getattr(record, kind)) for kind in SLOTS]
    if isinstance(record, Agent):
        context["delegates"] = delegates_of(record)
    return render(request, "records/detail.html", type_context(request, member, record_type) | context)


@team_view()
def record_reach(request: HttpRequest, member: Member, section: str, key: str) -> HttpResponse:
    """Show the agents and templates that a record affects. It is loaded separately, since it reads every template."""
    record = find_record(member, section, key)
    context = {
        "affected": page_of(request, affected_agents(record)),
        "users": templates_using(member.team, record.used_as),
    }
    return render(request, "records/reach.html", context)


@team_view()
def record_options(request: HttpRequest, member: Member, section: str) -> HttpResponse:
    """Return a picker's matches."""
    record_type = type_at(member, section)
    model = record_type.model
    rows = best_matches(model.active(member.team), request.GET.get("q", ""))
    if model is Template and (kind := request.GET.get("kind")):
        rows = rows.filter(Q(kind=kind))
    if model is Task and is_number(project := request.GET.get("project", "")):
        rows = rows.filter(Q(project__pk=project))
    found = list((rows.select_related(model.declaration.parent) if model.declaration.parent else rows)[: OPTIONS + 1])
    context = {"type": record_type, "options": found[:OPTIONS], "more": len(found) > OPTIONS}
    return render(request, "records/options.html", context)
