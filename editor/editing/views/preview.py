"""The reply to each keystroke: highlighting, problems and the preview."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from html import escape
from operator import attrgetter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from editor.common.diff import diff_html
from editor.common.highlighting import token_spans
from editor.editing.forms import WorkForm
from editor.editing.markup.block_problems import block_rows
from editor.editing.markup.captured import empty_in_capture, is_left_out
from editor.editing.markup.changes import settings_diffs
from editor.editing.markup.preview import Marker, just_empty
from editor.editing.markup.problems import ProblemList, SettingRow, setting_rows
from editor.editing.preview_context import PreviewContext
from editor.editing.preview_values import headers_refusal, input_fields, inputs_refusal, pickers_used
from editor.editing.views.common import Chosen, Sent, chosen_in, posted_by_editor
from editor.models import Member, Template
from galley.records.versions import CONTENT
from galley.text.tidying import estimate_tokens, shorten
from renderer import KINDS, Analysis, Piece, RenderError, Trace

VALUE_LENGTH = 240


@posted_by_editor(WorkForm)
def preview_reply(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    chosen = chosen_in(request, member)
    preview = chosen.preview(template, sent)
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
    if refusal := inputs_refusal(preview) or headers_refusal(preview):
        notices.append(f"The API would refuse this call: {refusal}")
    problems, failures = list(analysis.problems), []
    try:
        result = _VIEWS.get(view, _preview)(preview, marker)
        problems += empty_in_capture(preview, preview.trace.problems)
        in_blocks = {name: empty_in_capture(preview, each) for name, each in preview.trace.block_problems.items()}
    except RenderError as error:
        result, in_blocks = {}, {}
        notices.append(str(error))
        failures.append(SettingRow("preview", "warning", f"The render fails. {error}"))
    of_settings, of_blocks = [*failures, *setting_rows(preview, problems)], block_rows(preview, in_blocks)
    listed = ProblemList(preview.parsed, problems, preview.store.declarations, of_settings, of_blocks)
    expectations = preview.expectations()
    notes = _notes(preview, analysis, listed) | {"tags": list(marker.tags), "badFields": chosen.bad_fields}
    return result | {
        "view": view,
        "problems": listed,
        "notices": notices,
        "expectations": expectations,
        "failing": [each for each in expectations if each.failure],
        "unpublished": preview.unpublished_blocks(),
        "notes": _as_element_text(notes),
    }


def _preview(preview: PreviewContext, marker: Marker) -> dict[str, Any]:
    trace = preview.received()
    if preview.template.is_prompt:
        rendered = marker.cards(trace, preview.parsed)
    else:
        rendered = marker.html(trace, edited=trace is preview.trace)
    return {"rendered": rendered, **_size(_sent_text(trace))}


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
    trace = preview.received()
    before = live.content if live else dict.fromkeys(CONTENT, "")
    return {
        "live": live,
        "source_diff": diff_html(before["source"], preview.source, unfoldable=False),
        "settings_diffs": settings_diffs(before, preview.typed_content),
        "rendered_diff": diff_html(live_text, trace.text, unfoldable=False),
        **_size(_sent_text(trace)),
    }


_VIEWS = {"full": _full_prompt, "changes": _changes}


def _sent_text(trace: Trace) -> str:
    """Return the messages' text, without the headings that a trace puts between them."""
    return "".join(each.message.text for each in trace.messages)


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
        place_name = "a prompt" if preview.template.is_prompt else KINDS[preview.run].label.lower()
        return status, "secret" if is_secret else f"not in {place_name}"
    return ("blank", "not captured") if is_left_out(preview, piece.name) else just_empty(piece)


def _notes(preview: PreviewContext, analysis: Analysis, listed: ProblemList) -> dict[str, Any]:
    """Return what the page's script draws: the colours, the tips on hover, the inputs' fields and the pickers."""
    described = {reference.name: reference.description for reference in analysis.references}
    values = dict(zip(described, values_now(preview, described), strict=True))
    return {
        "spans": token_spans(preview.parsed, analysis),
        "references": [
            (name, described[name], values[name], places)
            for name, places in _places_by(attrgetter("name"), analysis.references).items()
        ],
        "problems": [
            (*said, places) for said, places in _places_by(attrgetter("severity", "message"), listed.problems).items()
        ],
        "inputs": input_fields(preview),
        "hiding": [name for name in preview.parsed.inputs.properties if preview.catalog.has(name)],
        "pickers": pickers_used(preview) if preview.template.is_prompt else None,
        "hasMessages": preview.parsed.has_messages,
    }


def _places_by(key: Callable[[Any], Any], found: Iterable[Any]) -> dict[Any, list[tuple[int, int]]]:
    """Group the spans of references or problems, so that what is said of many places is sent once."""
    places = defaultdict(list)
    for each in found:
        places[key(each)].append((each.start, each.end))
    return places


def _as_element_text(notes: dict[str, Any]) -> SafeString:
    """Leave quotes as they are: escaped, they would be a large part of the reply."""
    return mark_safe(escape(json.dumps(notes, ensure_ascii=False, separators=(",", ":")), quote=False))


def values_now(preview: PreviewContext, names: Iterable[str]) -> list[str]:
    return [shorten(value, VALUE_LENGTH) for value in preview.parsed.peek_all(names, preview.context)]
