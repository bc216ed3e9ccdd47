import threading

import pytest
from django.apps import apps

from editor.models import Level
from editor.outbound.addresses import is_public, may_connect
from galley.text.headers import MASK


@pytest.fixture
def declare(api, upstream):
    return lambda name, path="/", **fields: api(
        "PUT", f"context-variables/{name}", {"url": upstream.url + path, **fields}
    )


def everything_stored():
    return str([list(model.objects.values()) for model in apps.get_app_config("editor").get_models()])


def test_a_request_is_built_from_its_fields_and_its_reply_transformed(api, upstream, declare):
    upstream.answer = lambda request: (200, {"data": {"plan": "plus"}, "errors": []})
    fields = {"request_headers": {"X-Locale": "{{ headers.x-locale }}"}, "body": {"ask": ["{{ headers.x-locale }}", 1]}}
    declare(
        "account",
        "/u/{{ headers.x-locale }}?v=1",
        method="POST",
        transform="data",
        credential="Bearer stored-key",
        **fields,
    )
    api.publish("user", "{{ account.plan }}")
    assert api.render(template="user", headers={"x-locale": 'a/"b'})["text"] == "plus"
    (request,) = upstream.requests
    assert (request.path, request.json) == ("/u/a%2F%22b?v=1", {"ask": ['a/"b', 1]})
    assert (request.headers["X-Locale"], request.headers["Authorization"]) == ('a/"b', "Bearer stored-key")


def test_only_the_fetchers_in_use_run_together_and_after_those_they_need(api, upstream, declare):
    both_arrived = threading.Barrier(2, timeout=5)

    def answer(request):
        if request.path in ("/one", "/two"):
            both_arrived.wait()
        return 200, {"id": request.path[1:]}

    upstream.answer = answer
    for name in ("one", "two", "given", "unused"):
        declare(name, f"/{name}")
    declare("last", "/{{ contextVariable.one.id }}-{{ given.id }}")
    api.publish("inner", "{{ contextVariable.two.id }}", "text_block")
    api.publish("user", "{{ last.id }} {{ context.inner }}")
    assert api.render(template="user", values={"contextVariable": {"given": {"id": "mine"}}})["text"] == "one-mine two"
    assert sorted(request.path for request in upstream.requests) == ["/one", "/one-mine", "/two"]


def test_a_value_is_cached_by_conversation_and_request_and_stored_encrypted(api, upstream, declare):
    upstream.answer = lambda request: (200, {"n": f"private-{len(upstream.requests)}"})
    declare("once", "/{{ headers.x-shop-token }}")
    api.publish("user", "{{ once.n }}")

    def number(conversation, token="first-secret"):
        return api.render(template="user", conversation_id=conversation, headers={"x-shop-token": token})["text"][-1]

    assert [number("a"), number("a"), number("b"), number("a", "other-secret"), number("a")] == list("11231")
    assert [number("default"), number("default"), number(None)] == list("456")
    declare("once", "/{{ headers.x-shop-token }}", trigger="invocation")
    assert [number("a"), number("a")] == list("78")
    assert "private-" not in everything_stored()
    assert "-secret" not in everything_stored()


def test_teams_never_share_a_cached_value(api, outside_api, upstream):
    upstream.answer = lambda request: (200, {"n": len(upstream.requests)})
    for caller in (api, outside_api):
        caller.ok("PUT", "context-variables/once", {"url": upstream.url})
        caller.publish("user", "{{ once.n }}")
    texts = [caller.render(template="user", conversation_id="a")["text"] for caller in (api, outside_api) * 2]
    assert texts == list("1212")


def test_a_secret_header_is_not_remembered(api, upstream, declare):
    upstream.answer = lambda request: (200, {"n": "fetched"})
    declare("mine", "/{{ headers.x-shop-token }}", only_with=["headers.x-shop-token"], default={"n": "skipped"})
    api.publish("user", "{{ mine.n }}")
    first = api.render(template="user", conversation_id="a", headers={"x-shop-token": "first-secret"})
    assert [first["text"], api.render(template="user", conversation_id="a")["text"]] == ["fetched", "skipped"]


