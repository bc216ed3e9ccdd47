"""Trying a long change out without holding up other writers."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connections, transaction

# To SQLite, an empty path is a temporary file that nothing else can open, and that vanishes even after a crash.
_TEMPORARY = "file:"


@contextmanager
def rehearsal() -> Iterator[None]:
    """Throw away whatever this thread writes in the `with` block. On SQLite, it works on a copy of the database."""
    real = connections[DEFAULT_DB_ALIAS]
    if real.vendor != "sqlite" or real.in_atomic_block:
        with undone():
            yield
        return
    with closing(real.copy("rehearsal")) as copy:
        copy.settings_dict["NAME"] = _TEMPORARY
        real.ensure_connection()
        copy.ensure_connection()
        with real.wrap_database_errors:
            real.connection.backup(copy.connection)
        connections[DEFAULT_DB_ALIAS] = copy
        try:
            with undone():
                yield
        finally:
            connections[DEFAULT_DB_ALIAS] = real


@contextmanager
def undone() -> Iterator[None]:
    """Throw away what the `with` block writes, and keep the rest of the transaction."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
