from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.common.replies import first_error, refusal
from editor.common.store import store_of
from editor.editing.preview_context import PreviewContext
from editor.models import Level, Member, Scenario, Team, Template
from editor.records.forms.scenarios import ChoiceForm
from galley.records.versions import CONTENT

Sent = dict[str, Any]
EditorView = Callable[[HttpRequest, Member, Template, Sent], HttpResponseBase]
Pickers = tuple[tuple[str, str], ...]
T = TypeVar("T")
_TYPED = (*CONTENT, "caret", "view")
_LONGEST_CACHED = 4000


def posted_by_editor(
    form_class: type[forms.Form], level: Level = Level.VIEWER
) -> Callable[[EditorView], Callable[..., HttpResponseBase]]:
    """Decorate a view that the editor's script posts to. It gets the template and the form's validated fields."""

    def decorate(view: EditorView) -> Callable[..., HttpResponseBase]:
        @require_POST
        @team_view(level)
        def enter(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
            template, form = find_template(member, name), form_class(request.POST)
            return view(request, member, template, form.cleaned_data) if form.is_valid() else refusal(first_error(form))

        return enter

    return decorate


class Chosen(NamedTuple):
    """The pickers' state: an unsaved scenario of the valid fields, and a notice for each invalid one."""

    scenario: Scenario
    notices: list[str]
    bad_fields: list[str]
    names_a_missing_record: bool

    @classmethod
    def of(cls, choice: ChoiceForm) -> "Chosen":
        notices = [f"{field.label}: {error}" for field in choice for error in field.errors] if choice.errors else []
        return cls(choice.instance, notices, list(choice.errors), choice.names_a_missing_record)

    def preview(self, template: Template, work: Sent) -> PreviewContext:
        """Return the preview of what a `WorkForm` holds."""
        return PreviewContext(template, work["source"], self.scenario, work["settings"])


def for_the_pickers(request: HttpRequest, member: Member, read: Callable[..., T], *arguments: Hashable) -> T:
    """Return `read(team, pickers, *arguments)`, cached, since the pickers rarely change between keystrokes."""
    pickers = tuple((name, text) for name, text in request.POST.dict().items() if name not in _TYPED)
    if sum(len(text) for _, text in pickers) > _LONGEST_CACHED:
        return read(member.team, pickers, *arguments)
    return store_of(member.team).cached(read, pickers, *arguments)


def chosen_in(request: HttpRequest, member: Member) -> Chosen:
    return for_the_pickers(request, member, validated)


def validated(team: Team, pickers: Pickers) -> Chosen:
    return Chosen.of(ChoiceForm(dict(pickers), team=team))


def posted_preview(request: HttpRequest, member: Member, template: Template, sent: Sent) -> PreviewContext:
    return chosen_in(request, member).preview(template, sent)
