"""Queries that are composed once and run many times: the ORM takes ten times as long to compose one as to run it.

This uses parts of Django's compiler that are not documented, and so may need work for a new series of Django.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import ManyToManyField, Model, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

M = TypeVar("M", bound=Model)


class _Name(str):
    """A blank's name, among the parameters of a statement."""


def blank(name: str) -> Any:
    """Stand in a filter for a number or a text that each run gives by this name; after `__in`, for a tuple of them."""
    return RawSQL("%s", [_Name(name)])


class PreparedQuery(Generic[M]):
    """A queryset with blanks in its filters. Threads can share it."""

    def __init__(self, rows: QuerySet[M, Any]) -> None:
        self._model = rows.model
        self._prefetches = [
            _Prefetch(rows.model, name)
            for name in rows._prefetch_related_lookups  # type: ignore[attr-defined]
        ]
        self._compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = self._compiler.as_sql()
        self._converters = self._compiler.get_converters([column for column, *_ in self._compiler.select])
        self._related = get_related_populators(self._compiler.klass_info, self._compiler.select, DEFAULT_DB_ALIAS)

    def values(self, **blanks: Any) -> Iterable[Sequence[Any]]:
        """Return the rows of a `values_list()`."""
        marks, parameters = [], list[Any]()
        for parameter in self._parameters:
            value = blanks[parameter] if isinstance(parameter, _Name) else parameter
            several = value if isinstance(value, tuple) else (value,)
            if not several:
                return ()
            marks.append(", ".join(["%s"] * len(several)))
            parameters += several
        with connection.cursor() as cursor:
            cursor.execute(self._sql % tuple(marks), parameters)
            return list(self._compiler.apply_converters(cursor.fetchall(), self._converters))

    def instances(self, **blanks: Any) -> list[M]:
        """Return whole rows as models, with what the queryset selects and prefetches along with them."""
        found, names = [], [field.attname for field in self._model._meta.concrete_fields]
        for row in self.values(**blanks):
            found.append(instance := self._model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)]))
            for related in self._related:
                related.populate(row, instance)
        for prefetch in self._prefetches:
            prefetch.fill(found)
        return found


class _Prefetch:
    """Loads what one many-to-many field links to. The field's `all()` then gives a plain list, in no order."""

    def __init__(self, model: type[Model], name: str) -> None:
        field = model._meta.get_field(name)
        assert isinstance(field, ManyToManyField)
        self._name, self._source, self._target = name, field.m2m_field_name(), field.m2m_reverse_field_name()
        links = getattr(model, name).through.objects.filter(**{f"{self._source}__in": blank("pks")})
        self._links = PreparedQuery(links.select_related(self._target))

    def fill(self, instances: Sequence[Model]) -> None:
        linked: dict[int, list[Model]] = {instance.pk: [] for instance in instances}
        for link in self._links.instances(pks=tuple(linked)):
            linked[getattr(link, f"{self._source}_id")].append(getattr(link, self._target))
        for instance in instances:
            vars(instance).setdefault("_prefetched_objects_cache", {})[self._name] = linked[instance.pk]
