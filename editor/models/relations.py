"""What deleting a record would do to the others, read from the models' own relations."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import models
from django.db.models import QuerySet

from editor.models.base import Record

SHOWN = 5


@dataclass(frozen=True)
class Group:
    """Records of one type: how many, and the first few."""

    count: int
    first: list[Record]

    @property
    def noun(self) -> str:
        return self.first[0].noun() if self.count == 1 else self.first[0].plural()

    @property
    def more(self) -> int:
        return self.count - len(self.first)

    def __str__(self) -> str:
        return f"{self.noun} {', '.join(map(str, self.first))}" + (f" and {self.more} more" if self.more else "")


@dataclass
class Consequences:
    in_the_way: list[Group] = field(default_factory=list)
    deleted: list[Group] = field(default_factory=list)
    detached: list[Group] = field(default_factory=list)


def consequences_of_deleting(record: Record) -> Consequences:
    return consequences_of_deleting_all(record.of(record.team).filter(pk=record.pk))


def consequences_of_deleting_all(records: QuerySet[Any]) -> Consequences:
    found = Consequences()
    detached: dict[type[Record], QuerySet[Record]] = {}
    for rule, rows in _dependants(records):
        if rule is models.CASCADE:
            found.deleted += _grouped(rows)
        elif rule is models.RESTRICT:
            found.in_the_way += _grouped(rows)
        else:
            detached[rows.model] = detached.get(rows.model, rows.none()) | rows
    found.detached = [group for rows in detached.values() for group in _grouped(rows.distinct())]
    return found


def _dependants(rows: QuerySet[Record]) -> Iterator[tuple[object, QuerySet[Record]]]:
    for relation in rows.model._meta.related_objects:
        model = relation.related_model
        if isinstance(model, type) and issubclass(model, Record):
            related = model._default_manager.filter(**{f"{relation.field.name}__in": rows})
            yield relation.on_delete, related
            if relation.on_delete is models.CASCADE:
                yield from _dependants(related)


def _grouped(rows: QuerySet[Record]) -> list[Group]:
    first = list(rows[:SHOWN])
    return [Group(rows.count(), first)] if first else []
