"""Demoting, removing and leaving."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from editor.accounts.actions.members import remove_member
from editor.accounts.actions.tokens import create_token
from editor.accounts.stepping_down import Fate
from editor.models import Level, Member, Team, Token
from tests.calls import Api
from tests.pages import form_fields, submit, text

VIEWER, EDITOR, PUBLISHER, ADMIN = Level
WITH_CREDENTIALS = {"agent": "builder", "kind": "chat_task", "credentials": True}


@pytest.fixture
def ann(join):
    return join(ADMIN, "ann")


@pytest.fixture
def used(token_uses):
    def used(member, name, level, **powers):
        api = Api(create_token(member, name, level, **powers))
        api.ok("GET", "templates")
        token_uses.write()
        return api

    return used


def confirm(client, page, **fates):
    chosen = {f"token-{Token.objects.get(name=name).pk}": fate for name, fate in fates.items()}
    return client.post(page.request["PATH_INFO"], form_fields(page, "main form") | chosen)


def logged(team, count):
    return [(f"{entry.verb} {entry.subject}", entry.changes) for entry in team.activity.all()[:count]][::-1]


def test_removing_asks_about_each_token_and_logs_its_fate(client, team, ann, used):
    agent, pipeline = used(ann, "agent", ADMIN, resolves_credentials=True), used(ann, "pipeline", PUBLISHER)
    laptop = Api(create_token(ann, "laptop", EDITOR))
    create_token(ann, "expired", VIEWER, days=1)
    Token.objects.filter(name="expired").update(expires_at=timezone.now())
    page = client.post(f"/t/demo/members/{ann.pk}/remove/")
    assert text(page, "legend") == "laptop Editor pipeline Publisher agent Admin credentials"
    assert "Last use: never" in text(page)
    assert confirm(client, page, agent="keep").status_code == 422
    assert ann.tokens.count() == 4

    assert confirm(client, page, agent="viewer", pipeline="keep", laptop="follow").url == "/t/demo/members/"
    assert "credentials" in agent.render(**WITH_CREDENTIALS)
    assert agent("POST", "templates", {"name": "new", "kind": "system"}).status_code == 403
    assert laptop("GET", "templates").status_code == 401
    handed = ["belongs to", "ann", "the team"]
    assert logged(team, 4) == [
        ("revoked ann's token laptop", []),
        ("kept ann's token pipeline as a service token", [handed]),
        ("kept ann's token agent as a service token", [handed, ["level", "Admin", "Viewer"]]),
        ("removed ann", [["level", "Admin", ""]]),
    ]
    pipeline.publish("hello", "one")


def test_demoting_asks_only_about_tokens_that_lose_something(client, team, ann, used):
    agent, pipeline = used(ann, "agent", VIEWER, resolves_credentials=True), used(ann, "pipeline", PUBLISHER)
    used(ann, "reader", VIEWER)
    page = client.post(f"/t/demo/members/{ann.pk}/level/", {"level": EDITOR})
    assert text(page, "legend") == "pipeline Publisher agent Viewer credentials"
    assert all(f"It would lose {loss}." in text(page) for loss in ("credentials", "the publisher level"))
    confirm(client, page, agent="keep", pipeline="follow")
    assert logged(team, 3)[0] == ("changed ann's token pipeline", [["level", "Publisher", "Editor"]])
    assert "credentials" in agent.render(**WITH_CREDENTIALS)
    assert pipeline("PUT", "templates/developer-chat/labels/staging", {"version": 1}).status_code == 403
    assert client.post(f"/t/demo/members/{ann.pk}/level/", {"level": ADMIN}).status_code == 302


def test_a_demoted_admins_agent_keeps_its_credentials_without_the_admin_level(client, ann, used):
    agent = used(ann, "agent", ADMIN, resolves_credentials=True)
    confirm(client, client.post(f"/t/demo/members/{ann.pk}/level/", {"level": PUBLISHER}), agent="viewer")
    assert "credentials" in agent.render(**WITH_CREDENTIALS)
    assert Token.objects.get().level_now == VIEWER


def test_only_an_admin_keeps_a_token_on_leaving(ann, editor, client_of, used):
    theirs, hers = used(editor, "theirs", EDITOR), used(ann, "hers", EDITOR)
    with pytest.raises(PermissionDenied):
        remove_member(editor, editor, {editor.tokens.get().pk: Fate.KEEP})
    client = client_of(editor)
    page = client.get("/t/demo/members/leave/")
    assert "ask an admin to make it a service token" in text(page)
    assert confirm(client, page, theirs="keep").status_code == 422
    assert confirm(client, page).url == "/teams/"
    client = client_of(ann)
    assert confirm(client, client.get("/t/demo/members/leave/"), hers="keep").url == "/teams/"
    assert [api("GET", "templates").status_code for api in (theirs, hers)] == [401, 200]


def test_a_token_that_the_page_did_not_show_never_stops(client, admin, ann, used):
    page = client.get(f"/t/demo/members/{ann.pk}/remove/")
    late = used(ann, "late", VIEWER)
    assert "The token late" in text(confirm(client, page), "[role=alert]")
    with pytest.raises(ValidationError, match="ann's token late"):
        remove_member(admin, ann)
    assert late("GET", "templates").status_code == 200


def test_a_service_token_outlives_its_maker_who_is_said_to_know_it(client, ann, used):
    agent = used(ann, "agent", VIEWER, is_service=True, resolves_credentials=True)
    page = client.get(f"/t/demo/members/{ann.pk}/remove/")
    assert "ann has seen their secrets" in text(page)
    confirm(client, page)
    assert not Member.objects.filter(pk=ann.pk).exists()
    assert "credentials" in agent.render(**WITH_CREDENTIALS)


def test_settings_warn_for_as_long_as_one_person_can_approve(client, admin, join):
    def warning():
        return text(client.get("/t/demo/settings/"), ".notice.warning")

    create_token(admin, "Pipeline", PUBLISHER, is_service=True)
    assert not warning()
    submit(client, "/t/demo/settings/", reviewed_labels="production")
    assert "owner is the only person" in warning()
    join(PUBLISHER)
    assert not warning()


@pytest.mark.parametrize("step", ["remove", "level"])
def test_losing_the_second_publisher_is_warned_of_first(client, join, editor, step):
    second = join(PUBLISHER)
    stale = client.get(f"/t/demo/members/{second.pk}/remove/")
    Team.objects.update(reviewed_labels=["production"])
    assert confirm(client, stale).status_code == 422
    assert client.post(f"/t/demo/members/{editor.pk}/{step}/", {"level": VIEWER}).status_code == 302
    page = client.post(f"/t/demo/members/{second.pk}/{step}/", {"level": EDITOR})
    assert "owner would be the only person" in text(page, ".notice.warning")
    assert Member.objects.get(pk=second.pk).level == PUBLISHER
    confirm(client, page)
    assert "owner is the only person" in text(client.get("/t/demo/members/"))
