"""The statements that saving any record runs, in plain SQL.

Other writers wait while they run, thousands of times in an import, and the ORM takes ten times as long to compose one
as the database takes to run it.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, JSONField, Model

from editor.models.folding import Folded


def insert(row: Model) -> None:
    """Store a new row, and give it its primary key."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insert_statement(type(row))
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute(sql, _values(row, fields, database))
            row.pk = cursor.lastrowid
        else:
            cursor.execute(f"{sql} RETURNING id", _values(row, fields, database))
            (row.pk,) = cursor.fetchone()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def insert_all(rows: Sequence[Model]) -> None:
    """Store new rows of one model, without learning their primary keys."""
    if rows:
        database = connections[DEFAULT_DB_ALIAS]
        sql, fields = _insert_statement(type(rows[0]))
        with database.cursor() as cursor:
            cursor.executemany(sql, list(zip(*(_column(rows, field, database) for field in fields), strict=True)))


def update_all(rows: Sequence[Model]) -> None:
    """Store every column of these rows of one model, which are in the database already."""
    if rows:
        database, table = connections[DEFAULT_DB_ALIAS], rows[0]._meta.db_table
        _, fields = _insert_statement(type(rows[0]))
        columns = ", ".join(f'"{field.column}" = %s' for field in fields)
        values = zip(*(_column(rows, field, database) for field in fields), (row.pk for row in rows), strict=True)
        with database.cursor() as cursor:
            cursor.executemany(f'UPDATE "{table}" SET {columns} WHERE id = %s', list(values))


def pks_among(model: type[Model], team_id: int, name: str, values: Collection[Any]) -> set[int]:
    """Return the primary keys of a team's rows in which this field has one of these values."""
    database, field = connections[DEFAULT_DB_ALIAS], model._meta.get_field(name)
    assert isinstance(field, Field)
    marks = ", ".join(["%s"] * len(values))
    with database.cursor() as cursor:
        cursor.execute(
            f'SELECT id FROM "{model._meta.db_table}" WHERE team_id = %s AND "{field.column}" IN ({marks})',
            [team_id, *(field.get_db_prep_value(value, database) for value in values)],
        )
        return {pk for (pk,) in cursor.fetchall()}


@cache
def _insert_statement(model: type[Model]) -> "tuple[str, list[Field[Any, Any]]]":
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks})', fields


def _column(rows: Sequence[Model], field: "Field[Any, Any]", database: Any) -> Iterable[Any]:
    """Return one field of each row as the database takes it. Most values repeat, so each is prepared only once."""
    if getattr(field, "auto_now", False) or getattr(field, "auto_now_add", False):
        now = field.pre_save(rows[0], True)
        for row in rows:
            setattr(row, field.attname, now)
    prepare = partial(field.get_db_prep_save, connection=database)
    read = partial(field.pre_save, add=True) if isinstance(field, Folded) else attrgetter(field.attname)
    return map(prepare if isinstance(field, JSONField) else cache(prepare), map(read, rows))


def _values(row: Model, fields: "list[Field[Any, Any]]", database: Any) -> list[Any]:
    return [field.get_db_prep_save(field.pre_save(row, True), database) for field in fields]
