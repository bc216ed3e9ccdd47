from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.lookups import find_template, find_version
from editor.common.replies import page_of, refusals_as_messages
from editor.editing.actions.versions import restore_version
from editor.editing.authorship import MAX_SHOWN_LINES, passages_of
from editor.models import Level, Member, Template, User
from editor.publishing.queries import releases_of
from editor.publishing.statuses import listed
from editor.records.pages import type_of
from galley.records.versions import CONTENT

RELEASES_SHOWN = 10


def _page(request: HttpRequest, name: str, template: Template, **context: object) -> HttpResponse:
    return render(
        request, f"editing/history/{name}.html", {"nav": type_of(template).group, "template": template, **context}
    )


@team_view()
def history(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    versions = template.versions.defer(*CONTENT).select_related("author")
    releases = listed(releases_of(member, template, RELEASES_SHOWN))
    labels = [(label, member.level >= member.team.level_to_remove(label.name)) for label in template.labels.all()]
    page = page_of(request, versions.prefetch_related("labels"))
    return _page(request, "list", template, page=page, labels=labels, releases=releases)


@team_view()
def compare(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    old, new = (find_version(template, request.GET.get(side)) for side in ("from", "to"))
    first, last = sorted((old.number, new.number))
    between = template.versions.filter(number__gt=first, number__lte=last)
    return _page(
        request,
        "compare",
        template,
        old=old,
        new=new,
        first=first,
        last=last,
        page=page_of(request, between.defer(*CONTENT).select_related("author").prefetch_related("labels")),
        authors=User.objects.filter(pk__in=between.values("author")).order_by("username"),
    )


@team_view()
def version(request: HttpRequest, member: Member, name: str, number: int) -> HttpResponse:
    template = find_template(member, name)
    shown = find_version(template, number)
    passages = passages_of(template, shown)
    stopped_at = next((passage.version for passage in passages or () if not passage.is_certain), None)
    context = {"version": shown, "passages": passages, "stopped_at": stopped_at, "most_lines": MAX_SHOWN_LINES}
    return _page(request, "version", template, **context)


@require_POST
@team_view(Level.EDITOR)
def restore(request: HttpRequest, member: Member, name: str, number: int) -> HttpResponse:
    template = find_template(member, name)
    old = find_version(template, number)
    with refusals_as_messages(request):
        made = restore_version(member, template, old)
        messages.success(
            request, f"Restored {old} as {template.latest}." if made else "That is the latest text already."
        )
    return redirect("history", member.team.slug, name)
