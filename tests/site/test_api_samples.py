"""The samples in the API reference, run as its reader would."""

from django.test import Client

from editor.accounts.actions.tokens import create_token
from editor.models import Level
from tests.calls import Api


def samples():
    """Yield each call, in the reference's order, with the values that it shows."""
    for path, operations in Client().get("/api/v1/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            address = {each["name"]: each["example"] for each in operation["parameters"] if each["required"]}
            bodies = [None]
            if "requestBody" in operation:
                content = operation["requestBody"]["content"]["application/json"]
                bodies = [each["value"] for each in content.get("examples", {}).values()] or [content["example"]]
            for body in bodies:
                yield method.upper(), path.removeprefix("/api/v1/").format(**address), body


def test_every_sample_works_on_the_demo_team(api):
    replies = [(call, api(*call)) for call in samples() if "/1" not in call[1]]
    assert len(replies) > 100
    assert [(call, reply.text) for call, reply in replies if reply.status_code >= 300] == []
    assert [reply.json()["warnings"] for call, reply in replies if call[1] == "render"] == [[], [], []]


def test_the_samples_for_one_review_work_with_its_own_id(api, join):
    publisher = Api(create_token(join(Level.PUBLISHER), "Sample", Level.PUBLISHER))
    calls = {path: (method, body) for method, path, body in samples()}
    for path in (path for path in calls if "/1" in path):
        api.ok("PUT", "templates/reviewer-system/labels/production", {"version": 1})
        pk = api.ok("POST", "reviews", calls["reviews"][1])["id"]
        review, (method, body) = api.ok("GET", f"reviews/{pk}"), calls[path]
        if path.startswith("releases"):
            publisher.ok("POST", f"reviews/{pk}/approve", {"fingerprint": review["fingerprint"]})
        own = body and {key: review[key] if key in ("revision", "fingerprint") else body[key] for key in body}
        publisher.ok(method, path.replace("1", str(pk)), own)
    assert api.ok("GET", f"reviews/{pk}")["state"] == "rolled_back"


def test_the_first_render_works_in_a_new_team(outside_api):
    call = next(call for call in samples() if call[1] == "render")
    assert "The tests pass." in outside_api.ok(*call)["text"]
