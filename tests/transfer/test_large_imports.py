"""Imports that would hold others up: they run apart from the worker, and their dry runs on a copy."""

import os
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.models import Role, Template
from editor.transfer.actions import import_package
from editor.transfer.apart import run_apart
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


def test_a_job_that_runs_apart_gives_way_to_the_workers(tmp_path, monkeypatch):
    monkeypatch.setenv("GALLEY_DATA_DIR", str(tmp_path))
    assert run_apart(partial(os.nice, 0)) == min(os.nice(0) + 10, 19)


def templates(*named):
    return [Item({"name": name, "kind": "system", "source": source}, f"{name}.md") for name, source in named]


def test_versions_and_their_entries_are_stored_together(admin):
    package = Package({"templates": templates(*((f"t{number}", "Hello.") for number in range(30)))})
    with CaptureQueriesContext(connection) as queries:
        import_package(admin, package, Options())
    for words in ('INTO "editor_version"', 'INTO "editor_entry"'):
        assert sum(words in query["sql"] for query in queries) == 1
    assert sum(query["sql"].startswith("SAVEPOINT") for query in queries) < 3
    assert [entry.verb for entry in admin.team.activity.filter(subject="t7")] == ["saved", "created"]


def test_a_name_that_comes_twice_gets_two_versions(admin, api):
    package = Package({"templates": templates(("twice", "First."), ("twice", "Second."))})
    import_package(admin, package, Options(publish="production"))
    assert [each.source for each in Template.find(admin.team, "twice").versions.all()] == ["Second.", "First."]
    assert api.render(template="twice")["text"] == "Second."


def test_a_release_is_rendered_with_the_records_that_come_after_it(outsider):
    def package():
        (heavy,) = templates(("heavy", "{% if agent.name %}{{ 'x' * 10**8 }}{% endif %}"))
        heavy.fields["syntax"] = "jinja"
        role, agent = {"slug": "r", "name": "R", "system": "heavy"}, {"slug": "a", "name": "A", "role": "r"}
        return Package({"templates": [heavy], "roles": [Item(role)], "agents": [Item(agent)]})

    with pytest.raises(BadInput, match="sample values fails"):
        import_package(outsider, package(), Options(publish="production"))
    plan = import_package(outsider, package(), Options(publish="production", reason="It is a trial"))
    assert plan.release.reason == "It is a trial"
    logged = [field for entry in outsider.team.activity.all() for field, *_ in entry.changes]
    assert logged.count("reason for failing renders") == 1
