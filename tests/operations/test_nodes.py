from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.operations.people import Browser, save, saving, sql, stored_versions
from tests.server import Server


def test_simultaneous_first_starts_make_one_installation(new_server, on_either, tmp_path):
    nodes = [new_server(tmp_path / "data", **on_either) for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(Server.start, nodes))
    assert sql(nodes[0], "SELECT username FROM editor_user") == [("owner",)]
    assert sql(nodes[0], "SELECT slug FROM editor_team") == [("demo",)]
    assert sql(nodes[0], "SELECT name FROM django_migrations GROUP BY app, name HAVING count(*) > 1") == []


def test_two_nodes_act_as_one_and_either_may_die(new_server, on_postgres, tmp_path):
    (tmp_path / "file").touch()
    one, other = (new_server(tmp_path / "file" / "no-folder", **on_postgres).start() for _ in range(2))
    for text, writer, reader in [("First", one, other), ("Second", other, one), ("Third", one, other)]:
        version = save(writer, text)[1]["version"]
        writer.call("PUT", "templates/developer-cron/labels/production", {"version": version})
        assert reader.call("GET", "templates/developer-cron")[1]["source"] == text
        assert reader.call("POST", "render", {"template": "developer-cron"})[1]["text"] == text

    browser = Browser(other)
    with saving(one, other, at_least=30) as acknowledged:
        other.kill()
        assert save(one)[0] == 201
    assert set(acknowledged) <= stored_versions(one)

    other.start()
    assert other.call("GET", "templates/developer-cron")[0] == 200
    browser.url = one.url
    for (token,) in sql(one, "SELECT id FROM editor_token"):
        assert browser.send(f"/t/demo/tokens/{token}/revoke/", {})[0] == 200
    assert other.call("GET", "templates/developer-cron")[0] == 401


def test_of_simultaneous_drafts_the_last_typed_is_kept(new_server, on_either):
    server = new_server(**on_either).start()
    browser = Browser(server)

    def keep(number):
        draft = {"key": f"tab-{number // 8}", "source": "Typed", "base_version": 1, "typed_at": number % 8}
        return browser.send("/t/demo/templates/developer-chat/draft/", draft)[0]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(keep, range(40))) == {204}
    assert sql(server, "SELECT typed_at FROM editor_draft") == [(7,)] * 5


@pytest.mark.parametrize(
    ("url", "key", "message"),
    [
        ("postgres://galley:hush@127.0.0.1/galley", "", "needs GALLEY_SECRET_KEY"),
        ("mysql://galley:hush@127.0.0.1/galley", "sample", "must be like postgres://"),
        ("galley:hush", "sample", "must be like postgres://"),
        ("postgres://galley:hush@127.0.0.1:{port}/galley", "sample", "Cannot open Galley's data"),
    ],
)
def test_a_database_that_cannot_be_used_is_explained(new_server, url, key, message):
    server = new_server(GALLEY_SECRET_KEY=key)
    server.env["GALLEY_DATABASE_URL"] = url.format(port=server.port)
    said = server.run("login-link").stderr
    assert said.startswith("Error: ")
    assert message in said
    assert "hush" not in said
