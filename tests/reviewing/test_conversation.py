"""A review of versions, from the request to its end."""

import pytest

from editor.accounts.actions.tokens import create_token
from editor.models import Level, Release, User, Version
from editor.publishing.actions import publish
from editor.site.jobs.worker import run_one
from tests.calls import Api
from tests.pages import form_fields, soup, text


@pytest.fixture
def ask(as_editor, editor, write):
    """Save a version and ask for its review."""

    def ask(source, name="developer-chat", kind="chat_task", **body):
        version = write(name, source, kind, by=editor, note=f"About {source[:9]}").latest.number
        return as_editor("POST", "reviews", {"template": name, "version": version, **body})

    return ask


def object_to(api, review, words="Too long"):
    revision = api.ok("GET", f"reviews/{review['id']}")["revision"]
    return api("POST", f"reviews/{review['id']}/request-changes", {"text": words, "revision": revision})


def page_of(client, review):
    return client.get(f"/t/demo/releases/{review['id']}/")


def test_a_second_request_revises_the_review_and_keeps_its_comments(ask, as_editor, as_publisher, approve):
    first = ask("Two")
    assert object_to(as_publisher, first.json()).json()["state"] == "changes_requested"
    stale = as_publisher.ok("GET", f"reviews/{first.json()['id']}")
    second = ask("Three", note="Shorter now")
    assert (first.status_code, second.status_code) == (201, 200)
    assert (second.json()["id"], second.json()["state"]) == (first.json()["id"], "waiting")
    address = f"reviews/{stale['id']}"
    assert "has moved" in as_publisher("POST", f"{address}/approve", {"fingerprint": stale["fingerprint"]}).text
    late = as_publisher("POST", f"{address}/request-changes", {"text": "No", "revision": stale["revision"]})
    assert "has been updated" in late.text
    assert approve(stale).json()["state"] == "live"
    done = as_editor.ok("GET", address)
    assert [each["text"] for each in done["comments"]] == ["Too long"]
    assert [each["note"] for each in done["revisions"]] == ["", "Shorter now"]
    assert as_editor.render(template="developer-chat")["text"] == "Three"


def test_a_request_that_is_sent_twice_adds_nothing(ask, as_editor):
    review = ask("Two", note="Please").json()
    assert ask("Two", note="Please").status_code == 200
    assert len(as_editor.ok("GET", f"reviews/{review['id']}")["revisions"]) == 1


def test_an_objection_that_the_approver_has_not_seen_stops_the_approval(ask, api, as_publisher):
    shown = as_publisher.ok("GET", f"reviews/{ask('Two').json()['id']}")
    object_to(api, shown)
    assert (
        "has moved"
        in as_publisher("POST", f"reviews/{shown['id']}/approve", {"fingerprint": shown["fingerprint"]}).text
    )


def test_whoever_updates_a_review_cannot_approve_it(ask, as_publisher, approve):
    review = ask("Two").json()
    as_publisher.ok("POST", "reviews", {"template": "developer-chat", "version": 2, "note": "Mine too"})
    assert approve(review).status_code == 403


@pytest.mark.parametrize(
    ("theirs", "last", "status"),
    [
        ("One\nTwo\nMy rule", "One\nTwo\nMy rule\n", 403),
        ("One\nTwo\nMy rule", "One\nTwo\n- My rule.", 403),
        ("One", "One\nMore", 403),
        ("Two\nOne", "Two\nOne\nMore", 403),
        ("One\nTwo\nMy rule", "One\nTwo\nMore", 200),
    ],
    ids=["kept", "reworded", "deleted", "reordered", "dropped"],
)
def test_saving_over_a_publishers_change_does_not_let_them_approve_it(
    admin, publisher, write, ask, approve, theirs, last, status
):
    template = write("developer-chat", "One\nTwo")
    publish(admin, "staging", {template: template.latest})
    write("developer-chat", theirs, by=publisher)
    assert approve(ask(last, label="staging").json()).status_code == status


def test_a_job_that_runs_again_answers_no_objection(ask, as_publisher):
    object_to(as_publisher, ask("Two", note="From CI").json())
    assert ask("Two", note="From CI").json()["state"] == "changes_requested"
    assert ask("Two", note="It has to be long").json()["state"] == "waiting"


def test_updating_anothers_review_shows_what_goes_and_takes_its_name(ask, publisher, write, client_of):
    review = ask("A big feature", note="Feature").json()
    write("developer-chat", "A fix", by=publisher)
    client, url = client_of(publisher), "/t/demo/templates/developer-chat/publish/"
    dialog = client.get(url)
    assert "big feature" in text(dialog, "details[open] .line.del")
    client.post(url, form_fields(dialog, "form") | {"review": "1"})
    updated = Release.objects.get(pk=review["id"])
    assert (updated.requested_by, updated.note) == (publisher.user, "")


