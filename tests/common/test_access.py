"""Every URL, as each level, as an outsider and signed out."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone

from editor.accounts.actions.members import invite
from editor.accounts.actions.tokens import create_token
from editor.models import Agent, Capture, Entry, Invitation, Level, Project, Scenario, Task, Template, Token
from editor.publishing.actions import request_review
from editor.records.pages import TYPES
from tests.pages import soup, submit, text

VIEWER, EDITOR, PUBLISHER, ADMIN = Level
PUBLIC, SIGNED_IN, OWNER = "public", "signed in", "owner"
GET, POST = "get", "post"

# Who may, and how the page is called.
URLS = {
    **dict.fromkeys(
        ["health", "sign-in", "sign-in-link", "forgotten-password", "reset-password", "join"], (PUBLIC, GET)
    ),
    **dict.fromkeys(["home", "account", "password", "teams"], (SIGNED_IN, GET)),
    "sign-out": (SIGNED_IN, POST),
    "new-team": (OWNER, GET),
    **dict.fromkeys(
        ["overview", "problem-templates", "reference", "used-by", "search", "activity", "entry"], (VIEWER, GET)
    ),
    **dict.fromkeys(
        ["records", "record", "record-reach", "record-options", "members", "releases", "release"], (VIEWER, GET)
    ),
    "entry-changes": (VIEWER, GET),
    **dict.fromkeys(["editor", "history", "compare", "version"], (VIEWER, GET)),
    **dict.fromkeys(["preview", "completions", "variables", "choose", "use", "presence", "leave"], (VIEWER, POST)),
    "tokens": (VIEWER, GET),
    **dict.fromkeys(
        ["new-record", "edit-record", "remove-record", "duplicate-record", "duplicate-template", "publish"],
        (EDITOR, GET),
    ),
    **dict.fromkeys(["restore-record", "move-part", "tag-warning", "save-scenario"], (EDITOR, POST)),
    "agent-prompt": (VIEWER, GET),
    "slot-warning": (EDITOR, GET),
    "earlier-drafts": (EDITOR, GET),
    **dict.fromkeys(["keep-draft", "discard-draft", "save-version", "catch-up", "restore-version"], (EDITOR, POST)),
    **dict.fromkeys(["settings", "destroy-project", "fetch-now"], (ADMIN, GET)),
    **dict.fromkeys(["comment", "close-review", "ask-again"], (EDITOR, POST)),
    "compare-labels": (VIEWER, GET),
    "promote-all": (EDITOR, GET),
    "note-look": (VIEWER, POST),
    **dict.fromkeys(["approve", "ask-for-changes", "roll-back", "remove-label"], (PUBLISHER, POST)),
    **dict.fromkeys(["invite", "revoke-invitation", "change-level", "remove-member", "delete-team"], (ADMIN, POST)),
    **dict.fromkeys(["keep-token", "revoke-token", "check-field", "keep-sample"], (ADMIN, POST)),
    **dict.fromkeys(["transfer", "export-zip", "export-tasks", "export-role"], (VIEWER, GET)),
    **dict.fromkeys(["change-tasks", "delete-tasks"], (EDITOR, POST)),
    "upload": (EDITOR, POST),
    **dict.fromkeys(["coverage", "run-panel"], (VIEWER, POST)),
    "run": (EDITOR, POST),
    "expect": (EDITOR, GET),
    **dict.fromkeys(["captures", "capture"], (ADMIN, GET)),
    **dict.fromkeys(["set-capture", "open-capture", "delete-capture"], (ADMIN, POST)),
}
FIELDS = {"from": 1, "to": 1, "level": 1, "base_version": 1, "caret": 0}


def routes():
    """The parameters of each named URL. The API, in a namespace of its own, has its own table."""
    return {name: found[0][0][1] for name, found in get_resolver().reverse_dict.items() if isinstance(name, str)}


def test_every_url_is_in_the_table():
    def unnamed(patterns):
        for pattern in patterns:
            yield from (
                unnamed(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern] * (not pattern.name)
            )

    assert not list(unnamed(get_resolver().url_patterns))
    assert routes().keys() == URLS.keys()


def test_every_url_lets_in_exactly_who_it_should(admin, team, join, outsider, client_of, write):
    members = {level: join(level) for level in Level}
    template = write("developer-chat", "New", by=members[EDITOR])
    review = request_review(members[EDITOR], "production", {template: template.latest})
    invite(admin, VIEWER)
    pks = {"entry": Entry.objects.filter(team=team)[0].pk, "revoke-invitation": Invitation.objects.get().pk}
    pks |= dict.fromkeys(["change-level", "remove-member"], members[VIEWER].pk)
    pks["entry-changes"] = pks["entry"]
    create_token(admin, "Sample", VIEWER)
    pks["keep-token"] = pks["revoke-token"] = Token.objects.get().pk
    pks["capture"] = pks["open-capture"] = pks["delete-capture"] = Capture.objects.create(
        team=team, seen_at=timezone.now()
    ).pk
    keys = {"move-part": "merge", "export-role": "support", "fetch-now": "customer", "keep-sample": "customer"}
    keys["agent-prompt"] = "builder"
    values = {
        "kind": "fetcher_url",
        "team": "demo",
        "name": template.name,
        "section": "projects",
        "number": 1,
        "revision": review.revision.pk,
        "label": "production",
    }
    values |= dict.fromkeys(["secret", "uidb64", "token"], "x")

    def outcome(member, name, method):
        given = values | {"pk": pks.get(name, review.pk), "key": keys.get(name, "storefront")}
        given |= {"section": "steps"} if name == "move-part" else {}
        url = reverse(name, kwargs={parameter: given[parameter] for parameter in routes()[name]})
        with transaction.atomic():
            response = getattr(client_of(member) if member else Client(), method)(url, FIELDS)
            transaction.set_rollback(True)
        assert response.status_code < 500
        if response.get("Location", "").startswith("/sign-in/?next="):
            return "sign in"
        return response.status_code if response.status_code in (403, 404, 405) and URLS[name][0] != PUBLIC else "in"

    for name, (who, method) in URLS.items():
        in_team = isinstance(who, Level)
        expected = {
            None: "in" if who == PUBLIC else "sign in",
            outsider: 404 if in_team else 403 if who == OWNER else "in",
        }
        expected |= {
            member: 403 if who == OWNER or (in_team and level < who) else "in" for level, member in members.items()
        }
        expected[admin] = "in"
        assert {member: outcome(member, name, method) for member in expected} == expected, name


@pytest.mark.parametrize("section", TYPES)
def test_another_teams_records_are_not_found(team, outsider, client_of, section, every_type):
    record = TYPES[section].rows(team).last()
    if getattr(record, "is_builtin", False):
        record = Template.objects.get(name="house_style")
    url = f"/t/other/{record.section()}/{record.key}/"
    client = client_of(outsider)
    assert {
        client.get(url).status_code,
        client.post(f"{url}edit/").status_code,
        client.post(f"{url}remove/").status_code,
    } == {404}
    assert str(record) not in text(client.get(f"/t/other/pick/{section}/"), "button")


def test_another_teams_ids_are_not_found_in_a_form_or_a_preview(team, outsider, client_of, write):
    client = client_of(outsider)
    write("mine", "Text", by=outsider)
    project, task = Project.objects.get(slug="storefront"), Task.objects.first()
    replies = [
        submit(client, "/t/other/new/tasks/", title="Mine", project=project.pk),
        submit(client, "/t/other/new/agents/", name="Mine", delegates=[Agent.objects.first().pk]),
        submit(client, "/t/other/new/scenarios/", name="Mine", task=task.pk),
        client.post("/t/other/templates/mine/preview/", {"source": "{{ task.title }}", "task": task.pk}),
        client.post("/t/other/templates/mine/choose/", {"picked": "scenario", "scenario": Scenario.objects.first().pk}),
        client.post("/t/other/templates/mine/scenario/", {"scenario_name": "Mine", "project": project.pk}),
        client.post("/t/other/projects/mine/edit/", {"pk": project.pk, "name": "Mine"}),
        client.get(f"/t/other/activity/{team.activity.first().pk}/"),
        client.post(f"/t/other/releases/{team.releases.first().pk}/roll-back/"),
        client.post(f"/t/other/members/{team.members.first().pk}/remove/"),
    ]
    assert [reply.status_code for reply in replies] == [404] * len(replies)
    assert not any(task.title in reply.text or "Storefront" in reply.text for reply in replies)


def test_request_context_is_for_admins(editor, client_of):
    client = client_of(editor)
    for url in (
        "new/headers",
        "headers/x-locale/edit",
        "headers/x-locale/duplicate",
        "context-variables/customer/remove",
    ):
        assert client.post(f"/t/demo/{url}/").status_code == 403


@pytest.mark.parametrize("level", [VIEWER, EDITOR, PUBLISHER])
def test_no_page_offers_what_its_reader_may_not_do(join, client_of, level):
    client = client_of(join(level))
    pages = [
        "",
        "members/",
        "releases/",
        "projects/storefront/",
        "roles/reviewer/",
        "routines/ship-a-change/",
        "headers/",
    ]
    for page in (*pages, "headers/x-locale/", "templates/reviewer-system/", "templates/reviewer-system/history/"):
        for control in soup(client.get(f"/t/demo/{page}")).select("[href^='/t/'], [action], [data-dialog]"):
            url = (control.get("href") or control.get("action") or control["data-dialog"]).split("#")[0]
            with transaction.atomic():
                assert getattr(client, control.get("method", "get"))(url).status_code != 403, (page, url)
                transaction.set_rollback(True)
