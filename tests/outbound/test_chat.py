import json

import pytest

from editor.outbound.chat import stream_chat
from tests.pages import form_fields, text
from tests.upstream import chat_stream

URL = "/t/demo/templates/developer-chat/"


@pytest.fixture
def run(client, endpoint):
    def run(**typed):
        fields = form_fields(client.get(URL), "#choice") | {"source": "Typed", "model": "stand-in/large", **typed}
        events = [json.loads(line) for line in client.post(f"{URL}run/", fields).streaming_content]
        return {name: value for event in events for name, value in event.items()} | {
            "text": "".join(event.get("text", "") for event in events)
        }

    return run


def test_the_full_prompt_goes_with_its_config_and_the_answer_comes_back(run, upstream):
    upstream.answer = lambda request: (200, chat_stream("Hel", "lo 会議"))
    result = run(config='{"temperature": 0.2, "stream": false}')
    assert (result["text"], result["usage"]["completion_tokens"], "error" in result) == ("Hello 会議", 2, False)
    (request,) = upstream.requests
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", "Bearer sample-key")
    assert request.json.items() >= {"model": "large", "temperature": 0.2, "stream": True}.items()
    system, user = request.json["messages"]
    assert system["content"].startswith("You are Builder")
    assert "Make the smallest change" in system["content"], "the developer text, for an endpoint with no such role"
    assert user == {"role": "user", "content": "Typed"}


def test_a_prompt_keeps_the_order_of_its_messages(endpoint, upstream):
    upstream.answer = lambda request: (200, chat_stream("Hi"))
    list(stream_chat(endpoint, "small", [{"role": role, "content": role} for role in ("user", "developer")], {}))
    assert upstream.requests[0].json["messages"] == [
        {"role": "user", "content": "user"},
        {"role": "system", "content": "developer"},
    ]


def test_production_is_run_as_the_api_serves_it(run, api, upstream):
    api.ok("PATCH", "endpoints/stand-in", {"has_developer_role": True})
    run(production="on")
    assert upstream.requests[0].json["messages"] == api.render(scenario="refund-question")["messages"]


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (401, {"error": {"message": "Wrong key sample-key"}}, "did not accept the key (401). Wrong key ••••••"),
        (429, {"error": "Slow down"}, "is limiting the rate"),
        (400, {"object": "error", "message": "Too long"}, "(400). Too long"),
        (400, [b'[{"error": {"message": "Too long"}}]'], "(400). Too long"),
        (422, {"detail": [{"loc": ["body"], "msg": "Too long"}]}, "(422). Too long"),
        (502, [b"<html>"], "answered with an error (502)"),
        (200, chat_stream("Half")[:1], "broke off"),
        (200, [b'data: {"error": {"message": "Overloaded"}}\n\n'], "Overloaded"),
        (200, [b"data: [1]\n\n"], "not OpenAI's"),
    ],
)
def test_a_failure_is_told_in_plain_words(run, upstream, status, body, words):
    upstream.answer = lambda request: (status, body)
    assert words in run()["error"]


def test_the_outbound_rule_holds_for_models(run, upstream, settings):
    settings.GALLEY_OUTBOUND_ALLOW = []
    assert "GALLEY_OUTBOUND_ALLOW" in run()["error"]
    assert not upstream.requests


def test_with_no_endpoint_the_tab_says_how_to_add_one(client):
    assert "Ollama" in text(client.post(f"{URL}run/panel/"), "p")


def test_a_base_urls_query_stays_at_the_end(run, api, upstream):
    api.ok("PATCH", "endpoints/stand-in", {"url": f"{upstream.url}/v1?api-version=1"})
    run()
    assert upstream.requests[0].path == "/v1/chat/completions?api-version=1"


@pytest.mark.parametrize("echo", ["k/ey+one==", "k%2Fey%2Bone%3D%3D", "k%252fey%252bone%253d%253d", "in-the-query"])
def test_a_key_that_the_provider_echoes_is_masked_however_it_is_spelled(run, api, upstream, echo):
    api.ok("PATCH", "endpoints/stand-in", {"credential": "k/ey+one==", "url": f"{upstream.url}/v1?code=in-the-query"})
    upstream.answer = lambda request: (401, {"error": f"Wrong: {echo}."})
    assert run()["error"].endswith("Wrong: ••••••.")
    upstream.answer = lambda request: (200, chat_stream(f"I got {echo}"))
    assert run()["text"] == "I got ••••••"


def test_the_key_can_go_in_another_header_or_in_the_query(run, api, upstream):
    for place in ("api-key", "?key"):
        api.ok("PATCH", "endpoints/stand-in", {"credential_header": place})
        run()
    assert [(each.path, each.headers["api-key"], each.headers["Authorization"]) for each in upstream.requests] == [
        ("/v1/chat/completions", "sample-key", None),
        ("/v1/chat/completions?key=sample-key", None, None),
    ]
