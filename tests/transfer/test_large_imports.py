"""Imports that would hold others up: they run apart from the worker, and their dry runs on a copy."""

import sqlite3
from contextlib import closing

import pytest

from editor.models import Role
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from editor.transfer.uploads import SMALL_FILES
from galley.errors import BadInput
from galley.folders.package import Item, Package
from tests.server import Server


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(folder):
    with Server(folder) as server:
        assert server.token
        yield server


def prompts(prefix, source="Hello, {{ name }}."):
    return {f"{prefix}{number}.j2": source for number in range(SMALL_FILES + 1)}


def test_a_large_upload_is_imported_or_refused_like_a_small_one(server):
    status, plan = server.call("POST", "import", {"files": prompts("many"), "publish": "production"})
    assert (status, len(plan["new"])) == (200, SMALL_FILES + 1)
    assert server.call("POST", "render", {"template": "many3", "values": {"name": "Al"}})[1]["text"] == "Hello, Al."
    status, reply = server.call("POST", "import", {"files": prompts("bad", "{% if %}"), "publish": "production"})
    assert status == 422
    assert "bad0.j2:1" in reply["detail"]
    assert server.call("GET", "templates/bad0?label=latest")[0] == 404


def test_a_dry_run_needs_no_write_lock(server, folder, tmp_path):
    (tmp_path / "tried.j2").write_text("Hello.")
    with closing(sqlite3.connect(folder / "galley.sqlite3")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        for files in ({"tried0.j2": "Hello."}, prompts("tried")):
            status, plan = server.call("POST", "import", {"files": files, "dry_run": True, "publish": "production"})
            assert (status, len(plan["new"])) == (200, len(files))
        assert "1 new" in server.run("import", str(tmp_path), "--team", "fresh", "--dry-run").stdout
    assert server.call("GET", "templates/tried0?label=latest")[0] == 404
    assert "no team fresh" in server.run("export", str(tmp_path / "out"), "--team", "fresh").stderr


def test_the_role_that_would_break_a_published_template_is_named(admin, api):
    api.publish("standing", "{{ task.title }}", kind="system")
    api.publish("chatting", "Hello.")
    roles = [
        Item({"slug": "fine", "name": "Fine", "chat_task": "chatting"}, "roles.yaml:1"),
        Item({"slug": "unfit", "name": "Unfit", "system": "standing", "chat_task": "chatting"}, "roles.yaml:4"),
    ]
    with pytest.raises(BadInput, match=r"roles\.yaml:4: .*standing v"):
        import_package(admin, Package({"roles": roles}), Options())
    assert not Role.objects.filter(slug="fine").exists()
