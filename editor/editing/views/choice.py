"""The pickers above the preview."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.common.refusals import described
from editor.common.replies import first_error, form_status, refusal, sent_name
from editor.common.scenarios import likely_task, opening_scenario
from editor.common.templates import playable_runs, roles_of
from editor.editing.actions.workspace import remember_choice
from editor.editing.forms import WorkForm
from editor.editing.preview_context import PreviewContext
from editor.editing.preview_values import pickers_used
from editor.editing.scenario_edits import ScenarioEdit, marks_of
from editor.editing.views.common import Chosen, Sent, posted_by_editor
from editor.models import Ability, Agent, Level, Member, RememberedChoice, Scenario, Step, Team, Template
from editor.models.field_texts import ChangedMeanwhile, FieldTexts, field_texts, fingerprints
from editor.models.sealing import unseal
from editor.records.actions.changes import save_record
from editor.records.forms.scenarios import PICKED, ChoiceForm
from editor.records.views.reading import find_record
from editor.serving.queries import kept_captures
from galley.text import json_text
from renderer import KINDS


def opening_choice(member: Member, template: Template) -> ChoiceForm:
    remembered = RememberedChoice.objects.filter(member=member, template=template).first()
    if not remembered:
        return _choice_of(member.team, _first_scenario(template))
    choice = _without_missing_records(ChoiceForm(remembered.fields, team=member.team))
    has_moved = choice.instance.task and str(choice.instance.project_id) != remembered.fields.get("project")
    return _caught_up(_settled(choice, "") if has_moved else choice, template)


def _caught_up(choice: ChoiceForm, template: Template) -> ChoiceForm:
    """Take in what others have changed in the picked scenario, wherever the writer has changed nothing."""
    if not choice.is_valid() or not choice.cleaned_data["scenario"]:
        return choice
    edit = _edit_of(choice, playable_runs(template, roles_of(template)))
    if choice.cleaned_data["scenario_seen"] == edit.marks_but_for_clashes():
        return choice
    return _choice_of(choice.team, edit.merged(), edit.marks_but_for_clashes())


def _edit_of(choice: ChoiceForm, runs: Collection[str]) -> ScenarioEdit:
    sent = choice.cleaned_data
    return ScenarioEdit(sent["scenario"], choice.instance, sent.get("scenario_seen"), list(runs))


def _first_scenario(template: Template) -> Scenario:
    """Open a prompt on its own examples, and with no records unless its saved text uses some."""
    blank = Scenario(team=template.team)
    if template.is_prompt and not pickers_used(PreviewContext(template, template.latest_snapshot.source, blank)):
        return blank
    return opening_scenario(template)


def _choice_of(team: Team, scenario: Scenario, seen: FieldTexts | None = None) -> ChoiceForm:
    initial = {"scenario": scenario.pk, "scenario_seen": (seen or marks_of(scenario)) if scenario.pk else None}
    posted = ChoiceForm(team=team, instance=scenario, initial=initial).as_posted()
    return _without_missing_records(ChoiceForm(posted, team=team))


def _without_missing_records(choice: ChoiceForm) -> ChoiceForm:
    if not choice.names_a_missing_record:
        return choice
    kept = {name: text for name, text in choice.as_posted().items() if not choice.has_error(name, "invalid_choice")}
    return _without_missing_records(ChoiceForm(kept, team=choice.team))


def choice_context(choice: ChoiceForm, preview: PreviewContext) -> dict[str, Any]:
    saved = choice.cleaned_data.get("scenario")
    return {
        "choice": choice,
        "preview": preview,
        "runs": [KINDS[run] for run in preview.runs],
        "has_steps": Step.of(choice.team).exists(),
        "has_abilities": Ability.of(choice.team).exists(),
        "scenario": saved,
        "scenario_edited": saved and _edit_of(choice, preview.runs).differences,
    }


@require_POST
@team_view()
def choose(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    """Remember the choice. After a pick, bring the other pickers into line with it."""
    template = find_template(member, name)
    sent = ChoiceForm(request.POST, team=member.team)
    picked = sent_name(request.POST, "picked")
    choice = _for_case(member, sent, picked) if "/" in picked else _settled(sent, picked)
    remember_choice(member, template, choice.as_posted())
    return _pickers(request, template, choice, status=404 if sent.names_a_missing_record else 200)


def _for_case(member: Member, choice: ChoiceForm, case: str) -> ChoiceForm:
    """Return the choice for one of coverage's cases, given as its section, key and kind of run."""
    section, key, run, *_ = f"{case}/".split("/")
    fields = choice.as_posted() | {"captured": "", "run": run}
    if section == "runs":
        return _settled(ChoiceForm(fields, team=choice.team), "run")
    record = find_record(member, section, key)
    return _settled(ChoiceForm(fields | {record.noun(): str(record.pk)}, team=choice.team), record.noun())


