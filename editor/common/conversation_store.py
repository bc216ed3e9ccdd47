"""Where conversations and their fetched values are kept.

SQLite lets one writer at a time into a file, and a render must not wait for an import. So there the rows of these two
tables live in a file of their own. The main database keeps the empty tables, which migrations and backups work on.
"""

import logging
from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from sqlite3 import Connection, connect

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, OperationalError, connection, transaction

from editor.common.write_lock import LOCK_WAIT_SECONDS

_OWN_FILE = "conversations"
_TABLES = ("editor_conversation", "editor_fetchedvalue")

logger = logging.getLogger("django.galley")


@cache
def conversations_alias() -> str:
    """Return the database that has the rows, after moving there any that an upgrade or a restore has brought."""
    if _OWN_FILE not in settings.DATABASES:
        return DEFAULT_DB_ALIAS
    with connection.wrap_database_errors, closing(_with_both(connection.settings_dict["NAME"])) as both:
        for table in _TABLES:
            for (definition,) in both.execute(
                "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND sql > ''", [table]
            ).fetchall():
                both.execute(definition.replace(' "', ' IF NOT EXISTS own."', 1))
            if both.execute(f"SELECT 1 FROM main.{table}").fetchone():
                _copy(both, table, "main", "own")
                both.execute(f"DELETE FROM main.{table}")
    return _OWN_FILE


def copy_conversations_to(database: Path) -> None:
    """Put the rows into the tables of the main database, or of a copy of it. A damaged file stops nothing."""
    if _OWN_FILE not in settings.DATABASES:
        return
    try:
        with connection.wrap_database_errors, closing(_with_both(database)) as both:
            for table in _TABLES:
                if both.execute("SELECT 1 FROM own.sqlite_master WHERE name = ?", [table]).fetchone():
                    _copy(both, table, "own", "main")
    except OperationalError:
        raise
    except DatabaseError as error:
        report(error)


def report(error: DatabaseError) -> None:
    is_damaged = _OWN_FILE in settings.DATABASES and not isinstance(error, OperationalError)
    advice = f" Stop Galley and delete {_own_file()}, which holds nothing else." if is_damaged else ""
    logger.error("Conversations cannot be read or stored: %s.%s", error, advice)


def empty_own_file() -> None:
    """Forget the rows in their own file, since the main database has been replaced or is about to be migrated."""
    if _OWN_FILE in settings.DATABASES:
        name = _own_file()
        for journal in ("-wal", "-shm"):
            Path(f"{name}{journal}").unlink(missing_ok=True)
        name.write_bytes(b"")
        conversations_alias.cache_clear()


def along_with_the_change(change_rows: Callable[[], None]) -> None:
    """Change conversations if the transaction that is open commits. Their own file is no part of it."""
    if _OWN_FILE in settings.DATABASES:
        transaction.on_commit(change_rows)
    else:
        change_rows()


def _own_file() -> Path:
    return Path(settings.DATABASES[_OWN_FILE]["NAME"])


def _with_both(main: Path) -> Connection:
    both = connect(main, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    both.execute("ATTACH ? AS own", [str(_own_file())])
    return both


def _copy(both: Connection, table: str, source: str, target: str) -> None:
    names = (name for _, name, *_ in both.execute(f"PRAGMA {source}.table_info({table})"))
    columns = ", ".join(f'"{name}"' for name in names if name != "id")
    # A render may have stored a row just after its team was deleted.
    rows = f"SELECT {columns} FROM {source}.{table} WHERE team_id IN (SELECT id FROM main.editor_team) ORDER BY id"
    both.execute(f"INSERT OR IGNORE INTO {target}.{table} ({columns}) {rows}")
