"""Which migrations a database has, and the lock under which that changes."""

from collections.abc import Container, Iterator
from contextlib import closing, contextmanager

from django.apps import apps
from django.core.files import locks
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from editor.common.data_folder import private_file
from galley.errors import Refused

_SETUP_LOCK = int.from_bytes(b"galley")


@contextmanager
def setup_lock() -> Iterator[None]:
    """Hold the lock that lets one process at a time set up the installation. It waits with no timeout."""
    if connection.vendor == "sqlite":
        with private_file("setup.lock").open("wb") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
        return
    # Behind a pooler, only a transaction's lock stays with its client. So it gets a connection of its own.
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN; SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_SETUP_LOCK])
        yield
        cursor.execute("ROLLBACK")


class Schema:
    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self._executor = MigrationExecutor(database)
        loader = self._executor.loader
        self.applied = set(loader.applied_migrations)
        self.pending = [migration for migration, _ in self._executor.migration_plan(loader.graph.leaf_nodes())]

    def refuse_if_newer(self, what: str) -> None:
        on_disk = self._executor.loader.disk_migrations
        known = set(on_disk).union(*(migration.replaces for migration in on_disk.values()))
        if any(app == "editor" for app, _ in self.applied - known):
            raise Refused(f"{what} was written by a newer Galley. Upgrade Galley to open it. Nothing was changed.")

    def migrate(self, only: Container[tuple[str, str]] | None = None) -> None:
        wanted = [each for each in self.pending if only is None or (each.app_label, each.name) in only]
        in_part = {app for app, _ in self.applied} | {each.app_label for each in self.pending if each not in wanted}
        if whole := [each for each in wanted if each.app_label not in in_part]:
            self._create(whole)
        if plan := [(each, False) for each in wanted if each.app_label in in_part]:
            executor = MigrationExecutor(self._executor.connection) if whole else self._executor
            executor.migrate([], plan)

    def _create(self, migrations: list[Migration]) -> None:
        """Make the tables of the apps that are new to this database from their models.

        That takes a fraction of the time that replaying their history does. And a library's data migrations may query
        the default database, whichever one is being migrated.
        """
        recorder = self._executor.recorder
        recorder.ensure_schema()
        new_apps = {each.app_label for each in migrations}
        with self._executor.connection.schema_editor() as editor:
            for model in apps.get_models():
                if model._meta.app_label in new_apps and model._meta.managed and not model._meta.proxy:
                    editor.create_model(model)
            for migration in migrations:
                recorder.record_applied(migration.app_label, migration.name)