def _settled(choice: ChoiceForm, picked: str) -> ChoiceForm:
    choice = _without_missing_records(choice)
    if picked == "scenario" and (saved := choice.cleaned_data["scenario"]):
        return _choice_of(choice.team, saved)
    fields, scenario = choice.as_posted(), choice.instance
    if picked in (*PICKED, "captured"):
        fields["captured"] = ""  # Captured values would override the record that was just picked.
    if picked == "captured":
        fields[ChoiceForm.INPUT_VALUES] = ""
    if picked == "project" and fields["project"] != str(scenario.project_id):
        task = likely_task(int(fields["project"]) if fields["project"] else None)
        fields["task"] = str(task.pk) if task else ""
    else:
        fields["project"] = str(scenario.project_id or "")
    return ChoiceForm(fields, team=choice.team)


def _pickers(
    request: HttpRequest, template: Template, choice: ChoiceForm, status: int = 200, **more: Any
) -> HttpResponse:
    context = choice_context(choice, PreviewContext(template, "", Chosen.of(choice).scenario))
    return render(request, "editing/choice.html", context | {"template": template, **more}, status=status)


@posted_by_editor(WorkForm, Level.EDITOR)
def save_scenario(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    """Save the choice under a name. Under the picked scenario's own name, that one gets the writer's changes."""
    choice = ChoiceForm(request.POST, team=member.team)
    if not choice.is_valid():
        return refusal(first_error(choice), form_status(choice))
    name, picked = sent_name(request.POST, "scenario_name"), choice.cleaned_data["scenario"]
    preview, seen = Chosen.of(choice).preview(template, sent), None
    if picked and picked.name == name:
        edit = _edit_of(choice, preview.runs)
        scenario, seen = edit.merged(), fingerprints(field_texts(picked))
        if edit.clashes:
            choice = _choice_of(member.team, scenario, marks_of(picked))
            return _pickers(request, template, choice, status=409, their_values=edit.their_values())
    elif name and not Scenario.of(member.team).filter(name=name).exists():
        scenario = choice.instance
        scenario.name, scenario.run = name, "" if template.is_prompt else preview.run
    else:
        return refusal("Give the scenario a name that no other has.")
    try:
        save_record(member, scenario, seen=seen)
    except ChangedMeanwhile:
        return refusal("Not saved, since someone has just changed this scenario. Save again.")
    except ValidationError as error:
        return refusal(described(error))
    choice = _choice_of(member.team, scenario)
    remember_choice(member, template, choice.as_posted())
    return _pickers(request, template, choice)


@require_POST
@team_view(Level.ADMIN)
def open_capture(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Open one of a captured render's templates in the editor, with that render's values."""
    content = unseal(get_object_or_404(kept_captures(member.team), pk=pk).content)
    if not content:
        return redirect("capture", member.team.slug, pk)
    template = find_template(member, sent_name(request.POST, "template"))
    agent = Agent.of(member.team).filter(slug=content["agent"]).first()
    choice = {
        "captured": json_text.dump(content["values"]),
        ChoiceForm.INPUT_VALUES: json_text.replacement("", content.get("inputs") or {}),
        "run": content["run"] or "",
        "agent": str(agent.pk if agent else ""),
    }
    remember_choice(member, template, choice)
    return redirect("editor", member.team.slug, template.name)
