"""The Expect… dialog: an expectation's form, tried against the text as it is typed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from editor.common.access import team_view
from editor.common.forms import errors_shown_in
from editor.common.lookups import find_template
from editor.common.replies import first_error, form_status, posted, refusal
from editor.editing.forms import WorkForm
from editor.editing.preview_context import PreviewContext
from editor.models import Level, Member, Scenario
from editor.records.forms.expectations import ExpectationForm
from editor.records.pages import TYPES
from editor.records.views.reading import named_relatives

_CHANGED = "The preview has changes that this scenario lacks. The expectation is for the scenario as it is saved."


@team_view(Level.EDITOR)
def expect(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    """The address names the scenario, and the template that the selected text is from, if that is another."""
    edited, pages = find_template(member, name), TYPES["expectations"]
    relatives = {"template": edited} | named_relatives(member, pages, request.GET)
    initial = {"text": request.GET.get("text", "")} | {field: record.pk for field, record in relatives.items()}
    form = pages.form(posted(request), team=member.team, initial=initial)
    assert isinstance(form, ExpectationForm)
    form.fit_to(member)
    if "changed" in request.GET:
        form.fields["scenario"].help_text = _CHANGED
    if form.is_valid():
        work = WorkForm(request.POST)
        if not work.is_valid():
            return refusal(first_error(work))
        sent = work.cleaned_data
        form.typed = PreviewContext(edited, sent["source"], Scenario(team=member.team), sent["settings"]).snapshot
        with errors_shown_in(form):
            form.store(member)
            return trigger_client_event(HttpResponse(status=204), "galley:saved")
    query = request.GET.copy()
    query.pop("text", None)
    context = {
        "form": form,
        "title": f"New expectation of {relatives['template']}",
        "action": f"{request.path}?{query.urlencode()}",
    }
    return render(request, "records/form.html#dialog", context, status=form_status(form))
