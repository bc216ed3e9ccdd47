import re
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from editor.common.access import team_view
from editor.models import Member, Record, Team, Template
from editor.records.pages import RecordPages, readable_by
from renderer import BLOCKS_ROOT, FETCHED_ROOT, HEADERS_ROOT, VARIABLES

PER_TYPE = 6
AROUND = 40
# What a template writes before the name of a record of each of these types.
_ROOTS = {"blocks": BLOCKS_ROOT, "headers": HEADERS_ROOT, "context-variables": FETCHED_ROOT}


class Match(NamedTuple):
    record: Record
    noun: str
    # For a match in a template's text.
    excerpt: tuple[str, ...] | None = None


@team_view()
def search(request: HttpRequest, member: Member) -> HttpResponse:
    query, slug = request.GET.get("q", "").strip(), member.team.slug
    found, more = [], []
    for record_type in readable_by(member).values() if query else ():
        name = query.removeprefix(f"{_ROOTS[record_type.section]}.") if record_type.section in _ROOTS else query
        matches = _matches(member.team, record_type, name, query)
        found += matches[:PER_TYPE]
        if matches[PER_TYPE:]:
            more.append(
                (record_type.plural, f"{reverse('records', args=[slug, record_type.section])}?{urlencode({'q': name})}")
            )
    variables = [variable for variable in VARIABLES if query and query.lower() in variable.name]
    if variables[PER_TYPE:]:
        more.append(("variables", reverse("reference", args=[slug])))
    found.sort(key=lambda match: match.excerpt is not None)
    context = {"query": query, "found": found, "variables": variables[:PER_TYPE], "more": more}
    return render(request, "overview/search.html", context)


def _matches(team: Team, record_type: RecordPages, name: str, query: str) -> list[Match]:
    """Return the matches by name, then those in a text. There are more than PER_TYPE if not all can be shown."""
    model, rows = record_type.model, record_type.rows(team)
    named = list(rows.filter(model.matching(name, model.declaration.searched[:1]))[: PER_TYPE + 1])
    matches = [Match(row, record_type.noun) for row in named]
    if model is Template:
        in_text = rows.filter(model.matching(query)).exclude(pk__in=[row.pk for row in named])
        matches += (Match(row, record_type.noun, _excerpt(row, query)) for row in in_text[: PER_TYPE + 1 - len(named)])
    return matches


def _excerpt(template: Template, query: str) -> tuple[str, ...]:
    """Return the text before, in and after the first match."""
    source = template.latest_snapshot.source
    for words in (query, *query.split()):
        if match := re.search(re.escape(words), source, re.IGNORECASE):
            start, end = match.span()
            return source[max(start - AROUND, 0) : start], match[0], source[end : end + AROUND]
    return ()
