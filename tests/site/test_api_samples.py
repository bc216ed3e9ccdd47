"""The samples in the API reference, run as its reader would."""

from django.test import Client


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
    replies = [(call, api(*call)) for call in samples()]
    assert len(replies) > 100
    assert [(call, reply.text) for call, reply in replies if reply.status_code >= 300] == []
    assert [reply.json()["warnings"] for call, reply in replies if call[1] == "render"] == [[], [], []]


def test_the_first_render_works_in_a_new_team(outside_api):
    call = next(call for call in samples() if call[1] == "render")
    assert "The tests pass." in outside_api.ok(*call)["text"]
