import pytest

from tests.pages import text

TOO_MANY_TURNS = "{% for a in LIST %}{% for b in LIST %}{% endfor %}{% endfor %}"
ROWS = {"type": "object", "properties": {"rows": {"examples": [[0] * 1001]}}}


@pytest.mark.parametrize(
    "version",
    [
        {"source": TOO_MANY_TURNS.replace("LIST", "range(1001)"), "syntax": "jinja"},
        {"source": TOO_MANY_TURNS.replace("LIST", "rows"), "inputs": ROWS},
        {"source": "{% if agent.name %}{{ 'x' * 10**8 }}{% endif %}", "syntax": "jinja"},
    ],
    ids=["any values", "its examples", "sample records"],
)
def test_a_version_past_a_limit_needs_a_reason_which_is_logged(api, client, team, version):
    api.ok("POST", "templates/developer-task/versions", {"base_version": 1, **version})
    dialog = client.get("/t/demo/templates/developer-task/publish/")
    assert "values fails. developer-task v2: This template" in text(dialog, ".notice.error:has(> b)")
    assert b'name="reason"' in dialog.content
    refused = api("PUT", "templates/developer-task/labels/production", {"version": 2})
    assert (refused.status_code, "developer-task v2: This template" in refused.text) == (422, True)
    api.ok("PUT", "templates/developer-task/labels/production", {"version": 2, "reason": "Real lists are short"})
    assert ["reason for failing renders", "", "Real lists are short"] in team.activity.first().changes


def test_samples_that_only_do_not_fit_are_no_objection(api):
    source = "{{ agent.name + 1 }}"
    api.ok("POST", "templates/developer-task/versions", {"base_version": 1, "source": source, "syntax": "jinja"})
    assert api("PUT", "templates/developer-task/labels/production", {"version": 2}).status_code == 200


@pytest.mark.parametrize(("description", "block", "uses"), [(500_000, 1, 30), (2000, 100, 60)], ids=["value", "block"])
def test_plain_tags_alone_can_be_past_a_limit(api, team, description, block, uses):
    team.project_set.update(description="x" * description)
    api.publish("about", "{{ project.description }}" * block, kind="text_block")
    api.ok("POST", "templates/developer-task/versions", {"base_version": 1, "source": "{{ context.about }}" * uses})
    refused = api("PUT", "templates/developer-task/labels/production", {"version": 2})
    assert (refused.status_code, "sample values fails" in refused.text) == (422, True)


@pytest.mark.parametrize(("total", "status"), [({"examples": [2]}, 422), ({}, 200)])
def test_a_version_that_fails_on_its_own_examples_needs_a_reason(api, client, total, status):
    inputs = {"type": "object", "properties": {"done": {"examples": [3]}, "total": total}}
    source = '{{ total }} {{ done + "%" }}'
    api.ok(
        "POST", "templates", {"name": "rate", "kind": "prompt", "syntax": "jinja", "source": source, "inputs": inputs}
    )
    assert "The render fails." in text(client.get("/t/demo/templates/rate/"), "#problems")
    assert api("PUT", "templates/rate/labels/production", {"version": 1}).status_code == status
