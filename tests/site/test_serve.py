import stat
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener

import pytest
from django.templatetags.static import static

from tests.server import Server


def new_browser():
    return build_opener(HTTPCookieProcessor())


def test_the_first_start_sets_everything_up_and_prints_a_one_time_link(tmp_path):
    with Server(tmp_path / "data") as server:
        browser = new_browser()
        assert browser.open(f"{server.url}/healthz").status == 200
        assert "/sign-in/?next=" in browser.open(f"{server.url}/t/demo/").url
        landing = browser.open(server.link)
        assert landing.url == f"{server.url}/t/demo/"
        assert landing.headers["Content-Security-Policy"].startswith("default-src 'self';")
        assert "immutable" in browser.open(server.url + static("editing/main.js")).headers["Cache-Control"]
        with pytest.raises(HTTPError, match="410"):
            new_browser().open(server.link)
        with pytest.raises(HTTPError, match="403"):
            browser.open(f"{server.url}/t/demo/skills/commit-messages/remove/", data=b"no=token")
        with pytest.raises(HTTPError, match="400"):
            browser.open(Request(server.url, headers={"Host": "elsewhere.example"}))

        assert new_browser().open(server.run("login-link", "OWNER").stdout.strip()).url == f"{server.url}/t/demo/"
        assert server.run("login-link", "nobody").stderr.splitlines() == [
            f"Using the installation in {tmp_path / 'data'}",
            "Error: There is no user nobody.",
        ]
        second = server.run("serve", "--port", str(server.port), "--no-browser")
        assert (second.returncode, second.stderr) == (
            1,
            f"Error: Port {server.port} is in use. Choose another with --port.\n",
        )

    assert stat.S_IMODE((tmp_path / "data").stat().st_mode) == 0o700
    with server:
        assert server.link, "the owner still has no password"
        assert browser.open(server.url).url == f"{server.url}/t/demo/", "the secret key is the same"


def test_without_the_demo_the_owner_is_asked_for_a_team(tmp_path):
    with Server(tmp_path, "--no-demo") as server:
        assert new_browser().open(server.link).url == f"{server.url}/teams/new/"