def test_a_stale_dialog_does_not_take_a_review_back(ask, editor, write, client_of):
    review = ask("Two").json()
    write("developer-chat", "Three", by=editor)
    client, url = client_of(editor), "/t/demo/templates/developer-chat/publish/"
    stale = form_fields(client.get(url), "form")
    ask("Four")
    assert "updated since" in text(client.post(url, stale | {"review": "1"}), "[role=alert]")
    assert Release.objects.get(pk=review["id"]).title == "developer-chat v4 to production"


def test_a_service_neither_approves_nor_lets_its_maker_approve(admin, api, write, editor, as_editor, approve):
    robot = Api(create_token(admin, "CI", Level.ADMIN, is_service=True))
    write("developer-chat", "Two", by=editor)
    write("developer-cron", "Two", by=editor)
    its, anothers = (
        caller.ok("POST", "reviews", {"template": name, "version": 2})
        for caller, name in ((robot, "developer-chat"), (as_editor, "developer-cron"))
    )
    for caller, review, why in ((api, its, "Another publisher"), (robot, anothers, "service token")):
        shown = caller.ok("GET", f"reviews/{review['id']}")
        assert why in caller("POST", f"reviews/{review['id']}/approve", {"fingerprint": shown["fingerprint"]}).text
    assert approve(its).json()["state"] == "live"


def test_a_newer_release_closes_the_review_and_says_why(ask, api, admin, write, client):
    review = ask("Two", label="staging").json()
    other_label = api.ok("POST", "reviews", {"template": "developer-chat", "version": 2})
    template = write("developer-chat", "Three")
    release = publish(admin, "staging", {template: template.latest})
    page = page_of(client, review)
    assert f"{admin} put developer-chat v3 at staging." in text(page, "main")
    assert soup(page).select_one(f"main a[href$='/releases/{release.pk}/']")
    assert "Approve" not in text(page, "button")
    assert [each["id"] for each in api.ok("GET", "reviews")["items"]] == [other_label["id"]]


def test_a_set_loses_only_what_was_overtaken(ask, api, admin, write):
    write("house_style", "Two")
    review = ask("{{ context.house_style }}", label="staging", blocks=["house_style"]).json()
    block = write("house_style", "Three")
    publish(admin, "staging", {block: block.latest})
    now = api.ok("GET", f"reviews/{review['id']}")
    assert (now["state"], now["title"]) == ("waiting", "developer-chat v2 to staging")
    assert "house_style v3 at staging" in now["comments"][0]["text"]


def test_an_update_keeps_the_rest_of_the_set_and_drops_a_block_that_is_no_longer_needed(ask, write, editor):
    write("house_style", "Two", by=editor)
    write("extra", "New", "text_block", by=editor)
    first = ask("{{ context.house_style }} {{ context.extra }}", blocks=["house_style"]).json()
    second = ask("{{ context.house_style }}").json()
    assert {each["name"] for each in first["templates"]} == {"developer-chat", "house_style", "extra"}
    assert {each["name"]: each["version"] for each in second["templates"]} == {"developer-chat": 3, "house_style": 2}


def test_a_request_that_spans_two_reviews_makes_them_one(ask, as_editor, as_publisher):
    first, second = ask("Two", "house_style").json(), ask("{{ context.house_style }}").json()
    as_publisher.ok("POST", f"reviews/{second['id']}/comments", {"text": "Kept"})
    both = ask("{{ context.house_style }}!", blocks=["house_style"]).json()
    assert (both["id"], len(both["templates"])) == (first["id"], 2)
    assert as_editor.ok("GET", f"reviews/{first['id']}")["comments"][0]["text"] == "Kept"
    assert as_editor.ok("GET", f"reviews/{second['id']}")["state"] == "overtaken"


def test_the_dialog_names_the_open_review_and_an_unticked_block_leaves_it(ask, write, editor, client_of):
    write("house_style", "Two", by=editor)
    review = ask("{{ context.house_style }}", blocks=["house_style"]).json()
    write("developer-chat", "{{ context.house_style }}!", by=editor)
    client, url = client_of(editor), "/t/demo/templates/developer-chat/publish/"
    assert "In review" in text(client.get("/t/demo/templates/developer-chat/"), "#labels")
    dialog = client.get(url)
    fields = form_fields(dialog, "form")
    assert (review["title"] in text(dialog, ".notice"), fields.pop("move")) == (True, ["house_style"])
    client.post(url, form_fields(client.get(url, fields), "form") | {"review": "1"})
    assert Release.objects.get(pk=review["id"]).title == "developer-chat v3 to production"


