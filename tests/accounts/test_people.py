import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from editor.accounts.actions.members import invite
from editor.accounts.actions.people import make_sign_in_link, set_password
from editor.accounts.forms import JoinForm
from editor.models import Invitation, Level, Member, SignInLink, Team, Template, User
from tests.pages import form_fields, submit, text

PASSWORD = "a sample passphrase"
NEWCOMER = {"username": "sample-newcomer", "password1": PASSWORD, "password2": PASSWORD}


def invitation(client, **fields):
    return text(client.post("/t/demo/members/invite/", {"level": Level.VIEWER, **fields}), "#invitation-link")


def sign_in(password, address="192.0.2.1"):
    return Client(REMOTE_ADDR=address).post("/sign-in/", {"username": "owner", "password": password}).status_code


def test_an_invitation_makes_one_account_once(client):
    link, newcomer = invitation(client), Client()
    assert submit(newcomer, link, **NEWCOMER).url == "/t/demo/"
    assert newcomer.get("/t/demo/").status_code == 200
    assert Member.objects.get(user__username="sample-newcomer").level == Level.VIEWER
    assert Client().get(link).status_code == 410
    assert link.split("/")[-2] not in client.get("/t/demo/activity/").text


def test_joining_again_after_a_lost_reply_leads_into_the_team(client, outsider, client_of):
    link, retrying, known = invitation(client), Client(), client_of(outsider)
    Client().post(link, NEWCOMER)
    assert "has been used" in text(retrying.get(link))
    assert retrying.post(link, NEWCOMER).url == retrying.get(link).url == "/t/demo/"
    assert retrying.get("/t/demo/").status_code == 200
    link = invitation(client)
    assert [known.post(link).url for _ in range(2)] == ["/t/demo/"] * 2
    assert "Revoke" not in text(client.get("/t/demo/members/"))


def test_a_retry_that_overlaps_the_first_try_leads_into_the_team(client, monkeypatch):
    link, check = invitation(client), JoinForm.full_clean

    def check_after_the_first_try(form):
        monkeypatch.setattr(JoinForm, "full_clean", check)
        Client().post(link, NEWCOMER)
        check(form)

    monkeypatch.setattr(JoinForm, "full_clean", check_after_the_first_try)
    assert Client().post(link, NEWCOMER).url == "/t/demo/"


def test_a_used_invitation_lets_no_one_else_in_and_limits_guesses(client, outsider, client_of):
    link = invitation(client)
    Client().post(link, NEWCOMER)
    assert client_of(outsider).post(link).status_code == 410
    assert Client().post(link, NEWCOMER | {"username": "sample-other"}).status_code == 410
    guesses = [Client().post(link, NEWCOMER | {"password1": "a wrong guess"}).status_code for _ in range(5)]
    assert [*guesses, Client().post(link, NEWCOMER).status_code] == [410] * 4 + [429] * 2


def test_an_invitation_never_signs_anyone_in_as_someone_else(client, outsider):
    reply = submit(Client(), invitation(client), **NEWCOMER | {"username": outsider.user.username})
    assert "already exists" in text(reply)


def test_a_person_joins_a_second_team(client, outsider, client_of):
    other = client_of(outsider)
    submit(other, invitation(client))
    assert text(other.get("/teams/"), ".rows") == "Demo team Viewer Other team Admin"


def test_an_invitation_ends_with_time_revocation_or_its_makers_rank(client, join, client_of):
    second = join(Level.ADMIN)
    links = [invitation(client), invitation(client), invitation(client_of(second))]
    expired, revoked, _ = Invitation.objects.order_by("pk")
    Invitation.objects.filter(pk=expired.pk).update(expires_at=timezone.now())
    client.post(f"/t/demo/invitations/{revoked.pk}/revoke/")
    client.post(f"/t/demo/members/{second.pk}/level/", {"level": Level.EDITOR})
    assert [Client().get(link).status_code for link in links] == [410] * 3


def test_an_invitation_is_mailed_where_smtp_is_set(client, settings, mailoutbox):
    invitation(client, email="first@example.com")
    settings.EMAIL_HOST = "mail.example.com"
    link = invitation(client, email="second@example.com")
    (mail,) = mailoutbox
    assert mail.to == ["second@example.com"]
    assert link.replace("http://testserver", settings.GALLEY_URL) in mail.body


