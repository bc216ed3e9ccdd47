"""The database as a `Store`."""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

from django.db.models import Q

from editor.common.actions import is_being_changed
from editor.models import Label, Team, Template, Version
from editor.models.base import MODELS
from editor.models.serialization import serialize_active, with_related
from galley.errors import NotFound
from galley.folders.package import key_field
from galley.records.record_type import Fields
from galley.records.templates import BLOCK_KINDS
from galley.serving.labels import LATEST, PRODUCTION, LabelIndex
from galley.serving.snapshots import TemplateSnapshot
from galley.serving.store import Store

IS_BLOCK = Q(template__kind__in=BLOCK_KINDS)
CACHE_SIZE = 2048
T = TypeVar("T")


def load_label_index(team: Team, which: Q) -> LabelIndex:
    index = LabelIndex()
    for label in Label.objects.filter(which, team=team).select_related("template", "version"):
        index.put(label.name, label.template.name, label.template.snapshot(label.version))
    return index


class TeamStore(Store):
    """A team's records at one revision. Every change makes a new revision, so reads can be cached."""

    def __init__(self, team: Team) -> None:
        self.team, self.revision = team, team.revision
        self._call = lru_cache(CACHE_SIZE)(lambda read, *arguments: read(team, *arguments))

    def cached(self, read: Callable[..., T], *arguments: Hashable) -> T:
        """Return `read(team, *arguments)` from the cache. The result is shared, so do not change it."""
        return cast("T", self._call(read, *arguments))

    def rows(self, section: str, field: str = "", among: tuple[Any, ...] = ()) -> Sequence[Fields]:
        return self.cached(_rows, section, field, among)

    def label_index(self, label: str, names: Collection[str]) -> LabelIndex:
        return self.cached(_label_index, label, frozenset(names))

    def version(self, name: str, number: int) -> TemplateSnapshot:
        versions = Version.objects.filter(template__in=Template.active(self.team).filter(name=name), number=number)
        if version := versions.select_related("template").first():
            return version.template.snapshot(version)
        self.get("templates", name, "name")
        raise NotFound(f"{name} has no version {number}.")


def _rows(team: Team, section: str, field: str, among: tuple[Any, ...]) -> list[Fields]:
    model = MODELS[section]
    rows = model.active(team)
    if field:
        link = model.declaration.links.get(field)
        rows = rows.filter(**{f"{field}__{key_field(link.section)}__in" if link else f"{field}__in": among})
    return [serialize_active(row) for row in with_related(rows)]


def _label_index(team: Team, label: str, names: frozenset[str]) -> LabelIndex:
    named = _query_label_index(team, label, Q(template__name__in=names))
    if not any(snapshot.is_block or snapshot.parsed.blocks for snapshot in named.snapshots):
        return named
    # Read the templates again with the blocks, in one query, so that a release cannot land between the two.
    return _query_label_index(team, label, Q(template__name__in=names) | IS_BLOCK)


def _query_label_index(team: Team, label: str, which: Q) -> LabelIndex:
    if label != LATEST:
        return load_label_index(team, which & Q(name__in=[label, PRODUCTION]))
    newest = Version.objects.filter(which, pk__in=Template.active(team).values("latest"))
    return LabelIndex(
        {LATEST: {each.template.name: each.template.snapshot(each) for each in newest.select_related("template")}}
    )


@lru_cache(maxsize=64)
def _newest_store_of(team_id: int) -> list[TeamStore]:
    return []


def store_of(team: Team) -> TeamStore:
    """Return a store that is at least as new as `team`, which each request reads afresh."""
    if is_being_changed(team):
        # A change is under way, and what this reads may yet change or be rolled back.
        return TeamStore(team)
    kept = _newest_store_of(team.pk)
    for store in kept:
        if store.revision == team.revision:
            return store
    kept[:] = [store := TeamStore(team)]
    return store
