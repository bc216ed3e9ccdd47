"""Import, and the downloads."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.replies import first_error
from editor.models import Level, Member, Role
from editor.models.serialization import serialize, with_related
from editor.records.lists.listing import Listing
from editor.records.pages import TYPES
from editor.transfer.actions import exporting
from editor.transfer.forms import ImportForm
from editor.transfer.prompt_config import write_prompt_config
from editor.transfer.task_csv import write_tasks
from editor.transfer.task_mapping import StoppedImport
from editor.transfer.term_tables import term_groups
from editor.transfer.uploads import checkout_of, import_upload
from editor.transfer.writing import as_zip
from galley.errors import BadInput, NotFound
from galley.serving.labels import LATEST
from galley.text import json_text
from galley.text.tidying import tidy_name


def _download(name: str, content_type: str, data: bytes | str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(data, content_type, headers={"Content-Disposition": disposition})


@team_view()
def transfer(request: HttpRequest, member: Member) -> HttpResponse:
    form = ImportForm(team=member.team)
    form.initial["project"] = request.GET.get("project")
    return render(
        request, "transfer/page.html", {"nav": "settings", "form": form, "labels": [LATEST, *member.team.label_names]}
    )


@require_POST
@team_view(Level.EDITOR)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    """Show an import's plan, or with `apply` run it. The browser sends the file both times, so no node keeps it."""
    form = ImportForm(request.POST, request.FILES, team=member.team)
    context: dict[str, Any] = {}
    try:
        if not form.is_valid():
            raise BadInput(first_error(form))
        run = partial(import_upload, member, form.read_files(), **form.choices)
        plan = run(dry_run="apply" not in request.POST, agreed=request.POST.get("agreed", ""))
        if has_moved := plan.is_outdated:
            plan = run(dry_run=True)
        context = {"plan": plan, "has_moved": has_moved, "term_groups": term_groups(plan.options.mapping.terms)}
    except StoppedImport as stop:
        context = {"error": str(stop), "is_for_words": stop.is_for_words, "term_groups": term_groups(stop.terms)}
    except BadInput as error:
        context["error"] = str(error)
    return render(request, "transfer/plan.html", context, status=422 if "error" in context else 200)


@team_view()
def export_zip(request: HttpRequest, member: Member) -> HttpResponse:
    label = tidy_name(request.GET.get("label", LATEST))
    try:
        with exporting(member, label, checkout_of(member)) as files:
            return _download(f"{member.team.slug}-{label}.zip", "application/zip", as_zip(files))
    except NotFound as error:
        messages.error(request, str(error))
        return redirect("transfer", member.team.slug)


@team_view()
def export_tasks(request: HttpRequest, member: Member) -> HttpResponse:
    listing = Listing(member.team, TYPES["tasks"], request.GET)
    tasks = listing.sorted(listing.matches().order_by("pk"))
    return _download(
        "tasks.csv", "text/csv; charset=utf-8", write_tasks(map(serialize, with_related(tasks).iterator()))
    )


@team_view()
def export_role(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    role = get_object_or_404(Role.of(member.team), slug=key)
    config, galleys_own = write_prompt_config({template.kind: template.latest_snapshot for template in role.templates})
    if "download" in request.GET:
        return _download(f"{role.slug}.json", "application/json", json_text.dump(config))
    return render(request, "transfer/role.html", {"role": role, "galleys_own": galleys_own})
