import pytest
from django.test import Client
from django.utils import timezone

from editor.models import Level, Member, Team, Token
from editor.publishing.actions import request_review
from editor.site.api import api as ninja
from tests.calls import Api
from tests.pages import submit, text

VIEWER, EDITOR, PUBLISHER, ADMIN = Level
CALLS = {
    "render": (VIEWER, "POST", "render", {"template": "developer-chat"}),
    "fetch_bundle": (VIEWER, "GET", "bundle", None),
    "import_files": (EDITOR, "POST", "import", {"files": {"new.j2": "Hi"}}),
    "check": (VIEWER, "POST", "check", {"kind": "system", "source": ""}),
    "list_templates": (VIEWER, "GET", "templates", None),
    "fetch_template": (VIEWER, "GET", "templates/developer-chat", None),
    "list_versions": (VIEWER, "GET", "templates/developer-chat/versions", None),
    "create_template": (EDITOR, "POST", "templates", {"name": "new", "kind": "system"}),
    "update_template": (EDITOR, "PATCH", "templates/developer-chat", {"tags": ["a"]}),
    "archive_template": (EDITOR, "DELETE", "templates/common-mistakes", None),
    "create_version": (EDITOR, "POST", "templates/developer-chat/versions", {"source": "a"}),
    "set_label": (PUBLISHER, "PUT", "templates/developer-chat/labels/staging", {"version": 1}),
    "remove_label": (PUBLISHER, "DELETE", "templates/developer-chat/labels/production", None),
    "list_reviews": (VIEWER, "GET", "reviews", None),
    "request_review": (EDITOR, "POST", "reviews", {"template": "reviewer-system", "version": 2}),
    "request_record_review": (
        EDITOR,
        "POST",
        "reviews/records",
        {"section": "skills", "key": "a", "fields": {"name": "A"}},
    ),
    "list_releases": (VIEWER, "GET", "releases", None),
    "list_activity": (VIEWER, "GET", "activity", None),
    "list_records": (VIEWER, "GET", "tasks", None),
    "read": (VIEWER, "GET", "projects/storefront", None),
    "create": (EDITOR, "POST", "skills", {"name": "New"}),
    "update": (ADMIN, "PATCH", "mcp-servers/orders", {"headers": {}}),
    "create_or_update": (ADMIN, "PUT", "headers/x-new", {}),
    "delete": (EDITOR, "DELETE", "skills/reading-a-diff", None),
}
# The calls about one review or release, each with the fields of the review that its body needs.
OF_A_REVIEW = {
    "read_review": (VIEWER, "GET", "reviews/{id}", ()),
    "comment": (EDITOR, "POST", "reviews/{id}/comments", ("text",)),
    "ask_for_changes": (PUBLISHER, "POST", "reviews/{id}/request-changes", ("text", "revision")),
    "approve": (PUBLISHER, "POST", "reviews/{id}/approve", ("fingerprint",)),
    "close": (PUBLISHER, "POST", "reviews/{id}/close", ()),
    "roll_back": (PUBLISHER, "POST", "releases/{release}/roll-back", ()),
}


def test_every_call_is_in_the_table():
    assert {url.name for url in ninja.urls[0]} - {"api-root", "openapi-json", "openapi-view"} == {*CALLS, *OF_A_REVIEW}


@pytest.mark.parametrize("name", CALLS)
def test_each_call_needs_a_token_of_its_level(api_as, client, name):
    level, method, path, body = CALLS[name]
    assert Api("wrong")(method, path, body).json()["error"] == "unauthorized"
    assert client.generic(method, f"/api/v1/{path}").status_code == 401, "a session is no token"
    if level > VIEWER:
        assert api_as(Level(level - 1))(method, path, body).status_code == 403
    api_as(level).ok(method, path, body)


@pytest.mark.parametrize("name", OF_A_REVIEW)
def test_each_call_about_a_review_needs_its_level_and_its_team(api, api_as, outside_api, editor, write, name):
    level, method, path, fields = OF_A_REVIEW[name]
    template = write("fresh", "One", by=editor)
    review = api.ok("GET", f"reviews/{request_review(editor, 'production', {template: template.latest}).pk}")
    path = path.format(id=review["id"], release=api.ok("GET", "releases?template=developer-cron")["items"][0]["id"])
    body = {field: review.get(field, "Why?") for field in fields} or None
    assert outside_api(method, path, body).status_code == 404
    if level > VIEWER:
        assert api_as(Level(level - 1))(method, path, body).status_code == 403
    api_as(level).ok(method, path, body)


def test_a_token_is_shown_once_stored_hashed_and_revoked(client):
    secret = text(submit(client, "/t/demo/tokens/", name="Agent"), "#secret")
    assert Api(secret)("GET", "templates").status_code == 200
    assert secret not in str(list(Token.objects.values())) + client.get("/t/demo/tokens/").text
    client.post(f"/t/demo/tokens/{Token.objects.get().pk}/revoke/")
    assert Api(secret)("GET", "templates").status_code == 401


