"""The reply to each keystroke: highlighting, problems and the preview."""

import json
from bisect import bisect_left
from functools import cache, partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from editor.common.diff import diff_html
from editor.common.highlighting import highlighted_lines
from editor.editing.forms import SourceForm
from editor.editing.markup.preview import Marker, just_empty
from editor.editing.markup.problems import ProblemList
from editor.editing.preview_context import PreviewContext
from editor.editing.views.common import Chosen, Sent, chosen_in, posted_by_editor
from editor.models import Member, Template
from galley.text.tidying import estimate_tokens, shorten
from renderer import KINDS, Analysis, Piece, RenderError, peek

VALUE_LENGTH = 240


@posted_by_editor(SourceForm)
def preview_reply(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    chosen = chosen_in(request, member)
    preview = PreviewContext(template, sent["source"], chosen.scenario)
    context = reply_context(preview, chosen, request.POST.get("view", "")) | {"template": template}
    return render(request, "editing/reply.html", context, status=404 if chosen.names_a_missing_record else 200)


def reply_context(preview: PreviewContext, chosen: Chosen, view: str = "") -> dict[str, Any]:
    analysis = preview.parsed.analyse(preview.catalog)
    marker = Marker(
        block_url=cache(lambda block: reverse("editor", args=[preview.template.team.slug, block])),
        edited_block=preview.template.name if preview.template.is_block else "",
        reason=partial(_why_empty, preview, analysis),
    )
    notices = list(chosen.notices)
    problems = list(analysis.problems)
    try:
        result = _VIEWS.get(view, _preview)(preview, marker)
        problems += preview.trace.problems
    except RenderError as error:
        result = {}
        notices.append(str(error))
    listed, expectations = ProblemList(preview.parsed, problems, preview.store.declarations), preview.expectations()
    return result | {
        "view": view,
        "lines": highlighted_lines(preview.parsed, analysis),
        "problems": listed,
        "notices": notices,
        "expectations": expectations,
        "failing": [each for each in expectations if each.failure],
        "unpublished": preview.unpublished_blocks(),
        "notes": json.dumps(_notes(preview, analysis, listed) | {"tags": list(marker.tags)}, ensure_ascii=False),
    }


def _preview(preview: PreviewContext, marker: Marker) -> dict[str, Any]:
    trace = preview.received()
    return {"rendered": marker.html(trace, edited=trace is preview.trace), **_size(trace.text)}


def _full_prompt(preview: PreviewContext, marker: Marker) -> dict[str, Any]:
    traced = list(preview.full_prompt())
    prompt = [
        {"speaker": speaker, "snapshot": snapshot, "html": marker.html(trace, edited=snapshot is preview.snapshot)}
        for speaker, snapshot, trace in traced
    ]
    is_foreign = preview.roles and preview.role and preview.role[preview.template.kind] != preview.template.name
    return {
        "prompt": prompt,
        "foreign_role": preview.role if is_foreign else None,
        "preview": preview,
        **_size("".join(trace.text for *_, trace in traced)),
    }


def _changes(preview: PreviewContext, marker: Marker) -> dict[str, Any]:
    live, live_text = preview.in_production()
    text = preview.received().text
    return {
        "live": live,
        "source_diff": diff_html(live.source if live else "", preview.source, unfoldable=False),
        "rendered_diff": diff_html(live_text, text, unfoldable=False),
        **_size(text),
    }


_VIEWS = {"full": _full_prompt, "changes": _changes}


def _size(text: str) -> dict[str, int]:
    return {"characters": len(text), "tokens": estimate_tokens(text)}


def _why_empty(preview: PreviewContext, analysis: Analysis, piece: Piece) -> tuple[str, str]:
    """Return the style and the words of a hole's marker, from the first variable in its tag."""
    place = bisect_left(analysis.references, piece.start, key=lambda reference: reference.start)
    status = analysis.references[place].status if place < len(analysis.references) else ""
    if status == "unknown":
        return status, "unknown"
    if status == "out-of-scope":
        is_secret = analysis.references[place].name.startswith("headers.")  # Other headers are in every scope.
        return status, "secret" if is_secret else f"not in {KINDS[preview.run].label.lower()}"
    return just_empty(piece)


def _notes(preview: PreviewContext, analysis: Analysis, listed: ProblemList) -> dict[str, Any]:
    """Return what the page shows on hover."""
    described = {reference.name: reference.description for reference in analysis.references}
    return {
        "references": [(reference.start, reference.end, reference.name) for reference in analysis.references],
        "about": {name: (description, value_now(preview, name)) for name, description in described.items()},
        "problems": [(problem.start, problem.end, problem.severity, problem.message) for problem in listed.problems],
    }


def value_now(preview: PreviewContext, name: str) -> str:
    return shorten(peek(name, preview.template.kind, preview.context), VALUE_LENGTH)
