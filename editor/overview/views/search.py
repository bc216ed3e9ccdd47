import re
from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from editor.common.access import team_view
from editor.models import Member, Record, Template
from editor.records.pages import readable_by
from renderer import VARIABLES

PER_TYPE = 6
AROUND = 40


@team_view()
def search(request: HttpRequest, member: Member) -> HttpResponse:
    if "q" not in request.GET:
        return render(request, "overview/search.html")
    query = request.GET["q"].strip()
    found = sorted(_records(member, query), key=lambda match: not match["by_name"]) if query else []
    variables = [variable for variable in VARIABLES if query and query.lower() in variable.name][:PER_TYPE]
    return render(request, "overview/search.html#results", {"query": query, "found": found, "variables": variables})


def _records(member: Member, query: str) -> Iterator[dict[str, Any]]:
    for record_type in readable_by(member).values():
        model = record_type.model
        rows = record_type.rows(member.team)
        named = list(rows.filter(model.matching(query, model.declaration.searched[:1]))[:PER_TYPE])
        if model is Template:
            in_text = rows.filter(model.matching(query)).exclude(pk__in=[row.pk for row in named])
            yield from (_match(row, record_type.noun, _excerpt(row, query)) for row in in_text[:PER_TYPE])
        yield from (_match(row, record_type.noun) | {"by_name": True} for row in named)


def _match(record: Record, noun: str, excerpt: tuple[str, ...] = ()) -> dict[str, Any]:
    return {"record": record, "noun": noun, "excerpt": excerpt, "by_name": False}


def _excerpt(template: Template, query: str) -> tuple[str, ...]:
    """Return the text before, in and after the first match."""
    source = template.latest_snapshot.source
    for words in (query, *query.split()):
        if match := re.search(re.escape(words), source, re.IGNORECASE):
            start, end = match.span()
            return source[max(start - AROUND, 0) : start], match[0], source[end : end + AROUND]
    return ()
