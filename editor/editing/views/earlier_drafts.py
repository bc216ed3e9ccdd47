"""The drafts that another page discarded or took over."""

import json
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.editing.example import starting_point
from editor.models import EarlierDraft, Level, Member
from editor.models.templates import EARLIER_DRAFTS_LAST


@team_view(Level.EDITOR)
def earlier_drafts(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    saved = starting_point(template, template.latest).content
    at_hand = [saved, *(draft.content for draft in template.drafts.filter(member=member))]
    drafts = (draft for draft in template.earlier_drafts.filter(member=member) if draft.content not in at_hand)
    context = {"rows": [_row(draft, saved["source"]) for draft in drafts], "days": EARLIER_DRAFTS_LAST.days}
    return render(request, "editing/earlier_drafts.html", context)


def _row(draft: EarlierDraft, saved_source: str) -> dict[str, Any]:
    saved_lines = {"", *saved_source.splitlines()}
    return {
        # A page's clock gives this time, so it may be any number.
        "typed_at": datetime.fromtimestamp(min(draft.typed_at / 1000, draft.dropped_at.timestamp()), UTC),
        "new_line": next((line for line in draft.source.splitlines() if line not in saved_lines), ""),
        "json": json.dumps(draft.as_sent, ensure_ascii=False),
    }
