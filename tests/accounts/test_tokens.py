from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import OperationalError, connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from editor.accounts.actions.members import change_level
from editor.accounts.actions.people import make_sign_in_link
from editor.accounts.actions.tokens import create_token, keep_token, revoke_token
from editor.models import Level, Member, Template, Token, User
from tests.calls import Api
from tests.pages import submit, text

VIEWER, EDITOR, PUBLISHER, ADMIN = Level
TOKENS = "/t/demo/tokens/"


def status(api):
    return api("GET", "templates").status_code


def test_a_service_acts_under_its_own_name_and_is_no_person(client, team):
    api = Api(text(submit(client, TOKENS, name="Deploy", level=ADMIN), "#secret"))
    api.publish("hello", "one")
    service = Template.objects.get(name="hello").latest.author
    assert (str(service), service.maker.username) == ("Deploy (service)", "owner")
    assert "Deploy (service) published" in text(client.get("/t/demo/activity/"))
    assert "Deploy" not in text(client.get("/t/demo/members/"))
    assert "last admin" in text(client.post("/t/demo/members/leave/", follow=True))
    assert client.post(f"/t/demo/members/{team.members.get(user=service).pk}/remove/").status_code == 404
    visitor = Client()
    visitor.get(f"/sign-in/{make_sign_in_link(service)}/")
    assert visitor.get("/t/demo/").status_code == 302

    client.post(f"{TOKENS}{Token.objects.get().pk}/revoke/")
    assert (status(api), team.members.count()) == (401, 1)
    assert "Deploy (service)" in text(client.get("/t/demo/templates/hello/history/"))


def test_anyone_makes_a_personal_token_up_to_their_level(editor, api, client_of):
    client = client_of(editor)
    assert submit(client, TOKENS, name="Mine", level=PUBLISHER).status_code == 422
    page = submit(client, TOKENS, name="Mine", level=EDITOR, is_service="on", resolves_credentials="on")
    token = editor.tokens.get()
    assert (text(page, "tbody th"), token.level, token.resolves_credentials) == ("Mine", EDITOR, False)
    assert status(Api(text(page, "#secret"))) == 200
    for level, powers in [(PUBLISHER, {}), (VIEWER, {"is_service": True}), (VIEWER, {"resolves_credentials": True})]:
        with pytest.raises(PermissionDenied):
            create_token(editor, "More", level, **powers)
    replies = [client.post(f"{TOKENS}{each.pk}/revoke/").status_code for each in Token.objects.all()]
    assert (replies, Token.objects.get().name) == ([302, 403], "Sample")


def test_only_a_token_that_an_admin_made_runs_fetchers(admin, editor, api, upstream):
    upstream.answer = lambda request: (200, [b"wet"])
    api.ok(
        "PUT", "context-variables/weather", {"url": upstream.url + "/", "default": "calm", "credential": "sample-key"}
    )
    api.publish("hello", "{{ weather }}")
    theirs = Api(create_token(editor, "Mine", EDITOR))
    keep_token(admin, editor.tokens.get())
    reply = theirs.render(template="hello")
    assert (reply["text"], upstream.requests) == ("calm", [])
    assert "a token that an admin made" in reply["warnings"][0]["message"]
    assert Api(create_token(admin, "Agent", VIEWER, is_service=True)).render(template="hello")["text"] == "wet"


def test_a_token_is_kept_with_its_secret_and_only_the_rights_that_it_has_now(client, join):
    maker = join(ADMIN)
    api = Api(create_token(maker, "Old", ADMIN, resolves_credentials=True, days=3))
    Member.objects.filter(pk=maker.pk).update(level=EDITOR)
    before = Token.objects.get()
    pages = [text(client.post(f"{TOKENS}{before.pk}/keep/", follow=True), "#toasts") for _ in range(2)]
    assert pages == ["Old is now a service token, with the same secret.", "Old is a service token already."]
    token = Token.objects.get()
    assert (token.level_now, token.may_resolve_credentials, token.expires_at) == (EDITOR, False, before.expires_at)
    assert (status(api), User.objects.get(maker=maker.user)) == (200, token.member.user)


def test_a_token_that_changed_meanwhile_is_judged_as_it_is(admin, editor):
    create_token(editor, "Mine", VIEWER)
    stale = Token.objects.select_related("member__user").get()
    Token.objects.update(expires_at=timezone.now())
    with pytest.raises(ValidationError, match="has expired"):
        keep_token(admin, stale)
    Token.objects.update(expires_at=None)
    keep_token(admin, stale)
    with pytest.raises(PermissionDenied):
        revoke_token(editor, stale)
    with pytest.raises(ValidationError, match="no longer in this team"):
        change_level(admin, Token.objects.get().member, ADMIN)


def test_a_kept_token_goes_on_importing_its_own_files(admin, editor):
    api = Api(create_token(editor, "Pipeline", EDITOR))
    api.ok("POST", "import", {"files": {"greet.jinja": "One"}})
    api.ok("POST", "templates/greet/versions", {"source": "Edited here"})
    before = api.ok("POST", "import", {"files": {"greet.jinja": "One"}})
    keep_token(admin, editor.tokens.get())
    assert api.ok("POST", "import", {"files": {"greet.jinja": "One"}}) == before


def test_a_call_writes_nothing_and_a_busy_token_is_stored_once_a_minute(client, api, token_uses):
    def writes(work):
        with CaptureQueriesContext(connection) as queries:
            work()
        return sum(query["sql"].startswith("UPDATE") for query in queries)

    def last_use():
        return text(client.get(TOKENS), "[data-heading='Last use']")

    assert last_use() == "never"
    Token.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert last_use().startswith("unknown, but none since")
    for age, expected in [(None, 1), (timedelta(seconds=5), 0), (timedelta(minutes=2), 1)]:
        Token.objects.update(last_used_at=age and timezone.now() - age)
        assert (writes(lambda: [status(api) for _ in range(3)]), writes(token_uses.write)) == (0, expected)
    assert last_use().endswith(("now", "ago"))


def test_a_use_is_kept_while_the_database_is_busy(api, token_uses):
    def busy(*statement):
        raise OperationalError("another write has taken too long")

    timers = []
    token_uses.write_soon = lambda: timers.append("started")
    status(api)
    status(api)
    with transaction.atomic(), connection.execute_wrapper(busy):
        token_uses.write()
    assert (Token.objects.get().last_used_at, len(timers)) == (None, 2)
    token_uses.write()
    assert (Token.objects.get().was_never_used, len(timers)) == (False, 2)
