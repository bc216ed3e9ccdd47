"""Adds to the counts in a table. The ORM cannot add while it inserts, and would take three statements for each."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Model

# SQLite takes 32,766 parameters in a statement.
_ROWS_AT_ONCE = 2000


def add_counts(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Add each row's `count` to the stored one that its model's unique constraint finds, and replace its other columns.

    A row has a `team_id`, and names its `template`. It is dropped if that is gone.
    """
    if not rows:
        return
    table, columns = model._meta.db_table, list(rows[0])
    own = [column for column in columns if column not in ("template", "team_id")]
    stored = [*own, "team_id"] if hasattr(model, "team") else own
    unique = [name for name in model._meta.constraints[0].fields if name != "template"]  # type: ignore[attr-defined]
    replaced = "".join(f", {column} = excluded.{column}" for column in own if column not in (*unique, "count"))
    adapted = cache(connection.ops.adapt_datetimefield_value)  # The holes of one render share their time.
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        values = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(batch))
        # In one order on every node, so that two never wait for each other's rows.
        statement = f"""
            WITH new ({", ".join(columns)}) AS (VALUES {values})
            INSERT INTO {table} (template_id, {", ".join(stored)})
            SELECT template.id, {", ".join(f"new.{column}" for column in stored)} FROM new, editor_template template
            WHERE template.team_id = new.team_id AND template.name = new.template
            ORDER BY template.id, {", ".join(f"new.{column}" for column in unique)}
            ON CONFLICT (template_id, {", ".join(unique)})
            DO UPDATE SET count = {table}.count + excluded.count{replaced}
        """
        given = (row[column] for row in batch for column in columns)
        with connection.cursor() as cursor:
            cursor.execute(statement, [adapted(each) if isinstance(each, datetime) else each for each in given])
