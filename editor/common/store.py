"""The database as a `Store`."""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

from django.db import connection
from django.db.models import Q

from editor.models import Label, Team, Template, Version
from editor.models.plain import columns, ready_for_plain, record_models, to_plain_in_use
from editor.models.templates import BLOCK_KINDS
from galley.errors import NotFound
from galley.serving.labels import LATEST, PRODUCTION, Shelves
from galley.serving.prompts import Edition
from galley.serving.store import Fields, Store

IS_BLOCK = Q(template__kind__in=BLOCK_KINDS)
REMEMBERED = 2048
T = TypeVar("T")


def load_shelves(team: Team, which: Q) -> Shelves:
    shelves = Shelves()
    for label in Label.objects.filter(which, team=team).select_related("template", "version"):
        shelves.put(label.name, label.template.name, label.template.edition(label.version))
    return shelves


class TeamStore(Store):
    """A team at one revision, and so free to remember what it has read."""

    def __init__(self, team: Team) -> None:
        self.team, self.revision = team, team.revision
        self._call = lru_cache(REMEMBERED)(lambda read, *arguments: read(team, *arguments))

    def remembered(self, read: Callable[..., T], *arguments: Hashable) -> T:
        """`read(team, *arguments)`, which no caller may change."""
        return cast("T", self._call(read, *arguments))

    def rows(self, section: str, field: str = "", among: tuple[Any, ...] = ()) -> Sequence[Fields]:
        return self.remembered(_rows, section, field, among)

    def shelves(self, label: str, names: Collection[str]) -> Shelves:
        return self.remembered(_shelves, label, frozenset(names))

    def version(self, name: str, number: int) -> Edition:
        versions = Version.objects.filter(template__in=Template.active(self.team).filter(name=name), number=number)
        for version in versions.select_related("template"):
            return version.template.edition(version)
        self.get("templates", name, "name")
        raise NotFound(f"{name} has no version {number}.")


def _rows(team: Team, section: str, field: str, among: tuple[Any, ...]) -> list[Fields]:
    model = record_models()[section]
    rows = model.active(team)
    if field:
        related: Any = columns(model)[field].related_model
        rows = rows.filter(**{f"{field}__{related.key_field}__in" if related else f"{field}__in": among})
    return [to_plain_in_use(row) for row in ready_for_plain(rows)]


def _shelves(team: Team, label: str, names: frozenset[str]) -> Shelves:
    named = _query_shelves(team, label, Q(template__name__in=names))
    if not any(edition.is_block or edition.parsed.blocks for edition in named.editions):
        return named
    # Again, with the blocks, in one query: a release between two queries could give half of each set.
    return _query_shelves(team, label, Q(template__name__in=names) | IS_BLOCK)


def _query_shelves(team: Team, label: str, which: Q) -> Shelves:
    if label != LATEST:
        return load_shelves(team, which & Q(name__in=[label, PRODUCTION]))
    newest = Version.objects.filter(which, pk__in=Template.active(team).values("latest"))
    return Shelves(
        {LATEST: {each.template.name: each.template.edition(each) for each in newest.select_related("template")}}
    )


@lru_cache(maxsize=64)
def _newest_store_of(team_id: int) -> list[TeamStore]:
    return []


def store_of(team: Team) -> TeamStore:
    """A store that is at least as new as `team`, which each request reads afresh."""
    if connection.in_atomic_block:
        # A change is under way, and what this reads may yet change or be rolled back.
        return TeamStore(team)
    kept = _newest_store_of(team.pk)
    for store in kept:
        if store.revision == team.revision:
            return store
    kept[:] = [store := TeamStore(team)]
    return store