def test_a_token_follows_its_makers_level_its_expiry_and_their_membership(api):
    Member.objects.update(level=VIEWER)
    assert api("POST", "skills", {"name": "New"}).status_code == 403
    Token.objects.update(expires_at=timezone.now())
    assert api("GET", "skills").status_code == 401
    Member.objects.all().delete()
    assert not Token.objects.exists()


def test_a_token_sees_only_its_team(api, outsider, write):
    write("theirs", "Text", by=outsider)
    assert api("GET", "templates/theirs?label=latest").status_code == 404
    assert api("POST", "render", {"template": "theirs", "version": 1}).status_code == 404


def test_a_template_is_created_saved_published_and_fetched(api, team):
    made = api(
        "POST", "templates", {"name": "triage ", "kind": "chat_task", "source": "One\r\n", "config": {"b": 1, "a": 2}}
    )
    assert (made.status_code, made.json()["name"], made.json()["source"]) == (201, "triage", "One\n")
    assert api("GET", "templates/triage").status_code == 404
    saves = [
        {"source": "One\n"},
        {"source": "Two", "base_version": 1},
        {"source": "3", "base_version": 1},
        {"source": "3"},
    ]
    assert [api("POST", "templates/triage/versions", body).status_code for body in saves] == [200, 201, 409, 201]
    api.ok("PUT", "templates/triage/labels/production", {"version": 2})
    fetched = api.ok("GET", "templates/triage")
    assert (fetched["source"], fetched["labels"], list(fetched["config"])) == ("Two", ["production"], ["b", "a"])
    assert api.ok("GET", "templates/triage?version=3")["labels"] == ["latest"]
    assert api("GET", "templates/triage?label=staging").status_code == 404
    assert team.activity.first().via == "Sample"


def test_a_fetch_is_not_sent_again_until_it_changes(api):
    unchanged = {"If-None-Match": api("GET", "templates/developer-chat")["ETag"]}
    assert api("GET", "templates/developer-chat", headers=unchanged).status_code == 304
    api.publish("developer-chat", "New")
    assert api("GET", "templates/developer-chat", headers=unchanged).json()["source"] == "New"


def test_a_token_skips_neither_the_check_nor_an_approval(api):
    refused = api("PUT", "templates/common-mistakes/labels/production", {"version": 1})
    assert (refused.status_code, refused.json()["problems"][1]["code"]) == (422, "out-of-scope")
    Team.objects.update(reviewed_labels=["production"])
    assert api("PUT", "templates/reviewer-system/labels/production", {"version": 2}).status_code == 403


def test_lists_are_paged_and_searched(api):
    first = api.ok("GET", "templates?per_page=2&q=reviewer")
    assert [(item["name"], item["version"], item["labels"]) for item in first["items"]] == [
        ("reviewer-gate", 1, {"production": 1}),
        ("reviewer-system", 2, {"production": 1}),
    ]
    pages = [api.ok("GET", f"tasks?parent=storefront&per_page=5&page={page}") for page in (1, 2, 3)]
    assert [(len(page["items"]), page["count"], page["next_page"]) for page in pages] == [
        (5, 9, 2),
        (4, 9, None),
        (0, 9, None),
    ]


def test_unsaved_source_is_checked_in_its_roles(api):
    assert (
        api.ok("POST", "check", {"kind": "system", "source": "{{ git.branch }}"})["problems"][0]["severity"] == "hint"
    )
    (problem,) = api.ok("POST", "check", {"template": "support-system", "source": "\n{{ git.branch }}"})["problems"]
    assert (problem["code"], problem["line"], problem["column"]) == ("out-of-scope", 2, 4)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "render", b"{", 400, "not JSON"),
        ("POST", "render", b'{"template": "\\u0000"}', 400, "NUL"),
        ("POST", "render", b'{"template": "\\ud800"}', 400, "surrogate"),
        ("POST", "render", b"[" * 100_000, 400, "recursion"),
        ("POST", "render", b" " * 17_000_000, 413, "16 MB"),
        ("POST", "render", b'{"tempalte": "a"}', 422, "tempalte"),
        ("GET", "templates/a%00", b"", 400, "NUL"),
        ("GET", "render", b"", 405, "POST"),
        ("GET", "taks", b"", 404, "tasks"),
        ("GET", "a/b/c", b"", 404, "nothing here"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_is_json_that_names_its_cause(api, method, path, body, status, cause):
    response = api.client.generic(method, f"/api/v1/{path}", body, "application/json")
    assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text


def test_the_schema_spells_out_each_type_of_record(db):
    schema = Client().get("/api/v1/openapi.json").json()
    assert "/api/v1/tasks/{key}" in schema["paths"]
    assert "in_progress" in schema["components"]["schemas"]["Task"]["properties"]["status"]["enum"]
