"""The database as a `Store`."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

from django.db import connection
from django.db.models import Q
from django.utils.functional import cached_property

from editor.common.actions import is_being_changed
from editor.common.prepared import PreparedQuery, blank
from editor.common.revisions import Revisions, read_once
from editor.models import Label, Record, Team, Template, Version
from editor.models.base import MODELS, column_name
from editor.models.serialization import serialize_active, with_related
from galley.errors import NotFound
from galley.folders.package import key_field
from galley.records.projects import TASK
from galley.records.record_type import Fields
from galley.records.templates import BLOCK_KINDS
from galley.records.versions import CONTENT
from galley.serving.declarations import Declarations
from galley.serving.labels import DEFAULT_BLOCKS, LATEST, PRODUCTION, LabelIndex
from galley.serving.snapshots import TemplateSnapshot
from galley.serving.store import Store, read_declarations

IS_BLOCK = Q(template__kind__in=BLOCK_KINDS)
T = TypeVar("T")

# The columns of a version that make a snapshot, by the snapshot's names for them.
_SNAPSHOT = {
    **{name: f"template__{name}" for name in ("name", "kind", "description")},
    **{name: name for name in CONTENT},
    "version": "number",
}


def load_label_index(team: Team, which: Q) -> LabelIndex:
    index = LabelIndex()
    columns = (each if each.startswith("template__") else f"version__{each}" for each in _SNAPSHOT.values())
    for label, *values in Label.objects.filter(which, team=team).values_list("name", *columns):
        snapshot = TemplateSnapshot(**dict(zip(_SNAPSHOT, values, strict=True)))
        index.put(label, snapshot.name, snapshot)
    return index


def load_served(team: Team, label: str) -> LabelIndex:
    """Return every template at this label and at production."""
    if label != LATEST:
        return load_label_index(team, Q(name__in=[label, PRODUCTION]))
    templates = Template.active(team).filter(latest__isnull=False).select_related("latest")
    return LabelIndex({LATEST: {each.name: each.latest_snapshot for each in templates}})


@contextmanager
def one_moment() -> Iterator[None]:
    """Let every query in the `with` block see the same state of the database, without holding up a writer."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


class TeamStore(Store):
    """A team's records. It shares what it reads with no other store, so it can follow a change that is under way."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self._read: dict[Hashable, Any] = {}

    def cached(self, read: Callable[..., T], *arguments: Hashable) -> T:
        """Return `read(team, *arguments)` from the cache. The result is shared: do not change it, or query by it."""
        if (read, arguments) not in self._read:
            self._read[read, arguments] = self._fetch(read, arguments)
        return cast("T", self._read[read, arguments])

    def _fetch(self, read: Callable[..., T], arguments: tuple[Hashable, ...]) -> T:
        return read(self.team, *arguments)

    @cached_property
    def declarations(self) -> Declarations:
        return self.cached(_declarations)

    def rows(self, section: str, field: str = "", among: tuple[Any, ...] = ()) -> Sequence[Fields]:
        return self.cached(_rows, section, field, among)

    def label_index(self, label: str, names: Collection[str]) -> LabelIndex:
        # One query says which versions are served, and versions never change, so a release is seen whole or not at all.
        index, served = LabelIndex(), self.cached(_versions_served, label)
        pending = list(dict.fromkeys(names))
        for name in pending:
            found = {held_at: self._snapshot(name, pks[name]) for held_at, pks in served.items() if name in pks}
            for held_at, snapshot in found.items():
                index.put(held_at, name, snapshot)
            if used := found.get(label) or found.get(PRODUCTION) or DEFAULT_BLOCKS.get(name):
                pending += used.parsed.blocks.difference(pending)
        return index

    def _snapshot(self, name: str, pk: int) -> TemplateSnapshot:
        # A snapshot holds on to its parsed text, which has a cache of its own, so only its fields are kept here.
        fields: dict[str, Any] = {**self.cached(_snapshot_fields, pk), "name": name}
        return TemplateSnapshot(**fields)

    def version(self, name: str, number: int) -> TemplateSnapshot:
        versions = Version.objects.filter(template__in=Template.active(self.team).filter(name=name), number=number)
        if version := versions.select_related("template").first():
            return version.template.snapshot(version)
        self.get("templates", name, "name")
        raise NotFound(f"{name} has no version {number}.")


class _SharedStore(TeamStore):
    """A team's records, at least as new as its row. What it reads is shared with the process's other requests."""

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._revisions = Revisions(team.revision, team.task_revision)

    def _fetch(self, read: Callable[..., T], arguments: tuple[Hashable, ...]) -> T:
        return read_once((self.team.pk, read, arguments), self._revisions, lambda: read(self.team, *arguments))


def _rows(team: Team, section: str, field: str, among: tuple[Any, ...]) -> list[Fields]:
    query = _rows_query(section, field)
    if section != TASK.section:
        return [serialize_active(row) for row in query.instances(team=team.pk, among=among)]
    # Tasks come by the thousand and change all the time, and a model for each is slow to make.
    return [
        {name: declared.load(value) for (name, declared), value in zip(TASK.fields.items(), values, strict=True)}
        for values in query.values(team=team.pk, among=among)
    ]


@cache
def _rows_query(section: str, field: str) -> PreparedQuery[Record]:
    model = MODELS[section]
    rows = model.active(blank("team"))
    if field:
        link = model.declaration.links.get(field)
        rows = rows.filter(**{f"{field}__{key_field(link.section)}__in" if link else f"{field}__in": blank("among")})
    if section != TASK.section:
        return PreparedQuery(with_related(rows))
    return PreparedQuery(
        rows.values_list(*("project__slug" if each == "project" else column_name(each) for each in TASK.fields))
    )


def _declarations(team: Team) -> Declarations:
    return read_declarations(TeamStore(team))


def _versions_served(team: Team, label: str) -> dict[str, dict[str, int]]:
    """Return the primary key of each template's version, at this label and at production."""
    if label == LATEST:
        saved = Template.active(team).filter(latest__isnull=False).order_by()
        return {LATEST: dict(saved.values_list("name", "latest"))}
    served: dict[str, dict[str, int]] = {}
    labels = Label.objects.filter(team=team, name__in=[label, PRODUCTION]).order_by()
    for held_at, name, version in labels.values_list("name", "template__name", "version"):
        served.setdefault(held_at, {})[name] = version
    return served


def _snapshot_fields(team: Team, pk: int) -> dict[str, Any]:
    for values in _snapshot_query().values(pk=pk):
        return dict(zip(_SNAPSHOT, values, strict=True))
    raise NotFound("This team has just been deleted.")


@cache
def _snapshot_query() -> PreparedQuery[Version]:
    return PreparedQuery(Version.objects.filter(pk=blank("pk")).order_by().values_list(*_SNAPSHOT.values()))


def store_of(team: Team) -> TeamStore:
    """Return a store that is at least as new as `team`, which each request reads afresh."""
    # While a change is under way, what is read may yet change or be rolled back.
    return TeamStore(team) if is_being_changed(team) else _SharedStore(team)