def test_a_failure_is_not_cached(api, upstream, declare):
    upstream.answer = lambda request: (500 if len(upstream.requests) == 1 else 200, {"n": "fetched"})
    declare("once", default={"n": "default"})
    api.publish("user", "{{ once.n }}")
    assert [api.render(template="user", conversation_id="a")["text"] for _ in range(2)] == ["default", "fetched"]


def test_a_fetcher_is_skipped_without_its_variables(api, upstream, declare):
    declare("maybe", only_with=["headers.X-Locale"], default="nobody")
    api.publish("user", "{{ maybe }}")
    reply = api.render(template="user")
    assert (reply["text"], reply["warnings"][0]["code"], upstream.requests) == ("nobody", "fetcher-skipped", [])


def test_a_secret_that_the_upstream_echoes_is_masked(api, upstream, declare):
    upstream.answer = lambda request: (200, {"saw": f"{request.path} {request.headers['Authorization']}"})
    declare("echo", "/{{ headers.x-shop-token }}", credential="Bearer stored-key")
    api.publish("user", "{{ echo.saw }}")
    assert api.render(template="user", headers={"x-shop-token": "sent-key"})["text"] == "/•••••• ••••••"
    assert api.render(template="user", headers={"x-shop-token": "a+b/c=="})["text"] == "/•••••• ••••••"


def test_a_credential_can_go_in_the_query(api, upstream, declare):
    declare("keyed", "/a?b=1", credential="stored+key", credential_header="?api_key")
    api.publish("user", "{{ keyed }}")
    api.render(template="user")
    assert upstream.requests[0].path == "/a?b=1&api_key=stored%2Bkey"


def test_a_credential_is_never_shown_and_stays_with_its_server(api, client, upstream, declare):
    declare("account", credential="stored-key")
    pages = (
        client.get(f"/t/demo/{path}").text for path in ("context-variables/account/", "context-variables/account/edit/")
    )
    assert "stored-key" not in "".join([*pages, api("GET", "context-variables/account").text, everything_stored()])
    assert declare("account", "/another/{{ headers.x-locale }}").status_code == 200
    assert "Enter it again" in declare("account", url="https://other.example/").text
    assert "cannot hold tags" in declare("account", url="https://{{ headers.x-locale }}.example/", credential="k").text
    assert "cannot hold tags" in declare("account", "{{ headers.x-locale }}").text
    assert declare("account", url="https://other.example/", credential=None).status_code == 200


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"path": "/{{ $conversation.id }}"}, "$conversation.id"),
        ({"path": "/{{ headers.x-undeclared }}"}, "x-undeclared"),
        ({"path": "/{{ contextVariable.fresh.id }}"}, "fresh → fresh"),
        ({"method": "POST", "body": {"a": "{{ project.name }}"}}, "project.name"),
        ({"body": {}}, "GET request has no body"),
        ({"url": "file:///notes.txt"}, "starts with http"),
        ({"url": "https://name:word@example.com/"}, "out of the URL"),
        ({"request_headers": {"Authorization": "Bearer literal"}}, "stored credential"),
        ({"request_headers": {"Authorization": "Bearer sk-0123456789abc {{ headers.x-locale }}"}}, "stored credential"),
        ({"path": "/?api_key=sk-0123456789abc"}, "stored credential"),
        ({"method": "POST", "body": {"auth": {"token": "sk-0123456789abc"}}}, "stored credential"),
        ({"transform": "a[["}, "JMESPath"),
        ({"only_with": ["headers.nope"]}, "nope"),
        ({"schema": {"$ref": "https://example.com/schema"}}, "part of this schema"),
    ],
)
def test_a_bad_fetcher_is_refused_on_save(declare, fields, cause):
    response = declare("fresh", **fields)
    assert (response.status_code, cause in response.json()["detail"]) == (422, True), response.text