def test_each_person_is_told_only_of_their_own_turn(ask, as_editor, as_publisher, editor, publisher, join, client_of):
    people = [client_of(each) for each in (editor, publisher, join(Level.EDITOR, "sample-other"))]

    def told():
        badges = [text(each.get("/t/demo/"), ".sidebar a[href$='releases/'] small") for each in people]
        return badges, [text(each.get("/t/demo/releases/"), "section:first-of-type .pill") for each in people]

    review = ask("Two").json()
    assert told() == (["", "1", ""], ["Waiting for review", "Waiting for you", "Waiting for review"])
    object_to(as_publisher, review)
    assert told() == (["1", "", ""], ["Changes requested Waiting for you", "Changes requested", "Changes requested"])
    assert [each.ok("GET", "reviews?state=mine")["count"] for each in (as_editor, as_publisher)] == [1, 0]
    people[0].post(f"/t/demo/releases/{review['id']}/ask-again/", {"text": "It has to be long"})
    assert told()[0] == ["", "1", ""]


def test_the_person_whose_turn_it_is_gets_one_mail(ask, as_publisher, admin, publisher, settings, mailoutbox, client):
    settings.EMAIL_HOST = "localhost"
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(email=f"{user.username}@example.com")

    def sent():
        mailoutbox.clear()
        while run_one():
            pass
        return {each.to[0].removesuffix("@example.com"): each for each in mailoutbox}

    review = ask("Two", note="Kinder <tone>").json()
    mails = sent()
    assert mails.keys() == {admin.user.username, "sample-publisher"}
    assert f"/t/demo/releases/{review['id']}/" in mails["sample-publisher"].body
    assert "Kinder <tone>" in mails["sample-publisher"].body
    ask("Three")
    assert not sent()
    object_to(as_publisher, review)
    assert [each.subject for each in sent().values()] == [
        "sample-publisher asks for changes to developer-chat v3 to production"
    ]
    client.post("/account/", {"username": admin.user.username, "email": "admin@example.com"})
    ask("Four")
    assert sent().keys() == {"sample-publisher"}


def test_a_reviewer_sees_what_changed_since_they_looked_also_after_a_reload(ask, publisher, client_of):
    client = client_of(publisher)

    def look():
        page = page_of(client, review)
        for marker in soup(page).select("[hx-post*='/seen/']"):
            client.post(marker["hx-post"])
        return text(page, "#since .line")

    review = ask("One\nTwo").json()
    assert look() == ""
    ask("One\nThree")
    ask("One\nFour")
    assert look() == look() == "One Two Four"
    assert "About One" in text(page_of(client, review), ".saves")


def test_a_comment_follows_its_line_until_that_changes(ask, as_publisher, client):
    review = ask("One\nTwo\nThree").json()
    for line in (2, 3):
        body = {"text": f"On {line}", "template": "developer-chat", "line": line}
        assert as_publisher.ok("POST", f"reviews/{review['id']}/comments", body)["version"] == 2
    ask("Zero\nOne\nTwo\n3")
    page = page_of(client, review)
    assert [each.get("data-line") for each in soup(page).select(".remark")] == ["3", None]
    assert text(page, ".quote").endswith("developer-chat v2, line 3 (changed since) Three")


@pytest.mark.parametrize(("button", "line", "why"), [("comment", 9, "no line 9"), ("ask-for-changes", "", "updated")])
def test_a_comment_that_is_refused_stays_in_its_box(ask, client, button, line, why):
    review = ask("Two").json()
    fields = form_fields(page_of(client, review), "#comment") | {"text": "A long thought", "line": line}
    ask("Three")
    refused = client.post(f"/t/demo/releases/{review['id']}/{button}/", fields)
    assert why in text(refused, "[role=alert]")
    assert form_fields(refused, "#comment")["text"] == ["A long thought"]


def test_a_comment_cannot_quote_another_teams_text(ask, client, outsider, write):
    review, secret = ask("Two").json(), write("theirs", "Their secret", by=outsider)
    refused = client.post(
        f"/t/demo/releases/{review['id']}/comment/", {"text": "?", "version": secret.latest_id, "line": 1}
    )
    assert (refused.status_code, "Their secret" in refused.text) == (422, False)


def test_a_review_that_no_one_can_approve_says_so(api, client, write, reviewed):
    write("developer-chat", "Two")
    assert "No one could approve" in text(client.get("/t/demo/templates/developer-chat/publish/"), ".notice")
    review = api.ok("POST", "reviews", {"template": "developer-chat", "version": 2})
    assert "No one can approve this" in text(page_of(client, review), ".notice")


@pytest.mark.parametrize(("is_own", "had", "has"), [(True, "", "Why"), (True, "Mine", "Mine"), (False, "", "")])
def test_the_dialogs_note_becomes_that_of_ones_own_bare_version(client, admin, editor, write, is_own, had, has):
    template = write("developer-chat", "Two", by=admin if is_own else editor, note=had)
    url = "/t/demo/templates/developer-chat/publish/"
    client.post(url, form_fields(client.get(url), "form") | {"note": "Why"})
    assert Version.objects.get(pk=template.latest_id).note == has
