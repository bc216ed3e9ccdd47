"""What can be typed here: completion, and the variables panel."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from editor.editing.forms import CompletionForm, WorkForm
from editor.editing.preview_context import PreviewContext
from editor.editing.views.common import Pickers, Sent, for_the_pickers, posted_by_editor, posted_preview, validated
from editor.editing.views.preview import VALUE_LENGTH, value_now
from editor.models import Member, Team, Template
from galley.text.tidying import shorten
from renderer import Suggestion, offered


@posted_by_editor(CompletionForm)
def completions(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    preview = posted_preview(request, member, template, sent)
    names = for_the_pickers(request, member, _names, template, preview.snapshot.syntax)
    found = preview.parsed.complete(min(sent["caret"], len(preview.source)), preview.catalog, preview.context, names)
    if not found:
        return JsonResponse({"suggestions": []})
    suggestions = [_brief(each)._asdict() for each in found.suggestions]
    return JsonResponse({"start": found.start, "closer": found.closer, "suggestions": suggestions})


@posted_by_editor(WorkForm)
def variables(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    """List the text's own inputs, and then the variables that they do not hide."""
    preview = posted_preview(request, member, template, sent)
    inputs = [
        Suggestion(name, "variable", schema.get("description") or "An input.", value_now(preview, name))
        for name, schema in preview.parsed.inputs.properties.items()
    ]
    hidden = tuple(preview.parsed.inputs.properties)
    others = for_the_pickers(request, member, _entries, template, preview.snapshot.syntax, hidden)
    return HttpResponse(_listed(inputs) + others)


def _names(team: Team, pickers: Pickers, template: Template, syntax: str) -> list[Suggestion]:
    """Return the variables on offer with their values. It is slow, since it renders each of the team's blocks."""
    source, scenario = template.latest_snapshot.source, validated(team, pickers).scenario
    preview = PreviewContext(template, source, scenario, {"syntax": syntax, "inputs": ""})
    return [each._replace(value=value_now(preview, each.name)) for each in offered(template.kind, preview.catalog)]


def _entries(team: Team, pickers: Pickers, template: Template, syntax: str, hidden: tuple[str, ...]) -> str:
    names = _names(team, pickers, template, syntax)
    return _listed([each for each in names if each.name.partition(".")[0] not in hidden])


def _listed(entries: list[Suggestion]) -> str:
    return render_to_string("editing/variables.html", {"entries": entries})


def _brief(suggestion: Suggestion) -> Suggestion:
    return suggestion._replace(value=shorten(suggestion.value, VALUE_LENGTH))
