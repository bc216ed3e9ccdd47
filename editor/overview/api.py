"""Reading the activity log."""

from datetime import date
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from editor.common.api import ERRORS, Error, Key, Paging, fetched, member_of, page
from editor.models import Entry, Member
from editor.overview.forms import NOUNS, ActivityFilter
from editor.overview.queries import changes_seen_by
from galley.text.tidying import iso

router = Router(tags=["activity"])
Noun = Literal[*NOUNS]  # type: ignore[valid-type]


class Filters(BaseModel):
    template: Key | None = Field(None, description="A template's name: its saves, changes and releases.")
    person: Key | None = Field(None, description="A username.")
    action: Entry.Verb | None = None
    type: Noun | None = None
    since: date | None = Field(None, description="The first day, in UTC.")
    until: date | None = Field(None, description="The last day, in UTC.")


@router.get("/activity", response={200: dict[str, Any], 304: None, ERRORS: Error})
def list_activity(request: HttpRequest, paging: Query[Paging], filters: Query[Filters]) -> HttpResponse:
    """List the team's activity, the newest first. `q` searches names, notes, reasons and comments."""
    member = member_of(request)
    form = ActivityFilter(filters.model_dump(mode="json") | {"q": paging.q}, member)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    found, where = page(form.entries(), paging)
    return fetched(request, {"items": [_shown(entry, member) for entry in found], **where})


def _shown(entry: Entry, member: Member) -> dict[str, Any]:
    return {
        "id": entry.pk,
        "time": iso(entry.created_at),
        "person": entry.user.username,
        "token": entry.via or None,
        "is_import": entry.is_import,
        "action": entry.verb,
        "type": entry.noun,
        "subject": entry.subject,
        "changes": [{"field": field, "old": old, "new": new} for field, old, new in changes_seen_by(entry, member)],
    }
