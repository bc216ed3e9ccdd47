from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from editor.common.access import team_view
from editor.common.store import store_of
from editor.common.templates import latest_catalog
from editor.models import Member
from editor.records.queries import templates_using
from galley.serving.declarations import has_short_form
from renderer import FILTERS, KINDS, PROBLEM_CODES, RUN_KINDS, VARIABLES, offered


@team_view()
def reference(request: HttpRequest, member: Member) -> HttpResponse:
    """List every name in the team's catalog, with the kinds of run in which the editor offers it."""
    catalog = store_of(member.team).cached(latest_catalog)
    in_scope = [{suggestion.name for suggestion in offered(run, catalog)} for run in RUN_KINDS]
    built_in = {variable.name: variable for variable in VARIABLES}
    groups: dict[str, list[dict[str, object]]] = {"Built-in variables": [], "Your team's names": [], "Blocks": []}
    for suggestion in offered("system", catalog):
        name = suggestion.name
        group = (
            "Blocks"
            if suggestion.kind == "block"
            else "Built-in variables"
            if name in built_in
            else "Your team's names"
        )
        works_in = [(KINDS[run].label, name in names) for run, names in zip(RUN_KINDS, in_scope, strict=True)]
        groups[group].append({"entry": suggestion, "built_in": built_in.get(name), "works_in": works_in})
    context = {
        "nav": "reference",
        "groups": groups,
        "runs": [KINDS[run] for run in RUN_KINDS],
        "filters": FILTERS.values(),
        "problem_codes": PROBLEM_CODES,
    }
    return render(request, "editing/reference.html", context)


@team_view()
def used_by(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    root, _, rest = name.partition(".")
    short_form = [rest] if root == "contextVariable" and rest and has_short_form(rest) else []
    users = templates_using(member.team, [name, *short_form])
    return render(request, "editing/used_by.html", {"nav": "reference", "name": name, "users": users})
