"""The parts of a record's page: their order, and the slots of a role."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.links import record_url
from editor.common.lookups import is_number
from editor.common.replies import PAGE_SIZE, refusals_as_messages
from editor.models import Level, Member, Ordered, Role
from editor.records.actions import ordering
from editor.records.foreseeing import why_slot_waits
from editor.records.views.reading import find_record
from galley.records.templates import SLOTS


@require_POST
@team_view(Level.EDITOR)
def move_part(request: HttpRequest, member: Member, section: str, key: str) -> HttpResponse:
    part = find_record(member, section, key)
    if not isinstance(part, Ordered) or not part.parent:
        raise Http404
    with refusals_as_messages(request):
        ordering.move(member, part, up="up" in request.POST)
    pks = list(part.siblings.values_list("pk", flat=True))
    page = pks.index(part.pk) // PAGE_SIZE + 1 if part.pk in pks else 1
    return redirect(f"{record_url(member.team, part.parent)}?page={page}#row-{part.pk}")


@team_view(Level.EDITOR)
def slot_warning(request: HttpRequest, member: Member) -> HttpResponse:
    """Say why a new template could not join a role. It is loaded separately, since it tries the change out."""
    pk, kind = request.GET.get("role", ""), request.GET.get("kind")
    role = Role.of(member.team).filter(pk=pk).first() if is_number(pk) else None
    why = why_slot_waits(member, role, str(kind)) if role and kind in SLOTS else ""
    return render(request, "records/form.html#slot-warning", {"why": why})
