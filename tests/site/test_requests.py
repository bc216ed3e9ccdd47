"""What a real server does with a HEAD, and with a request that is too large."""

from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.server import Server


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("log") / "log"


@pytest.fixture(scope="module")
def ask(tmp_path_factory, log):
    """Send requests over one connection, so that a body after a HEAD would spoil the next answer."""
    server = Server(tmp_path_factory.mktemp("data"))
    with log.open("w") as file, closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        server.start(file)

        def ask(method, path, body=None, **headers):
            connection.request(method, path, body, {"Authorization": f"Bearer {server.token}", **headers})
            response = connection.getresponse()
            return response.status, response.headers, response.read()

        yield ask
    server.stop()


@pytest.mark.parametrize("path", ["templates/developer-chat", "tasks", "bundle", "tasks/no-such-task"])
def test_head_answers_as_get_does_but_for_the_body(ask, path):
    status, headers, _ = ask("HEAD", f"/api/v1/{path}")
    wanted_status, wanted, body = ask("GET", f"/api/v1/{path}")
    assert (status, headers["ETag"], headers["Content-Length"]) == (wanted_status, wanted["ETag"], str(len(body)))


def test_head_needs_a_token_and_an_address_that_takes_get(ask):
    assert ask("HEAD", "/api/v1/tasks", Authorization="")[0] == 401
    for method, path, allowed in [("HEAD", "render", "POST"), ("POST", "bundle", "GET, HEAD")]:
        status, headers, _ = ask(method, f"/api/v1/{path}")
        assert (status, headers["Allow"]) == (405, allowed)


def test_a_body_that_is_too_large_logs_one_line(ask, log):
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"galley_csrf={'a' * 32}"}
    assert ask("POST", "/sign-in/", b"a" * 17_000_000, **headers)[0] == 413
    assert ask("POST", "/api/v1/render", b" " * 17_000_000)[0] == 413
    assert ["Request body exceeded" in line for line in log.read_text().splitlines()] == [True, True]
