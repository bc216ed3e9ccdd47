"""A list's columns, and the order that each gives on either database."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, F, Func, IntegerField, QuerySet, TextField, Value, When
from django.db.models.functions import Length, NullIf

from editor.models import Record
from editor.models.base import MODELS
from editor.models.folding import folded
from galley.records.fields import Chars, Choice, Flag, Link, Links, Number, Time


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    # What to sort by. Without any, the column cannot be sorted.
    keys: Sequence[Any] = ()
    # The template of its cells, if they do not show a field.
    cell: str = ""

    def sort(self, rows: QuerySet[Any], *, descending: bool = False) -> QuerySet[Any]:
        """Sort rows by this column, with blank cells last. Equal ones keep the order that they had."""
        keys = (key.desc(nulls_last=True) if descending else key.asc(nulls_last=True) for key in self.keys)
        return rows.order_by(*keys, *(rows.query.order_by or rows.model._meta.ordering))


class _ByCodePoint(Func):
    """A text that is compared as SQLite does it, whatever the locale of a PostgreSQL database."""

    template = "%(expressions)s"
    output_field: Any = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template='(%(expressions)s) COLLATE "C"')


def name_column(model: type[Record], label: str) -> Column:
    return Column("name", label, _keys(model, model.declaration.searched[0]))


def field_column(model: type[Record], name: str) -> Column:
    return Column(name, model.declaration.label_of(name), _keys(model, name))


def _keys(model: type[Record], name: str, via: str = "") -> list[Any]:
    field, path = model.declaration.fields[name], via + name
    if isinstance(field, Link) and not isinstance(field, Links):
        other = MODELS[field.section]
        return _keys(other, other.declaration.searched[0], f"{path}__")
    if isinstance(field, Choice):
        places = (When(**{path: value}, then=place) for place, value in enumerate(field.options))
        return [Case(*places, output_field=IntegerField())]
    if isinstance(field, Flag | Number | Time):
        return [F(path)]
    if name not in model.declaration.folded_fields:
        return []
    text = NullIf(folded(path), Value(""), output_field=TextField())
    if not isinstance(field, Chars):
        return [_ByCodePoint(text)]
    # A number at the end counts by its value, so that CAF-2 comes before CAF-10.
    stem = Func(text, Value("0123456789"), function="RTRIM", output_field=TextField())
    return [_ByCodePoint(stem), Length(text), _ByCodePoint(text)]
