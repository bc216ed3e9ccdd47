"""No search or number is so long that it makes a page or a call fail."""

import re

from django.db import transaction
from django.urls import reverse

from editor.site.api import api as described_api
from editor.site.middleware import LONGEST_PARAMETER
from tests.common.test_access import routes

NUMBERS = ["9" * 18, "9" * 19, "9" * 5000]
SEARCHES = ["%" * LONGEST_PARAMETER, "é" * LONGEST_PARAMETER, "a" * 51_000]
TEMPLATE = "templates/developer-chat"
EDITOR = {"source": "Typed", "base_version": 1, "caret": 0, "key": "tab", "typed_at": 1}
# A page, what it needs, and its parameters that are numbers or searches.
PAGES = [
    ("get", "search/", {}, "q"),
    ("get", "activity/", {}, "name person page"),
    ("get", "captures/", {}, "q hole page"),
    ("get", "tasks/", {}, "q page project"),
    ("get", "templates/", {}, "q"),
    ("get", "pick/tasks/", {}, "q project"),
    ("get", "new/scenarios/", {}, "task project"),
    ("get", "new/agents/", {}, "delegates"),
    ("get", "transfer/", {}, "project"),
    ("get", "transfer/tasks.csv", {}, "q"),
    ("get", f"{TEMPLATE}/", {}, "task project"),
    ("get", f"{TEMPLATE}/compare/", {"from": 1, "to": 1}, "from to"),
    ("get", f"{TEMPLATE}/publish/", {}, "version"),
    ("post", f"{TEMPLATE}/publish/", {}, "version"),
    ("post", f"{TEMPLATE}/save/", EDITOR, "base_version"),
    ("post", f"{TEMPLATE}/draft/", EDITOR, "base_version typed_at"),
    ("post", f"{TEMPLATE}/draft/discard/", EDITOR, "typed_at"),
    ("post", f"{TEMPLATE}/completions/", EDITOR, "caret"),
    ("post", f"{TEMPLATE}/preview/", EDITOR, "task project captured"),
    ("post", f"{TEMPLATE}/choose/", {"picked": "project"}, "project task scenario captured"),
    ("post", "projects/storefront/edit/", {"name": "Typed"}, "pk"),
    ("post", "new/scenarios/", {"name": "Typed"}, "task"),
    ("post", "new/agents/", {"name": "Typed"}, "delegates skills"),
    ("post", "tokens/", {"name": "Typed", "level": 1}, "days level"),
]


def test_pages(client, monkeypatch):
    monkeypatch.setattr("editor.common.pickers.LONGEST_LIST", 0)
    client.raise_request_exception = False
    failed = []
    for method, path, needed, names in PAGES:
        assert getattr(client, method)(f"/t/demo/{path}", needed).status_code not in (404, 405), path
        for name in names.split():
            for value in SEARCHES if name in ("q", "name", "hole") else NUMBERS:
                with transaction.atomic():
                    if getattr(client, method)(f"/t/demo/{path}", needed | {name: value}).status_code >= 500:
                        failed.append((method, path, name, len(value)))
                    transaction.set_rollback(True)
    assert not failed, "\n".join(map(str, failed))


def test_a_search_past_the_limit_is_told_the_limit(client):
    response = client.get("/t/demo/search/", {"q": "a" * (LONGEST_PARAMETER + 1)})
    assert (response.status_code, "2,000 characters" in response.text) == (400, True)


def test_numbers_in_addresses(client):
    given = {"team": "demo", "name": "developer-chat"}
    for name, parameters in routes().items():
        if {"pk", "number"} & set(parameters):
            url = reverse(name, kwargs={each: given.get(each, 7777) for each in parameters})
            for number in NUMBERS:
                assert client.post(url.replace("7777", number)).status_code == 404, name


def test_calls(api):
    """Each parameter of each call that reads, and the numbers in the bodies of those that write."""
    for path, calls in described_api.get_openapi_schema()["paths"].items():
        address = re.sub(r"\{\w+\}", "developer-chat", path.removeprefix("/api/v1/"))
        for parameter in calls.get("get", {}).get("parameters", ()):
            for value in (*NUMBERS, SEARCHES[-1]):
                name = parameter["name"]
                asked = f"{address}?{name}={value}"
                if parameter["in"] == "path":
                    asked = re.sub(r"\{\w+\}", "developer-chat", path[8:].replace(f"{{{name}}}", value))
                assert api("GET", asked).status_code < 500, (path, name)
    for number in NUMBERS:
        for method, path, body in [
            ("POST", "render", '{"template": "developer-chat", "version": %s}'),
            ("POST", f"{TEMPLATE}/versions", '{"source": "Typed", "base_version": %s}'),
            ("PUT", f"{TEMPLATE}/labels/production", '{"version": %s}'),
            ("PATCH", "context-variables/customer", '{"timeout": %s}'),
        ]:
            response = api.client.generic(method, f"/api/v1/{path}", body % number, "application/json")
            assert response.status_code in (400, 422), path
