"""The Coverage and Run tabs. Both stream their progress, as a line of JSON for each event."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.common.replies import first_error, refusal
from editor.editing import sending
from editor.editing.coverage import CoverageRun
from editor.editing.forms import ModelRunForm, WorkForm
from editor.editing.markup.chart import histogram
from editor.editing.views.common import Sent, chosen_in, posted_by_editor, posted_preview
from editor.models import Endpoint, Level, Member, Template
from editor.outbound.chat import stream_chat
from galley.errors import NotFound, Refused
from galley.proving.coverage import Listing
from galley.text import json_text
from renderer import RenderError


def _streamed(events: Generator[dict[str, Any]]) -> StreamingHttpResponse:
    def lines() -> Iterator[str]:
        with closing(events):
            for event in events:
                yield json.dumps(event) + "\n"

    # The header asks nginx not to hold the lines back.
    return StreamingHttpResponse(lines(), content_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


class CoverageForm(WorkForm):
    """With `what` and `section`, it asks for a page of the cases behind that count, and not for the summary."""

    what = forms.CharField(required=False, strip=False)
    section = forms.CharField(required=False)
    start = forms.IntegerField(required=False, min_value=0)


@posted_by_editor(CoverageForm)
def coverage(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponseBase:
    # Each page renders the cases again, so that nothing is kept between requests, however many there are.
    listing = Listing(sent["what"], sent["section"], sent["start"] or 0) if sent["section"] else None
    coverage_run = CoverageRun(posted_preview(request, member, template, sent), listing)

    def events() -> Generator[dict[str, Any]]:
        yield from ({"done": done, "total": coverage_run.total} for done in coverage_run.run())
        found = coverage_run.coverage
        context = {
            "template": template,
            "coverage": found,
            "totals": found.totals.items(),
            "holes": found.worst_first(found.holes),
            "other_holes": coverage_run.other_holes,
            "is_captured": bool(coverage_run.preview.captured),
            "listing": listing,
            "failures": found.worst_first(found.failures),
            "chart": histogram(found.bars, found.budget),
        }
        page = "editing/coverage.html#listing" if listing else "editing/coverage.html"
        yield {"html": render_to_string(page, context, request)}

    return _streamed(events())


@require_POST
@team_view()
def run_panel(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    agent = chosen_in(request, member).scenario.agent
    wanted = (json_text.load(template.latest_snapshot.config) or {}).get("model") or (agent and agent.model)
    return render(
        request, "editing/run.html", {"template": template, "endpoints": Endpoint.of(member.team), "wanted": wanted}
    )


@require_POST
@team_view(Level.EDITOR)
def run(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    template = find_template(member, name)
    form = ModelRunForm(request.POST, team=member.team)
    if not form.is_valid():
        return refusal(first_error(form))
    sent = form.cleaned_data
    preview = posted_preview(request, member, template, sent)
    try:
        messages, config = sending.from_production(preview) if sent["production"] else sending.as_typed(preview)
    except (NotFound, Refused, RenderError) as error:
        return refusal(str(error))
    endpoint, model = sent["model"]
    return _streamed(stream_chat(endpoint, model, messages, config))
