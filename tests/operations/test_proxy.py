"""What a TLS proxy passes on, with nothing set but GALLEY_URL."""

import re
import secrets
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from tests.operations.people import sql

PUBLIC = "https://galley.example.com:8443"


def send(server, path, fields=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request("GET" if fields is None else "POST", path, fields and urlencode(fields), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def test_the_public_address_is_all_that_is_needed(new_server):
    server = new_server(GALLEY_URL=PUBLIC).start()
    assert send(server, "/healthz").status == 200
    assert send(server, "/sign-in/", Host="galley.example.com").status == 200
    assert send(server, "/sign-in/", Host="elsewhere.example").status == 400

    welcome = send(server, server.link.removeprefix(PUBLIC))
    assert welcome.headers["Strict-Transport-Security"]
    set_cookies = welcome.headers.get_all("Set-Cookie")
    assert ["Secure" in each for each in set_cookies] == [True, True]
    cookies = "; ".join(each.split(";")[0] for each in set_cookies)
    headers = {"Cookie": cookies, "X-CSRFToken": re.search(r"galley_csrf=(\w+)", cookies)[1]}
    invite = "/t/demo/members/invite/", {"level": 2}
    assert f"{PUBLIC}/join/" in send(server, *invite, Origin=PUBLIC, **headers).text
    assert send(server, *invite, Origin="https://elsewhere.example", **headers).status == 403
    use = send(server, "/t/demo/templates/developer-chat/use/", {}, Origin=PUBLIC, **headers)
    assert f"{PUBLIC}/api/v1/render" in use.text


def test_a_trusted_proxy_that_reports_plain_http_gets_a_redirect(new_server):
    server = new_server(GALLEY_URL=PUBLIC, GALLEY_TRUSTED_PROXIES="127.0.0.1").start()
    plain = {"Host": "galley.example.com", "X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "http"}
    assert send(server, "/sign-in/", **plain).headers["Location"] == f"{PUBLIC}/sign-in/"
    assert send(server, "/healthz", **plain).status == 200


def test_the_deployment_checks_are_clean(new_server):
    env = new_server(GALLEY_URL=PUBLIC, GALLEY_SECRET_KEY=secrets.token_hex(32)).env
    manage = Path(__file__).parents[2] / "manage.py"
    subprocess.run([sys.executable, manage, "check", "--deploy", "--fail-level", "WARNING"], env=env, check=True)


def test_an_address_without_a_scheme_is_explained(new_server):
    server = new_server(GALLEY_URL="galley.example.com")
    assert "GALLEY_URL must be" in server.run("serve", "--port", str(server.port)).stderr


def test_a_client_has_one_address_however_a_proxy_writes_it(new_server, on_either):
    server = new_server(GALLEY_TRUSTED_PROXIES="127.0.0.1, 10.0.0.0/8", **on_either).start()
    csrf = "a" * 32

    def fail_to_sign_in(forwarded):
        fields = {"username": "sample", "password": "wrong", "csrfmiddlewaretoken": csrf}
        headers = {"X-Forwarded-For": forwarded, "X_Forwarded_For": "192.0.2.9", "Cookie": f"galley_csrf={csrf}"}
        return send(server, "/sign-in/", fields, **headers).status

    one_client = ["203.0.113.6:50000", "203.0.113.6:50001, 10.0.0.1:80", "[::ffff:203.0.113.6]:1", "x, 203.0.113.6"]
    assert [fail_to_sign_in(each) for each in (*one_client, "203.0.113.6")] == [200, 200, 200, 200, 429]
    assert [fail_to_sign_in(each) for each in ("203.0.113.6, unknown", ",", "[2001:DB8::1%eth0]:80")] == [200] * 3
    counted = sql(server, "SELECT ip_address, failures_since_start FROM axes_accessattempt")
    assert {str(address): count for address, count in counted} == {"203.0.113.6": 5, "127.0.0.1": 2, "2001:db8::1": 1}
