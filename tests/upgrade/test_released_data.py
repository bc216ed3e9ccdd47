"""Today's code opens what release 0.1 wrote. It is reached only as users reach it, so modules are free to move."""

import errno
import gzip
import json
import shutil
import time
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace
from urllib.request import Request, urlopen

import psycopg
import pytest

from galley import FolderClient, LocalClient
from tests.installations import new_database
from tests.operations.people import succeeds
from tests.pages import soup
from tests.server import Server
from tests.upgrade import asking
from tests.upgrade.asking import GALLEY_PORT, SHOP_PORT, TEAM, call, get
from tests.upstream import Upstream

RELEASE = Path(__file__).parent / "release-0.1"
EXPECTED = json.loads((RELEASE / "expected.json").read_bytes())
RENDERS, TOKENS = EXPECTED["renders"], EXPECTED["tokens"]
CHAT = {"agent": "helpdesk", "kind": "chat_task"}


def pinned_part(found, pinned):
    """Without the keys that a later release has added."""
    if isinstance(found, dict) and isinstance(pinned, dict):
        return {key: pinned_part(found[key], pinned[key]) for key in pinned if key in found}
    if isinstance(found, list) and isinstance(pinned, list):
        return [*map(pinned_part, found, pinned), *found[len(pinned) :]]
    return found


def assert_same(found, pinned):
    assert pinned_part(found, pinned) == pinned


def assert_renders(render, cases, *, ignoring=None):
    for case in cases:
        assert_same(render(case["request"]), {key: value for key, value in case["reply"].items() if key != ignoring})


def listening_on(port):
    """The port is fixed, so wait while another run of these tests has it."""
    for _ in range(300):
        try:
            return Upstream(port)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            time.sleep(0.1)
    return pytest.fail(f"This test needs port {port}, which is in use.")


def signed_in(server, name):
    return asking.signed_in(server, name, EXPECTED["passwords"][name])


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", params=["sqlite-in-place", "postgres-in-place", "sqlite-restored", "postgres-restored"])
def upgraded(request, tmp_path_factory):
    """A running server on the released data. `at_first` is what it answered before any test changed it."""
    folder, key = tmp_path_factory.mktemp("upgraded"), RELEASE / "data/secret-key"
    with ExitStack() as stack:
        settings = {"GALLEY_OUTBOUND_ALLOW": f"127.0.0.1:{SHOP_PORT}"}
        if request.param.startswith("postgres"):
            settings |= stack.enter_context(new_database(request.getfixturevalue("postgres")))
            settings["GALLEY_SECRET_KEY"] = key.read_text()
        server = Server(folder, "--workers", "1", **settings)
        if request.param == "sqlite-in-place":
            shutil.copy(key, folder)
            (folder / "galley.sqlite3").write_bytes(gzip.decompress((RELEASE / "data/galley.sqlite3.gz").read_bytes()))
        elif request.param == "postgres-in-place":
            with psycopg.connect(settings["GALLEY_DATABASE_URL"]) as database:
                database.execute(gzip.decompress((RELEASE / "postgres.sql.gz").read_bytes()))
        else:
            succeeds(server, "restore", RELEASE / "backup.zip")
        server.token = TOKENS["admin"]
        stack.enter_context(server)
        server.at_first = SimpleNamespace(
            records=asking.records(server),
            templates=asking.templates(server),
            history=asking.history(server),
            renders={name: [asking.render(server, each["request"]) for each in RENDERS[name]] for name in RENDERS},
        )
        yield server


@pytest.mark.parametrize("what", ["records", "templates", "history"])
def test_nothing_is_lost_or_changed(upgraded, what):
    assert_same(getattr(upgraded.at_first, what), EXPECTED[what])


def test_what_was_stored_is_found_by_a_search(upgraded):
    for search in ("tasks?q=SL%C3%93W", "templates?q=TEAMMATE+asks", "activity?q=FIRST+version"):
        assert get(upgraded, search)["count"], search


def test_every_render_is_the_same(upgraded):
    for name, cases in RENDERS.items():
        assert_same(upgraded.at_first.renders[name], [each["reply"] for each in cases])


def test_passwords_and_sessions_still_sign_in(upgraded):
    for name in EXPECTED["passwords"]:
        assert soup(signed_in(upgraded, name).page("/account/")).select_one("main [name=username]")["value"] == name
    account = f"{upgraded.url}/account/"
    with urlopen(Request(account, headers={"Cookie": f"galley_session={EXPECTED['session']}"})) as response:
        assert response.url == account


def test_tokens_keep_their_powers(upgraded):
    resolving = CHAT | {"credentials": True, "headers": {"x-shop-token": "sample-token"}}
    status, reply = call(upgraded, TOKENS["admin"], "POST", "render", resolving)
    assert (status, reply["credentials"]["mcp_servers"]) == (200, {"orders": {"Authorization": "Bearer sample-token"}})
    assert call(upgraded, TOKENS["viewer"], "POST", "render", CHAT)[0] == 200
    assert call(upgraded, TOKENS["viewer"], "POST", "render", resolving)[0] == 403
    assert call(upgraded, TOKENS["viewer"], "POST", "skills", {"name": "Sample"})[0] == 403


