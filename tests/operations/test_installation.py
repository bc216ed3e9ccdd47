"""Which installation a command uses, and what happens when its secret key is gone."""

from pathlib import Path

import pytest

from tests.operations.people import Browser, succeeds


@pytest.fixture
def importing(tmp_path):
    (tmp_path / "hello.txt").write_text("Hello")
    return "import", tmp_path / "hello.txt", "--team", "new", "--kind", "system", "--publish"


def test_only_an_import_makes_an_installation_and_not_for_a_client(new_server, importing, tmp_path):
    here = new_server(tmp_path / "data", GALLEY_TOKEN="sample")
    for command in (["login-link"], ["export", tmp_path / "out", "--team", "new"], ["worker"], importing):
        ran = here.run(*command)
        assert ran.returncode == 1
        assert ran.stderr.startswith(f"Error: There is no installation in {tmp_path / 'data'}")
    assert not (tmp_path / "data").exists()

    token = here.env.pop("GALLEY_TOKEN")
    assert here.run(*importing).stderr == f"Making a new installation in {tmp_path / 'data'}\n"
    here.env["GALLEY_TOKEN"] = token
    again = here.run(*importing)
    assert (again.returncode, again.stderr) == (0, f"Using the installation in {tmp_path / 'data'}\n")


def test_a_lost_key_is_replaced_only_if_nothing_is_sealed_under_it(new_server, tmp_path):
    server = new_server().start()
    server.stop()
    key = Path(server.env["GALLEY_DATA_DIR"], "secret-key")
    key.write_text("\n")
    with (tmp_path / "log").open("w") as log:
        server.start(log)
    assert "there is a new one" in (tmp_path / "log").read_text()
    assert Browser(server).send("/t/demo/")[0] == 200
    assert server.call("PATCH", "context-variables/customer", {"credential": "sample-credential"})[0] == 200
    server.stop()
    succeeds(server, "backup", tmp_path / "backup.zip")

    kept = key.read_text()
    for lose in (lambda: key.write_text(""), key.unlink):
        lose()
        ran = server.run("serve", "--no-browser", "--port", str(server.port))
        assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
        assert "the stored credentials cannot be read" in ran.stderr
    assert not key.exists()
    succeeds(server, "restore", tmp_path / "backup.zip", "--force")
    assert key.read_text() == kept


def test_a_start_under_another_key_says_that_credentials_cannot_be_read(new_server, tmp_path):
    with new_server() as server:
        assert server.call("PATCH", "context-variables/customer", {"credential": "sample"})[0] == 200
    server.env["GALLEY_SECRET_KEY"] = "z" * 64
    with (tmp_path / "log").open("w") as log:
        server.start(log).stop()
    assert "under another secret key" in (tmp_path / "log").read_text()
