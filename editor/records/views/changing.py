"""Pages that change records, whatever their type."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms.models import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from editor.common.access import team_view
from editor.common.forms import errors_shown_in
from editor.common.links import record_url
from editor.common.lookups import is_number
from editor.common.replies import form_status, from_script, posted, refusal_status, refusals_as_messages
from editor.models import Archivable, Level, Member, Project, Record, Release, Revision, Role, Step, Template
from editor.models.agents import Delegation
from editor.models.relations import consequences_of_deleting
from editor.models.serialization import deserialize_into
from editor.publishing.protection import NeedsReview
from editor.records.actions import changes as actions
from editor.records.actions.reviews import request_removal
from editor.records.foreseeing import refusal_to_remove, why_read_only
from editor.records.forms.base import RecordForm
from editor.records.lists.way_back import WayBack
from editor.records.pages import RecordPages, type_at, type_of
from editor.records.proposed import ProposedChange, open_review_of
from editor.records.views.reading import find_record, named_relatives, type_context

# Stores what a valid form holds.
Save = Callable[[RecordForm], object]


@team_view(Level.EDITOR)
def new_record(request: HttpRequest, member: Member, section: str) -> HttpResponse:
    record_type = type_at(member, section)
    block = Template.find(member.team, request.GET.get("name", "")) if section == "blocks" else None
    if block and not block.latest and request.method == "GET":
        messages.info(request, f"{block} is there already. Templates can use it once it has a saved version.")
        return redirect(record_url(member.team, block))
    relatives = named_relatives(member, record_type, request.GET)
    if "role" in request.GET:
        relatives["role"] = find_record(member, Role.section(), request.GET["role"])
    initial = request.GET.dict() | {name: relative.pk for name, relative in relatives.items()}
    initial |= _proposed_values(request, member, record_type.model(team=member.team))
    return _form_page(
        request, member, record_type, record_type.form(posted(request), team=member.team, initial=initial)
    )


@team_view(Level.EDITOR)
def edit_record(request: HttpRequest, member: Member, section: str, key: str) -> HttpResponse:
    if is_number(pk := request.POST.get("pk", "")):
        # Its key may have changed since the form was opened.
        record = type_at(member, section).model.of(member.team).filter(pk=pk).first()
        if not record:
            return _deleted_meanwhile(request, member, type_at(member, section))
    else:
        record = find_record(member, section, key)
    record_type = type_of(record)
    form = record_type.form(
        posted(request), team=member.team, instance=record, initial=_proposed_values(request, member, record)
    )
    form.notice_changes()
    return _form_page(request, member, record_type, form)


def _proposed_values(request: HttpRequest, member: Member, record: Record) -> dict[str, Any]:
    """Return the values that a form starts with, if its address names the revision of a review to start from."""
    if request.method != "GET" or not is_number(pk := request.GET.get("revises")):
        return {}
    reviews = member.team.releases.filter(section=record.section(), record_pk=record.pk)
    revision = get_object_or_404(Revision, pk=pk, release__in=reviews)
    proposed = record.of(member.team).get(pk=record.pk) if record.pk else record
    with refusals_as_messages(request):
        links = deserialize_into(proposed, fields := ProposedChange.of(revision).new or {})
        return model_to_dict(proposed, [*fields]) | dict(links)
    return {}


def _deleted_meanwhile(request: HttpRequest, member: Member, record_type: RecordPages) -> HttpResponse:
    """Show what was typed in the form for a new record, since the one being edited was deleted."""
    form = record_type.form(request.POST, team=member.team)
    response = _form_page(request, member, record_type, form, f"Someone deleted this {record_type.noun} meanwhile.")
    response.status_code = 404
    return response


def _form_page(
    request: HttpRequest,
    member: Member,
    record_type: RecordPages,
    form: RecordForm,
    why_new: str = "",
    store: Save | None = None,
    **wording: str,
) -> HttpResponse:
    record = form.instance
    member.require(record.declaration.changed_by)
    form.fit_to(member)
    way_back = WayBack.of(request, member.team, record_type.section)
    # A new record that is no part of another is shown, since its own parts are still to be added.
    returns = way_back.is_given and bool(record.pk or record.declaration.parent)
    # Validation writes into the record, so read what it was first.
    context = type_context(request, member, record_type) | {
        "form": form,
        "open_review": record.pk and open_review_of(member.team, record),
        "reach_url": record_url(member.team, record, "record-reach") if record.pk else "",
        "why_read_only": record.pk and why_read_only(member, record),
        "title": f"Edit {record}" if record.pk else f"New {record_type.noun}",
        "back": record_url(member.team, record) if record.pk and not returns else way_back.url,
    }
    context |= wording
    if why_new:
        form.add_error(None, f"{why_new} Save to create it again.")
        context["action"] = reverse("new-record", args=[member.team.slug, record_type.section]) + way_back.query
    if form.is_valid():
        with errors_shown_in(form):
            if store:
                store(form)
            else:
                form.store(member)
            if form.review:
                return _to_review(request, form.review)
            if from_script(request):
                return trigger_client_event(HttpResponse(status=204), "galley:saved")
            messages.success(request, f"Saved {record}. {form.caveat}".strip())
            if returns:
                return redirect(way_back.to_row(record))
            shown = record.parent if isinstance(record, Step | Delegation) and record.parent else record
            return redirect(record_url(member.team, shown) + way_back.query)
    page = "records/form.html#dialog" if from_script(request) else "records/form.html"
    return render(request, page, context, status=form_status(form))


def _to_review(request: HttpRequest, review: Release) -> HttpResponse:
    url = reverse("release", args=[review.team.slug, review.pk])
    return HttpResponseClientRedirect(url) if from_script(request) else redirect(url)


@team_view(Level.EDITOR)
def duplicate_record(request: HttpRequest, member: Member, section: str, key: str) -> HttpResponse:
    original = find_record(member, section, key)
    if isinstance(original, Template):  # A block comes here. The editor's view also copies its text.
        return redirect("duplicate-template", member.team.slug, key)
    return copy_page(
        request, member, original, lambda form: actions.duplicate_record(member, original, form.instance, form.links)
    )


def copy_page(request: HttpRequest, member: Member, original: Record, store: Save) -> HttpResponse:
    """Show a form that is filled from `original`. The copy does not exist until that is saved."""
    copy, key = original.unsaved_copy(), original.declaration.key
    if key == "name":
        setattr(copy, key, original.free_key(f"{original.key[:90]}_copy", "_"))
    for title in {"name", "title"} & original.declaration.fields.keys() - {key}:
        setattr(copy, title, f"{getattr(original, title)[:190]} (copy)")
    for name, field in original.declaration.fields.items():
        if member.level < field.changed_by and original.value_of(name):
            messages.error(request, f"Only an admin can copy {original}, since it has {name}.")
            return redirect(record_url(member.team, original))
    links = {field.name: getattr(original, field.name).all() for field in original._meta.many_to_many}
    form = type_of(original).form(posted(request), team=member.team, instance=copy, initial=links)
    back = record_url(member.team, original)
    return _form_page(request, member, type_of(original), form, store=store, title=f"Copy {original}", back=back)


@team_view(Level.EDITOR)
def remove_record(request: HttpRequest, member: Member, section: str, key: str) -> HttpResponse:
    record = find_record(member, section, key)
    record_type = type_of(record)
    member.require(record.declaration.changed_by)
    refused = refusal_to_remove(member, record) if request.method == "GET" else None
    if request.method == "POST":
        try:
            if "review" in request.POST:
                return _to_review(request, request_removal(member, record, request.POST.get("review_note", "")))
            actions.remove_record(member, record)
        except ValidationError as refusal:
            refused = refusal
        else:
            messages.success(request, f"{'Archived' if record_type.archivable else 'Deleted'} {record}.")
            way_back = WayBack.of(request, member.team, record_type.section)
            parent = None if way_back.is_given else record.parent
            return redirect(record_url(member.team, parent) if parent else way_back.url)
    return _removal_page(request, member, record, "Archive" if record_type.archivable else "Delete", refused)


@team_view(Level.ADMIN)
def destroy_project(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    project = get_object_or_404(Project.of(member.team), slug=key)
    if request.method == "POST":
        with refusals_as_messages(request):
            actions.destroy_project(member, project)
            messages.success(request, f"Deleted {project} for good.")
            return redirect("records", member.team.slug, Project.section())
    return _removal_page(request, member, project, "Delete")


def _removal_page(
    request: HttpRequest, member: Member, record: Record, verb: str, refused: ValidationError | None = None
) -> HttpResponse:
    context = type_context(request, member, type_of(record)) | {
        "record": record,
        "verb": verb,
        "reach_url": record_url(member.team, record, "record-reach"),
        "refused": refused.messages if refused else [],
        "offers_review": isinstance(refused, NeedsReview),
        "consequences": consequences_of_deleting(record),
    }
    status = refusal_status(refused) if refused and request.method == "POST" else 200
    return render(request, "records/remove.html", context, status=status)


@require_POST
@team_view(Level.EDITOR)
def restore_record(request: HttpRequest, member: Member, section: str, key: str) -> HttpResponse:
    record = find_record(member, section, key)
    if not isinstance(record, Archivable):
        raise Http404
    actions.restore_record(member, record)
    messages.success(request, f"Restored {record}.")
    return redirect(record_url(member.team, record))


@require_POST
@team_view(Level.EDITOR)
def tag_warning(request: HttpRequest, member: Member) -> HttpResponse:
    text = "\n".join(request.POST.dict().values())
    return render(request, "records/plain_text_field.html#warning", {"text": text})