def test_the_waiting_review_can_be_approved(upgraded):
    review, publisher = EXPECTED["review"], signed_in(upgraded, "sample-publisher")
    template, page = f"templates/{review['template']}", f"{TEAM}releases/{review['id']}/"
    assert upgraded.call("PUT", f"{template}/labels/production", {"version": review["version"]})[0] == 403
    assert review["comment"] in publisher.read(page)
    publisher.page(f"{page}approve/", {"seen": soup(publisher.page(page)).select_one("[name=seen]")["value"]})
    assert get(upgraded, f"{template}?label=production")["version"] == review["version"]


def test_the_credential_is_sent(upgraded):
    with listening_on(SHOP_PORT) as shop:
        asking.render(upgraded, CHAT | {"headers": {"x-customer-id": "c-8"}})
    assert [(each.path, each.headers["Authorization"]) for each in shop.requests] == [
        ("/customers/c-8", "sample-credential")
    ]


def test_a_conversation_keeps_its_root_its_headers_and_what_was_fetched(upgraded):
    with listening_on(SHOP_PORT) as shop:
        assert_renders(lambda body: asking.render(upgraded, body), [EXPECTED["conversation"]])
    assert shop.requests == []


def test_the_capture_and_the_history_open(upgraded):
    owner, capture = signed_in(upgraded, "owner"), EXPECTED["capture"]
    assert capture["text"] in owner.read(f"{TEAM}captures/{capture['id']}/", ".code")
    assert "reviewer-system" in owner.read(f"{TEAM}activity/")
    releases = owner.read(f"{TEAM}releases/")
    assert all(title in releases for _, _, title, *_ in EXPECTED["history"]["releases"])


def test_old_folders_do_not_undo_newer_work(upgraded):
    before = asking.records(upgraded), asking.templates(upgraded)
    # Without the base of its import, the edit in this one would be a clash.
    plan = signed_in(upgraded, "owner").upload(RELEASE / "edited.zip")
    assert "since the export" in plan
    assert "in the file too" not in plan
    # Without the base of its export, this one would win.
    assert "skipped" in succeeds(upgraded, "import", RELEASE / "export", "--team", "demo")
    assert (asking.records(upgraded), asking.templates(upgraded)) == before


def test_an_imported_version_is_told_from_a_draft_with_the_same_note(upgraded, tmp_path):
    succeeds(upgraded, "export", tmp_path, "--team", "demo")
    plan = succeeds(upgraded, "import", tmp_path, "--team", "demo", "--publish", "staging", "--dry-run")
    assert ("Not published: developer-chat" in plan, "Not published: developer-cron" in plan) == (True, False)


@pytest.mark.parametrize("folder", ["export", "export-production"])
def test_a_folder_passes_the_check(new_server, folder):
    succeeds(new_server(), "check", RELEASE / folder)


def test_folders_import_into_new_teams_and_export_as_they_were(new_server, on_either, tmp_path):
    server = new_server(**on_either)
    succeeds(server, "import", RELEASE / "export-production", "--team", "demo", "--publish")
    succeeds(server, "export", tmp_path / "export-production", "--team", "demo", "--label", "production")
    succeeds(server, "import", RELEASE / "export", "--team", "other")
    succeeds(server, "export", tmp_path / "export", "--team", "other")
    for folder in ("export", "export-production"):
        assert files(tmp_path / folder) == files(RELEASE / folder)
    with server:
        cases = RENDERS["portable"] + RENDERS["stored"]
        assert_renders(lambda body: asking.render(server, body), cases, ignoring="versions")


def assert_client_renders(client, **options):
    def render(body):
        result = client.render(**body) if "template" in body else client.prompt(**body)
        return vars(result) | {"warnings": [each._asdict() for each in result.warnings]}

    assert_renders(render, RENDERS["portable"], **options)


def test_the_folder_renders_the_same_in_the_client():
    assert_client_renders(FolderClient(RELEASE / "export-production"), ignoring="versions")


def test_the_cached_bundle_renders_the_same_while_galley_is_down(tmp_path):
    cache = shutil.copytree(RELEASE / "client-cache", tmp_path / "cache")
    with listening_on(GALLEY_PORT) as galley:
        galley.answer = lambda request: (503, {})
        assert_client_renders(LocalClient(galley.url, TOKENS["viewer"], cache_dir=cache))


def test_the_released_migration_is_untouched():
    migration = Path(__file__).parents[2] / "editor/migrations/0001_initial.py"
    assert (
        sha256(migration.read_bytes()).hexdigest() == "6365fff564c839927ddcb59887bdfe06ba2fa21c29ec3e19efe72a3c8a1e0801"
    )
