"""Texts without case and accents, to search and sort by.

Python folds them as they are stored, since SQLite and PostgreSQL would each do it differently.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet

from galley.text.tidying import fold

MOST_WORDS = 10
_ROWS_AT_ONCE = 200


def folded(path: str) -> str:
    """Return the path of a field's folded twin: routine__folded_name for routine__name."""
    links, separator, name = path.rpartition("__")
    return f"{links}{separator}folded_{name}"


def fold_value(value: str | list[str]) -> str:
    """Fold a text or a list. Each item of a list stands between line ends, so that it can be matched whole."""
    if isinstance(value, str):
        return fold(value)
    return "\n".join(["", *map(fold, value), ""]) if value else ""


def words_of(search: str) -> list[str]:
    return fold(search).replace("\0", "").split()[:MOST_WORDS]


def holding_each_word(search: str, fields: Iterable[str]) -> Q:
    """Return a filter for the rows that hold each word of `search` in one of these fields or another."""
    lookups = [f"{folded(name)}__contains" for name in fields]
    return Q(*(Q(*((lookup, word) for lookup in lookups), _connector=Q.OR) for word in words_of(search)))


class Folded(models.TextField[str, str]):
    """The twin of the field that it is named after. It is set whenever its row is saved or inserted, also in bulk."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Null until a migration has filled it. SQLite can add such a column without copying the table.
        super().__init__(*args, **{"null": True, "editable": False, **kwargs})

    @property
    def original(self) -> str:
        return self.name.removeprefix(folded(""))

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        return fold_value(getattr(model_instance, self.original))


def fill_folded_columns(apps: Any, schema_editor: Any) -> None:
    """Fill the twins that a migration has added. It is for `RunPython`."""
    database = schema_editor.connection
    for model in apps.get_app_config("editor").get_models():
        if twins := [field for field in model._meta.fields if isinstance(field, Folded)]:
            unfilled = Q(*((twin.name, None) for twin in twins), _connector=Q.OR)
            rows = model._base_manager.using(database.alias).filter(unfilled)
            columns = ", ".join(f'"{twin.column}" = %s' for twin in twins)
            for batch in in_batches(rows, *(twin.original for twin in twins)):
                database.cursor().executemany(
                    f'UPDATE "{model._meta.db_table}" SET {columns} WHERE id = %s',
                    [[*map(fold_value, values), pk] for pk, *values in batch],
                )


def in_batches(rows: QuerySet[Any], *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    """Yield each row's primary key and these fields, a few rows at a time, so that they can be written meanwhile."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:_ROWS_AT_ONCE]):
        yield batch
        last = batch[-1][0]