def test_the_last_admin_cannot_leave_or_step_down(client, admin, editor):
    assert "last admin" in text(client.post("/t/demo/members/leave/", follow=True))
    assert "last admin" in text(client.post(f"/t/demo/members/{admin.pk}/level/", {"level": 2}, follow=True))
    client.post(f"/t/demo/members/{editor.pk}/level/", {"level": Level.ADMIN})
    assert client.post("/t/demo/members/leave/").url == "/teams/"


def test_a_removed_member_is_out_at_once_and_their_versions_stay(client, editor, client_of, write):
    theirs = client_of(editor)
    template = write("theirs", "Text", by=editor)
    client.post(f"/t/demo/members/{editor.pk}/remove/")
    assert theirs.get("/t/demo/").status_code == 404
    assert template.versions.get().author == editor.user


def test_failed_sign_ins_cool_off_for_that_address_alone(admin):
    set_password(admin.user, PASSWORD)
    assert [sign_in("wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in(PASSWORD) == 429
    assert sign_in(PASSWORD, "192.0.2.2") == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert sign_in(PASSWORD) == 302


def test_a_password_is_reset_by_mail_once(admin, settings, mailoutbox):
    settings.EMAIL_HOST = "mail.example.com"
    User.objects.update(email="owner@example.com")
    set_password(admin.user, "the forgotten one")
    for email in ("nobody@example.com", "Owner@example.com"):
        assert Client().post("/forgotten-password/", {"email": email}).url == "/sign-in/"
    (mail,) = mailoutbox
    link, browser = re.search(re.escape(settings.GALLEY_URL) + r"(\S+)", mail.body)[1], Client()
    submit(browser, browser.get(link).url, new_password1=PASSWORD, new_password2=PASSWORD)
    assert sign_in(PASSWORD) == 302
    assert "expired" in text(Client().get(link))


def test_changing_a_password_needs_the_old_one(admin, client_of):
    set_password(admin.user, PASSWORD)
    reply = submit(
        client_of(admin), "/account/password/", new_password1="another phrase", new_password2="another phrase"
    )
    assert "Old password" in text(reply, "[role=alert]")


@pytest.mark.parametrize("labels", ["latest", "Two words"])
def test_settings_refuse_a_bad_label(client, labels):
    assert submit(client, "/t/demo/settings/", reviewed_labels=labels).status_code == 422


def test_a_team_is_created_renamed_and_deleted(client):
    assert submit(client, "/teams/new/", name="Second team").url == "/t/second-team/"
    warned = submit(client, "/t/demo/settings/", name="Shop", slug="shop")
    assert "Links to /t/demo/" in text(warned, "[role=alert]")
    assert client.post("/t/demo/settings/", form_fields(warned)).url == "/t/shop/settings/"
    client.post("/t/shop/settings/delete/", {"slug": "demo"})
    assert Team.objects.count() == 2
    client.post("/t/shop/settings/delete/", {"slug": "shop"})
    assert {template.team.slug for template in Template.objects.all()} == {"second-team"}


def test_a_stale_settings_form_does_not_turn_review_off(client):
    opened = form_fields(client.get("/t/demo/settings/"))
    submit(client, "/t/demo/settings/", reviewed_labels="production")
    client.post("/t/demo/settings/", form_fields(client.post("/t/demo/settings/", opened | {"name": "Renamed"})))
    assert Team.objects.values_list("name", "reviewed_labels").get() == ("Renamed", ["production"])


def test_a_sign_in_link_works_once_and_until_it_expires(admin):
    def lets_in(secret):
        visitor = Client()
        visitor.get(f"/sign-in/{secret}/")
        return visitor.get("/t/demo/").status_code == 200

    used, late = make_sign_in_link(admin.user), make_sign_in_link(admin.user)
    assert [lets_in(used), lets_in(used)] == [True, False]
    SignInLink.objects.update(expires_at=timezone.now())
    assert not lets_in(late)


def test_a_member_who_opens_an_invitation_is_told_that_it_was_not_used(admin, editor, client_of):
    reply = client_of(editor).get(f"/join/{invite(admin, Level.ADMIN)}/", follow=True)
    assert "in this team already, at the editor level" in text(reply)


@pytest.mark.parametrize("origin", ["http://testserver", "https://other.example"])
def test_a_stale_form_is_offered_again_only_from_this_site_and_without_its_secrets(admin, origin):
    browser = Client(enforce_csrf_checks=True, headers={"Origin": origin})
    for _ in ("signed out", "signed in"):
        page = browser.post("/t/demo/endpoints/new/", {"name": "Typed by me", "credential": "sample-hush"})
        assert ("Typed by me" in page.text, "sample-hush" in page.text) == (origin == "http://testserver", False)
        browser.force_login(admin.user)
