"""Copying every row from one database to another of either kind."""

from django.core.management.color import no_style
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from editor.site.database.schema import Schema

_ROWS_AT_ONCE = 500


def copy_database(source: BaseDatabaseWrapper, empty: BaseDatabaseWrapper) -> None:
    """Copy every row into an empty database, after applying the same migrations that the source has."""
    applied = Schema(source).applied
    Schema(empty).migrate(only=applied)
    loader = MigrationLoader(source)
    state = loader.project_state([key for key in applied if key in loader.graph.nodes])
    models = state.apps.get_models(include_auto_created=True)
    # The caller reads the source in one transaction, where a cursor is safe and keeps a large table out of memory.
    source.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = False
    with transaction.atomic(empty.alias):
        if empty.vendor == "postgresql":
            # Migrations that ran in the same transaction have made some constraints immediate.
            empty.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
        # A migration may have made rows of its own.
        empty.ops.execute_sql_flush(empty.ops.sql_flush(no_style(), [model._meta.db_table for model in models]))
        for model in models:
            _copy_rows(model, source, empty)
            if model._meta.auto_field and (last := _last_id(source, model._meta.db_table)):
                _set_last_id(empty, model._meta.db_table, last)


def _copy_rows(model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Copy a table with raw SQL, since `bulk_create` would stamp the rows with the present time."""
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    columns, marks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    rows = model._base_manager.using(source.alias).order_by("pk").values_list(*(field.attname for field in fields))
    prepared = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in rows.iterator(_ROWS_AT_ONCE)
    )
    with target.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})", prepared)  # type: ignore[arg-type]


def _last_id(database: BaseDatabaseWrapper, table: str) -> int | None:
    """Return the last id that a table gave out, so that the copy never reuses a deleted row's id."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))", [table])
        last: int | None = cursor.fetchone()[0]
    return last


def _set_last_id(database: BaseDatabaseWrapper, table: str, last: int) -> None:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
