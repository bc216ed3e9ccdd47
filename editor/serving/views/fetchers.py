"""Help with field templates: checking one as it is typed, and trying a fetcher."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from editor.common.access import team_view
from editor.common.diff import diff_html
from editor.common.highlighting import token_spans
from editor.common.links import record_url
from editor.common.refusals import described
from editor.common.replies import form_status, posted
from editor.common.store import store_of
from editor.models import ContextVariable, Level, Member
from editor.models.field_texts import ChangedMeanwhile, field_texts, fingerprints
from editor.models.fields import as_validation_error
from editor.models.serialization import deserialize_into
from editor.outbound.fetchers import start_of
from editor.outbound.waiting import Busy
from editor.records.actions.changes import save_record
from editor.serving.forms import TrialForm
from editor.serving.rendering import try_fetcher
from galley.errors import Refused
from galley.records.fields import Text
from galley.serving.field_templates import FieldTemplate, header_fields, map_leaves
from galley.serving.scenarios import sample_values
from galley.text import json_text, schemas
from galley.text.headers import MASK, read_header_lines
from galley.text.tidying import shorten, with_lf
from renderer import KINDS, MAX_SOURCE_LENGTH, RenderContext, Template

_JUST_CHANGED = "Someone has just changed this. Fetch it again."


@require_POST
@team_view(Level.ADMIN)
def check_field(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    """Return highlighting, problems and a preview from the samples, with each secret masked."""
    if kind not in KINDS or not KINDS[kind].is_field:
        raise Http404
    text = with_lf(request.POST.get("text", ""))[:MAX_SOURCE_LENGTH]
    declarations = store_of(member.team).declarations
    catalog, values = declarations.catalog(), sample_values({}, {}, declarations)
    values["headers"] |= {name: MASK for name, header in declarations.headers.items() if header.secret}
    whole = Template(text, kind)
    context: dict[str, Any] = {"spans": json.dumps(token_spans(whole, whole.analyse(catalog)))}
    fields: list[FieldTemplate] = []

    def rendered(field: FieldTemplate) -> str:
        fields.append(field)
        try:
            return field.render(RenderContext(values)).replace(quote(MASK), MASK)
        except Refused:
            return "(no value in the samples)"

    try:
        if kind == "fetcher_url":
            context["preview"] = rendered(FieldTemplate("URL", whole))
        elif kind == "fetcher_body" and text.strip():
            body = map_leaves(
                json_text.parse(text), str, lambda source: rendered(FieldTemplate("Body", Template(source, kind)))
            )
            context["preview"] = json_text.dump(body)
        else:
            named = header_fields(read_header_lines(text), kind, "")
            context["preview"] = "\n".join(f"{name}: {rendered(field)}" for name, field in named.items())
    except ValueError as error:
        context["unreadable"] = str(error)
    context["problems"] = [problem for field in fields for problem in field.template.check(catalog)]
    context["has_tags"] = any(field.template.has_tags for field in fields)
    return render(request, "serving/field_check.html", context)


@team_view(Level.ADMIN)
def fetch_now(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    variable = get_object_or_404(ContextVariable.of(member.team).exclude(url=""), name=key)
    form = TrialForm(posted(request), variable.name, store_of(member.team).declarations)
    context: dict[str, Any] = {"record": variable, "form": form}
    if form.is_valid():
        try:
            attempt = try_fetcher(member, variable.name, form.cleaned_data)
        except (Refused, Busy) as error:
            form.add_error(None, str(error))
        else:
            value = "" if attempt.failure and attempt.value is None else json_text.dump(attempt.value)
            context |= {"attempt": attempt, "value": start_of(value), "sample": "" if attempt.value is None else value}
    return render(request, "serving/fetch_now.html", context, status=form_status(form))


@require_POST
@team_view(Level.ADMIN)
def keep_sample(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    """Keep a fetched value as the sample, and perhaps infer the schema. What that replaces is shown first."""
    variable = get_object_or_404(ContextVariable.of(member.team), name=key)
    marks = fingerprints(field_texts(variable))
    context = {"record": variable, "sample": request.POST.get("sample", ""), "infers": "infer" in request.POST}
    try:
        with as_validation_error():
            sample = json_text.parse(Text().clean(context["sample"]))
        kept = {"sample": sample} | ({"schema": schemas.inferred(sample)} if context["infers"] else {})
        replaced = _replaced(variable, kept)
        seen = [f"{name} {marks[name]}" for name in replaced]
        if not set(seen) <= set(request.POST.getlist("seen")):
            context |= {"replaced": replaced, "seen": seen, "has_changed": "seen" in request.POST}
            return render(request, "serving/keep_sample.html", context)
        save_record(member, variable, deserialize_into(variable, kept), marks)
    except (ChangedMeanwhile, ValidationError) as error:
        context["refusal"] = shorten(described(error), 1500) if isinstance(error, ValidationError) else _JUST_CHANGED
        return render(request, "serving/keep_sample.html", context, status=422)
    messages.success(request, f"Kept it as the sample{', and inferred the schema' if context['infers'] else ''}.")
    return HttpResponseClientRedirect(record_url(member.team, variable))


def _replaced(variable: ContextVariable, kept: Mapping[str, Any]) -> dict[str, str]:
    """Return a diff of each field that is filled now and would change."""
    diffs = {
        name: diff_html(json_text.dump(variable.value_of(name)), json_text.dump(value))
        for name, value in kept.items()
        if getattr(variable, name).strip()
    }
    return {name: diff for name, diff in diffs.items() if diff}
