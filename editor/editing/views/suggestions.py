"""What can be typed here: completion, and the variables panel."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from editor.editing.forms import CompletionForm, WorkForm
from editor.editing.views.common import Pickers, Sent, for_the_pickers, posted_by_editor, posted_preview, validated
from editor.editing.views.preview import VALUE_LENGTH, values_now
from editor.models import Member, Team, Template
from galley.text.tidying import shorten
from renderer import JINJA, Suggestion, offered
from renderer.syntax.tokens import join_jinja_path, join_path, split_path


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
    typed = posted_preview(request, member, template, sent).snapshot
    return HttpResponse(for_the_pickers(request, member, _panel, template, typed.syntax, typed.inputs))


def _names(team: Team, pickers: Pickers, template: Template, syntax: str) -> list[Suggestion]:
    """Return the variables on offer with their values. It is slow, since it renders each of the team's blocks."""
    work = {"source": template.latest_snapshot.source, "settings": {"syntax": syntax, "inputs": ""}}
    preview = validated(team, pickers).preview(template, work)
    # Jinja has its own way to write some names, such as headers["x-user"].
    join = join_jinja_path if syntax == JINJA else join_path
    names = offered(template.kind, preview.catalog)
    values = values_now(preview, (join(split_path(each.name)) for each in names))
    return [each._replace(value=value) for each, value in zip(names, values, strict=True)]


def _panel(team: Team, pickers: Pickers, template: Template, syntax: str, inputs: str) -> str:
    """List what completion offers in an empty tag: the inputs, and then the variables that they do not hide."""
    work = {"source": template.latest_snapshot.source, "settings": {"syntax": syntax, "inputs": inputs}}
    preview, names = validated(team, pickers).preview(template, work), _names(team, pickers, template, syntax)
    found = preview.parsed.with_source("{{").complete(2, preview.catalog, preview.context, names)
    return render_to_string("editing/variables.html", {"entries": found.suggestions if found else []})


def _brief(suggestion: Suggestion) -> Suggestion:
    return suggestion._replace(value=shorten(suggestion.value, VALUE_LENGTH))
