"""The other records that a record's page lists, in the order in which a prompt has them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest

from editor.common.replies import page_of
from editor.models import Agent, Document, Member, Ordered, Record
from editor.models.agents import Delegation
from editor.models.base import Named
from editor.records.pages import readable_by
from galley.serving.values import place_in_prompt

LISTED = 10
N = TypeVar("N", bound=Named)


class Delegate(NamedTuple):
    agent: Agent
    handed: Delegation | None
    # False for a former delegate whose headers are still stored.
    is_linked: bool


def in_prompt_order(records: Iterable[N]) -> list[N]:
    return sorted(records, key=lambda record: place_in_prompt(record.name, record.slug))


def delegates_of(agent: Agent) -> list[Delegate]:
    handed = {each.delegate: each for each in agent.delegations.select_related("delegate")}
    linked = set(agent.delegates.all())
    listed = [*in_prompt_order(linked), *in_prompt_order(handed.keys() - linked)]
    return [Delegate(each, handed.get(each), each in linked) for each in listed]


def related_lists(request: HttpRequest, member: Member, record: Record) -> Iterator[dict[str, Any]]:
    for name in record.declaration.lists:
        related = getattr(record, name)
        if not (related_type := readable_by(member).get(related.model.section())):
            continue
        rows = related_type.with_columns(related.all())
        # Any part may have to be moved, so all that have an order are there, page by page.
        page = page_of(request, rows) if issubclass(related.model, Ordered) else None
        yield {
            "type": related_type,
            "rows": _first(rows) if page is None else page,
            "page": page,
            "count": related.count(),
            "back": record._meta.get_field(name).remote_field.name,  # type: ignore[union-attr]
            "may_edit": member.level >= related_type.model.declaration.changed_by
            and not getattr(record, "archived", False),
        }


def _first(rows: QuerySet[Any]) -> list[Any]:
    if rows.model is not Document:
        return list(rows[:LISTED])
    # Only names are sorted, since a document can be long.
    first = in_prompt_order(rows.select_related(None).only("name", "slug", "project"))[:LISTED]
    return in_prompt_order(rows.filter(pk__in=[each.pk for each in first]))
