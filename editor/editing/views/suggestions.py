"""What can be typed here: completion, and the variables panel."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.editing.forms import CompletionForm
from editor.editing.preview_context import PreviewContext
from editor.editing.views.common import Pickers, Sent, for_the_pickers, posted_by_editor, posted_preview, validated
from editor.editing.views.preview import VALUE_LENGTH
from editor.models import Member, Team, Template
from galley.text.tidying import shorten
from renderer import Suggestion, complete, offered


@posted_by_editor(CompletionForm)
def completions(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    source = sent["source"]
    preview, names = (
        posted_preview(request, member, template, source),
        for_the_pickers(request, member, _names, template),
    )
    found = complete(source, min(sent["caret"], len(source)), template.kind, preview.catalog, preview.context, names)
    if not found:
        return JsonResponse({"suggestions": []})
    suggestions = [_brief(each)._asdict() for each in found.suggestions]
    return JsonResponse({"start": found.start, "closer": found.closer, "suggestions": suggestions})


@require_POST
@team_view()
def variables(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    return HttpResponse(for_the_pickers(request, member, _panel, find_template(member, name)))


def _names(team: Team, pickers: Pickers, template: Template) -> list[Suggestion]:
    """Return the names on offer with their values. It is slow, since it renders each of the team's blocks."""
    preview = PreviewContext(template, template.latest_snapshot.source, validated(team, pickers).scenario)
    return list(map(_brief, offered(template.kind, preview.catalog, preview.context)))


def _panel(team: Team, pickers: Pickers, template: Template) -> str:
    return render_to_string("editing/variables.html", {"entries": _names(team, pickers, template)})


def _brief(suggestion: Suggestion) -> Suggestion:
    return suggestion._replace(value=shorten(suggestion.value, VALUE_LENGTH))
