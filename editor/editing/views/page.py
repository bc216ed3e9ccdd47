from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.editing.actions.versions import duplicate_template
from editor.editing.views.choice import choice_context, opening_choice
from editor.editing.views.common import Chosen
from editor.editing.views.preview import reply_context
from editor.editing.views.saving import saved_state
from editor.models import Level, Member
from editor.records.pages import type_of
from editor.records.views.changing import copy_page
from editor.records.views.reading import type_context
from editor.serving.queries import recent_holes
from galley.records.versions import SETTINGS
from renderer import JINJA_OPTIONS, SYNTAXES


@ensure_csrf_cookie
@team_view()
def editor_page(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    writable = member.can_edit and not template.archived
    own_drafts = template.drafts.filter(member=member) if writable else []
    drafts = [draft.as_sent for draft in own_drafts]
    saved = saved_state(template)
    # A draft from before the latest version is only offered, since it would hide what was saved.
    shown = next((draft for draft in drafts if draft["base_version"] == saved["base_version"]), saved)
    choice = opening_choice(member, template)
    chosen = Chosen.of(choice)
    preview = chosen.preview(
        template, {"source": shown["source"], "settings": {name: shown[name] for name in SETTINGS}}
    )
    context = {
        "template": template,
        "writable": writable,
        "shown": shown,
        "syntaxes": SYNTAXES.items(),
        "jinja_options": JINJA_OPTIONS.items(),
        "holes": recent_holes(member.team, template),
        "state": {
            "storageKey": f"galley:{member.pk}:{template.uuid}",
            "url": reverse("editor", args=[member.team.slug, template.uuid]),
            "revision": member.team.revision,
            "saved": saved,
            "drafts": drafts,
            "now": round(timezone.now().timestamp() * 1000),
            "builtinDefault": template.snapshot(None).content,
        },
    }
    context |= (
        type_context(request, member, type_of(template))
        | choice_context(choice, preview)
        | reply_context(preview, chosen)
    )
    return render(request, "editing/page.html", context)


@team_view(Level.EDITOR)
def duplicate(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    original = find_template(member, name)
    return copy_page(request, member, original, lambda form: duplicate_template(member, original, form.instance))