def test_a_cycle_or_a_broken_field_is_refused_wherever_it_is_made(api, api_as, declare):
    declare("one")
    declare("two", "/{{ one.id }}")
    assert "wait for each other" in declare("one", "/{{ two.id }}").text
    assert "two, URL" in api("DELETE", "context-variables/one").text
    assert "MCP server orders" in api("DELETE", "headers/x-shop-token").text
    assert api_as(Level.PUBLISHER)("PATCH", "delegations/helpdesk-to-builder", {"headers": {}}).status_code == 403


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_refused_before_connecting_unless_it_is_listed(api, upstream, declare, settings, host):
    settings.GALLEY_OUTBOUND_ALLOW = []
    declare("local", url=f"http://{host}:{upstream.server_port}/")
    api.publish("user", "{{ local }}")
    assert "GALLEY_OUTBOUND_ALLOW" in api.render(template="user")["warnings"][0]["message"]
    assert not upstream.requests
    settings.GALLEY_OUTBOUND_ALLOW = [f"{host}:{upstream.server_port}"]
    assert api.render(template="user")["text"] == "{}"


def test_the_address_rule(settings):
    """Only the rule is asked: nothing is connected to."""
    private = [
        "0.0.0.0",
        "127.0.0.2",
        "10.0.0.1",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "224.0.0.1",
    ]
    private += ["192.0.0.100", "::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "::10.0.0.1"]
    private += ["::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"]
    assert [address for address in private if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"]))
    settings.GALLEY_OUTBOUND_ALLOW = ["Inner.example:8080", "[::1]:9"]
    assert may_connect("inner.example", "10.0.0.1", 8080)
    assert may_connect("::1", "::1", 9)
    assert not may_connect("inner.example", "10.0.0.1", 22)


def test_a_secret_is_masked_as_a_key_and_as_a_number(api, upstream, declare):
    upstream.answer = lambda request: (200, {"sessions": {"918273645546": 1}, "pin": 918273645546})
    declare("echo", "/{{ headers.x-shop-token }}")
    api.publish("user", "{{ echo }}")
    text = api.render(template="user", headers={"x-shop-token": "918273645546"})["text"]
    assert text == '{"sessions":{"••••••":1},"pin":"••••••"}'


def test_plain_words_in_a_cookie_are_not_masked(api, upstream, declare):
    upstream.answer = lambda request: (200, {"saw": "Your premium session is abcdef123456, with remember-me"})
    declare("echo", request_headers={"Cookie": "{{ headers.x-shop-token }}"})
    api.publish("user", "{{ echo.saw }}")
    cookie = "session=abcdef123456; plan=premium; mode=remember-me"
    text = api.render(template="user", headers={"x-shop-token": cookie})["text"]
    assert text == "Your premium session is ••••••, with remember-me"


def test_a_query_is_sent_as_it_was_written(api, upstream, declare):
    declare("signed", "/a b?r=a%2Fb%3A&q=é {{ headers.x-locale }}")
    api.publish("user", "{{ signed }}")
    api.render(template="user", headers={"x-locale": "x/y&z"})
    assert upstream.requests[0].path == "/a%20b?r=a%2Fb%3A&q=%C3%A9%20x%2Fy%26z"


@pytest.mark.parametrize(
    ("body", "content_type", "fields", "expected"),
    [
        (b"# Notes with stored-key", "text/markdown", {}, f"# Notes with {MASK}"),
        (b"Gr\xfc\xdfe", "text/plain; charset=latin-1", {}, "Grüße"),
        (b"1.50", "text/plain", {"schema": {"type": "string"}}, "1.50"),
        (b"<p>Hi</p>", "text/html", {"schema": {"type": "string"}}, "<p>Hi</p>"),
        (b"<p>Sign in</p>", "text/html", {}, "default"),
        (b'{"cut": ', "application/json", {}, "default"),
        (b"Hi", "text/plain", {"transform": "name"}, "default"),
        (b"\x89PNG", "image/png", {}, "default"),
        (b"", "text/plain", {}, "default"),
    ],
)
def test_a_reply_that_is_not_json_may_be_text(api, upstream, declare, body, content_type, fields, expected):
    upstream.answer = lambda request: (200, [body], {"Content-Type": content_type})
    declare("notes", default="default", credential="Bearer stored-key", **fields)
    api.publish("user", "{{ notes }}")
    assert api.render(template="user")["text"] == expected
