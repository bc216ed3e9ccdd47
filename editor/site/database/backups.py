"""A backup is a zip of the secret key and a SQLite database, whichever database it was taken from.

It carries its own list of migrations, so a later Galley reads it by migrating it like any other database. For that, a
data migration must query through `schema_editor.connection.alias`.
"""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite

from editor.common.conversation_store import copy_conversations_to, empty_own_file
from editor.common.data_folder import whole_file
from editor.site.database import config
from editor.site.database.copying import copy_database
from editor.site.database.schema import Schema, setup_lock
from galley.errors import Refused

_DATABASE, _KEY = "galley.sqlite3", "secret-key"
_TABLE_PREFIXES = ("editor_", "auth_", "axes_", "django_")


def back_up(path: Path) -> None:
    schema = Schema(connection)
    # Work beside the backup, where there is room: the temporary folder is often in memory.
    with _scratch_database(path.parent) as scratch:
        snapshot = scratch.settings_dict["NAME"]
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(snapshot)])
            copy_conversations_to(snapshot)
        else:
            schema.refuse_if_newer("This database")
            with transaction.atomic():
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                copy_database(connection, scratch)
            scratch.close()
        with whole_file(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_KEY, settings.SECRET_KEY)
            archive.write(snapshot, _DATABASE)


def restore(path: Path, *, overwrite: bool) -> str:
    """Replace the database with a backup, wholly or not at all. Return the backup's secret key."""
    with _scratch_database() as scratch:
        key = _unpack(path, scratch)
        with setup_lock():
            tables = connection.introspection.table_names()
            # Any command makes the tables, but there is no data until there is an owner.
            people = get_user_model()
            is_unused = not tables or (people._meta.db_table in tables and not people.objects.exists())
            if not is_unused and not overwrite:
                raise Refused("There is data here already. To replace it, stop Galley and restore with --force.")
            if connection.vendor == "sqlite":
                with connection.wrap_database_errors:
                    scratch.connection.backup(connection.connection)
                empty_own_file()
            else:
                with transaction.atomic(), connection.cursor() as cursor:
                    for table in tables:
                        if table.startswith(_TABLE_PREFIXES):
                            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
                    copy_database(scratch, connection)
    return key


def _unpack(path: Path, scratch: BaseDatabaseWrapper) -> str:
    """Make the scratch database a checked, migrated copy of the backup's. Return the backup's key."""
    damaged = Refused(f"{path} is damaged, or is not a Galley backup. Nothing was changed.")
    try:
        with zipfile.ZipFile(path) as archive:
            key = archive.read(_KEY).decode()
            with archive.open(_DATABASE) as packed, Path(scratch.settings_dict["NAME"]).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        with scratch.wrap_database_errors:
            is_sound = scratch.cursor().execute("PRAGMA integrity_check").fetchone() == ("ok",)
        schema = Schema(scratch)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, DatabaseError):
        raise damaged from None
    if not (key and is_sound and any(app == "editor" for app, _ in schema.applied)):
        raise damaged
    schema.refuse_if_newer(str(path))
    schema.migrate()
    return key


@contextmanager
def _scratch_database(within: Path | None = None) -> Iterator[BaseDatabaseWrapper]:
    with tempfile.TemporaryDirectory(prefix=".galley-", dir=within) as folder:
        described = config.sqlite(Path(folder) / _DATABASE) | {"OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
        completed = connections.configure_settings({DEFAULT_DB_ALIAS: described})[DEFAULT_DB_ALIAS]
        with closing(SQLite(completed, "scratch")) as scratch:
            connections[scratch.alias] = scratch
            try:
                yield scratch
            finally:
                del connections[scratch.alias]
