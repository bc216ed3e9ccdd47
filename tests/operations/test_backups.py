import re
import sqlite3
import stat
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from tests.operations.people import Browser, save, saving, sql, sqlite_file, stored_versions, succeeds
from tests.server import Server
from tests.upstream import Upstream

FROM_THE_FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('editor', '9999_later', '2100-01-01')"


def fails(server, *arguments):
    ran = server.run(*arguments)
    assert (ran.returncode, re.sub("^Using .*\n", "", ran.stderr)[:7]) == (1, "Error: "), ran.stderr
    return ran.stderr


def contents(server):
    """Every row, and the last id of every table."""
    tables = sql(server, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'django_migrations'")
    rows = {}
    for (table,) in tables:
        # Migrations leave the columns in another order than a new database has.
        columns = sorted(f'"{name}"' for (name,) in sql(server, f"SELECT name FROM pragma_table_info('{table}')"))
        rows[table] = set(sql(server, f"SELECT {', '.join(columns)} FROM {table}"))
    rows["sqlite_sequence"] = {row for row in rows["sqlite_sequence"] if row[1] and row[0] != "django_migrations"}
    return rows


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A stopped installation with a stored credential, a deleted last row, and a backup."""
    folder = tmp_path_factory.mktemp("original")
    with Upstream() as shop:
        with Server(folder / "data", "--workers", "1", GALLEY_OUTBOUND_ALLOW=shop.address) as server:
            fetcher = {"url": shop.url, "request_headers": {}, "credential": "sample-credential"}
            assert server.call("PATCH", "context-variables/customer", fetcher)[0] == 200
            assert (
                server.call("DELETE", "skills/" + server.call("POST", "skills", {"name": "Gone"})[1]["slug"])[0] < 300
            )
            Browser(server)
        server.shop, server.backup = shop, folder / "backup.zip"
        succeeds(server, "export", folder / "export", "--team", "demo")
        succeeds(server, "backup", server.backup)
        yield server


def assert_works_like(original, server):
    server.env["GALLEY_OUTBOUND_ALLOW"], server.token = original.shop.address, original.token
    original.shop.requests.clear()
    with server:
        headers = {"X-Customer-Id": "c-7", "X-Shop-Token": "sample"}
        server.call("POST", "render", {"agent": "helpdesk", "kind": "chat_task", "headers": headers})
        assert original.shop.requests[0].headers["Authorization"] == "sample-credential"
        assert save(server)[0] == 201


def test_a_restored_installation_is_the_same_and_private(original, new_server, tmp_path):
    (folder := tmp_path / "made-by-hand").mkdir(mode=0o755)
    server = new_server(folder)
    assert "secret key is now the one in the data folder" in succeeds(server, "restore", original.backup)
    assert contents(server) == contents(original)
    assert_works_like(original, server)
    assert mode(folder) == 0o700
    assert {mode(path) for path in [original.backup, *folder.iterdir()]} == {0o600}


def test_an_installation_moves_to_postgres_and_back(original, new_server, on_postgres, tmp_path):
    node = new_server(**on_postgres)
    assert f"unzip -p {original.backup} secret-key" in succeeds(node, "restore", original.backup)
    node.env["GALLEY_SECRET_KEY"] = zipfile.Path(original.backup, "secret-key").read_text()
    succeeds(node, "backup", tmp_path / "from-postgres.zip")
    back = new_server()
    succeeds(back, "restore", tmp_path / "from-postgres.zip")
    assert contents(back) == contents(original)
    assert_works_like(original, node)


def test_a_command_that_found_no_data_is_not_in_the_way_of_a_restore(original, new_server, tmp_path):
    fresh = new_server()
    fails(fresh, "export", tmp_path / "out", "--team", "demo")
    succeeds(fresh, "restore", original.backup)
    assert stored_versions(fresh) == stored_versions(original)


def test_a_backup_among_writers_is_whole_and_replaces_data_only_when_told(new_server, on_either, tmp_path):
    server, file = new_server(**on_either).start(), tmp_path / "backup.zip"
    with saving(server) as acknowledged:
        before = set(acknowledged)
        succeeds(server, "backup", file)
    save(server, "Too late")
    assert "Galley is running" in fails(server, "restore", file, "--force")
    server.stop()
    everything = stored_versions(server)
    assert "--force" in fails(server, "backup", file)
    assert "--force" in fails(server, "restore", file)
    assert stored_versions(server) == everything

    sql(server, FROM_THE_FUTURE)
    assert "newer Galley" in fails(server, "login-link")
    succeeds(server, "restore", file, "--force")
    assert before <= stored_versions(server) < everything
    assert save(server.start())[0] == 201


def repacked(backup, folder, change):
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(folder / "unpacked")
    change(folder / "unpacked" / "galley.sqlite3")
    with zipfile.ZipFile(folder / "repacked.zip", "w") as archive:
        for path in (folder / "unpacked").iterdir():
            archive.write(path, path.name)
    return (folder / "repacked.zip").read_bytes()


def make_newer(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(FROM_THE_FUTURE)


def blotted(data):
    middle = len(data) // 2
    return data[:middle] + b"\xff" * 9000 + data[middle + 9000 :]


def test_a_damaged_or_newer_backup_changes_nothing(original, tmp_path):
    whole, before = original.backup.read_bytes(), contents(original)
    for data, why in [
        (whole[:-100], "damaged"),
        (blotted(whole), "damaged"),
        (repacked(original.backup, tmp_path, lambda path: path.write_bytes(blotted(path.read_bytes()))), "damaged"),
        (repacked(original.backup, tmp_path, lambda path: path.write_bytes(b"")), "not a Galley backup"),
        (repacked(original.backup, tmp_path, make_newer), "newer Galley"),
    ]:
        (tmp_path / "bad.zip").write_bytes(data)
        assert why in fails(original, "restore", tmp_path / "bad.zip", "--force")
    assert contents(original) == before


def test_there_is_no_backup_of_nothing(new_server, tmp_path):
    assert "There is no installation" in fails(new_server(), "backup", tmp_path / "backup.zip")


def test_an_upgrade_takes_a_backup_that_the_upgraded_galley_restores(original, new_server, on_either):
    older = new_server()
    succeeds(older, "restore", original.backup)
    manage = Path(__file__).parents[2] / "manage.py"
    subprocess.run([sys.executable, manage, "migrate", "sessions", "zero"], env=older.env, check=True)
    assert "A backup of it is in" in older.run("login-link").stderr
    assert "A backup of it" not in older.run("login-link").stderr
    (backup,) = sqlite_file(older).parent.glob("before-upgrade-*.zip")

    server = new_server(**on_either)
    succeeds(server, "restore", backup)
    assert sql(server, "SELECT * FROM django_session") == []
    assert stored_versions(server) == stored_versions(original)


def test_a_new_database_has_the_tables_that_its_migrations_would_make(new_server, db):
    server = new_server().start()
    with closing(sqlite3.connect(sqlite_file(server))) as made:
        tables = [name for (name,) in made.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        columns = {name: {row[1] for row in made.execute(f"PRAGMA table_info({name})")} for name in tables}
        applied = set(made.execute("SELECT app, name FROM django_migrations"))
    del columns["sqlite_sequence"]
    with connection.cursor() as cursor:
        describe = connection.introspection.get_table_description
        migrated = connection.introspection.table_names()
        assert columns == {name: {column.name for column in describe(cursor, name)} for name in migrated}
    assert applied == set(MigrationRecorder(connection).applied_migrations())
