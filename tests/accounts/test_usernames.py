"""Usernames that differ only in letter case are one."""

import pytest
from django.test import Client

from editor.accounts.actions.members import invite
from editor.accounts.actions.people import set_password
from editor.models import Level, User
from tests.pages import submit, text

PASSWORD = "a sample passphrase"


def signed_in_as(username, password=PASSWORD):
    """Return who a sign-in lets in, or its status."""
    client = Client()
    reply = client.post("/sign-in/", {"username": username, "password": password})
    return (
        User.objects.get(pk=client.session["_auth_user_id"]).username if reply.status_code == 302 else reply.status_code
    )


@pytest.mark.parametrize(
    ("name", "other"), [("Ann", "aNN"), ("Éloïse", "éLOÏSE"), ("Strauß", "STRAUSS"), ("οδός", "ΟΔΌΣ"), ("İpek", "ipek")]
)
def test_a_name_in_another_case_signs_in_and_cannot_be_taken(admin, client, join, name, other):
    set_password(join(Level.VIEWER, name).user, PASSWORD)
    assert signed_in_as(other) == name
    link = f"/join/{invite(admin, Level.VIEWER)}/"
    assert "already exists" in text(submit(Client(), link, username=other, password1=PASSWORD, password2=PASSWORD))
    assert "already exists" in text(submit(client, "/account/", username=other))


def test_a_person_may_change_the_case_of_their_own(client):
    submit(client, "/account/", username="Owner")
    assert User.objects.get().username == "Owner"


@pytest.mark.parametrize("name", ["owner", "nobody"])
def test_failed_tries_add_up_across_cases(admin, name):
    spellings = [name[:at] + name[at:].upper() for at in range(5)]
    assert [signed_in_as(each, "wrong") for each in spellings] == [200, 200, 200, 200, 429]


def test_two_from_an_earlier_release_stay_two(join, client_of):
    first, second = join(Level.VIEWER, "Ann"), join(Level.VIEWER, "ann")
    set_password(first.user, "the first one's")
    set_password(second.user, PASSWORD)
    assert [signed_in_as("Ann", "the first one's"), signed_in_as("ann")] == ["Ann", "ann"]
    assert submit(client_of(second), "/account/", name="Ann B").status_code == 302
    assert submit(client_of(second), "/account/", username="ANN").status_code == 422
    # Signing in as one must not wipe the count of guesses at the other's password.
    assert [signed_in_as("Ann") for _ in range(4)] == [200] * 4
    assert [signed_in_as("ann"), signed_in_as("Ann")] == ["ann", 429]
