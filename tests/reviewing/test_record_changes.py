"""A change to an instruction goes through a review where it would take an admin."""

import pytest

from editor.models import Level, Release, Skill, Variable
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from galley.folders.package import Item, Package
from tests.pages import form_fields, soup, submit, text

SKILL = "/t/demo/skills/commit-messages/"


@pytest.fixture
def printed(api):
    api.publish(
        "developer-chat", "{% for each in available.skills %}{{ each.instructions }}{% endfor %} for {{ shop_name }}"
    )


@pytest.fixture
def propose(printed, as_editor):
    return lambda section, key, fields: as_editor(
        "POST", "reviews/records", {"section": section, "key": key, "fields": fields}
    )


def prompt(api):
    return api.render(agent="builder", kind="chat_task")["messages"][-1]["content"]


def test_a_refused_form_offers_a_review_that_shows_values_and_renders(
    printed, reviewed, editor, publisher, client_of, api
):
    writer, reviewer = client_of(editor), client_of(publisher)
    refused = submit(writer, f"{SKILL}edit/", instructions="Write haiku.")
    assert "Ask for review" in text(refused, "button")
    url = writer.post(f"{SKILL}edit/", form_fields(refused) | {"review": "1", "review_note": "Poetry"})["Location"]
    assert "haiku" not in prompt(api)
    page = reviewer.get(url)
    assert "Poetry" in text(page, "#conversation")
    assert "Write haiku" in text(page, "h3 + .diff .line.ins")
    assert "A chat run of builder at production" in text(page, "summary")
    assert "haiku" in text(page, "details .line.ins")
    assert "haiku" not in prompt(api)
    reviewer.post(f"{url}approve/", {"seen": soup(page).select_one("[name=seen]")["value"]})
    assert "Write haiku." in prompt(api)
    assert "Applied" in text(reviewer.get(url), "h1")


def test_revising_starts_from_what_was_proposed_and_can_take_a_field_back(propose, editor, client_of, as_editor):
    review = propose("skills", "commit-messages", {"instructions": "Haiku.", "name": "Poems"}).json()
    writer = client_of(editor)
    link = soup(writer.get(f"/t/demo/releases/{review['id']}/")).select_one("a[href*=revises]")["href"]
    assert form_fields(writer.get(link))["name"] == ["Poems"]
    submit(writer, link, name=Skill.objects.get(slug="commit-messages").name, review="1")
    assert as_editor.ok("GET", f"reviews/{review['id']}")["new_fields"] == {"instructions": "Haiku."}
    submit(writer, f"{SKILL}edit/", name="Verse", review="1")
    assert as_editor.ok("GET", f"reviews/{review['id']}")["new_fields"] == {"instructions": "Haiku.", "name": "Verse"}


def test_two_revisions_at_once_are_merged_and_a_clash_is_shown_first(propose, editor, client_of, as_editor):
    review = propose("skills", "commit-messages", {"instructions": "Haiku."}).json()
    writer = client_of(editor)
    link = soup(writer.get(f"/t/demo/releases/{review['id']}/")).select_one("a[href*=revises]")["href"]
    opened = form_fields(writer.get(link)) | {"review": "1"}

    def proposed():
        return as_editor.ok("GET", f"reviews/{review['id']}")["new_fields"]

    writer.post(link, opened | {"instructions": "Sonnets."})
    writer.post(link, opened | {"name": "Poems"})
    assert proposed() == {"name": "Poems", "instructions": "Sonnets."}
    clash = writer.post(link, opened | {"instructions": "Prose."})
    assert ("Theirs is: Sonnets." in text(clash, "[role=alert]"), proposed()["instructions"]) == (True, "Sonnets.")
    writer.post(link, form_fields(clash) | {"review": "1"})
    assert proposed() == {"name": "Poems", "instructions": "Prose."}


def test_a_default_a_slot_a_new_record_and_a_deletion_can_each_be_reviewed(api, propose, approve):
    assert approve(propose("team-variables", "shop_name", {"default": "Acme"}).json()).json()["state"] == "applied"
    assert prompt(api).endswith("for Acme")
    approve(propose("skills", "rhyme", {"name": "Rhyme", "instructions": "Rhyme."}).json())
    approve(propose("agents", "builder", {"skills": ["rhyme"]}).json())
    assert "Rhyme." in prompt(api)
    approve(propose("skills", "rhyme", None).json())
    assert "Rhyme." not in prompt(api)
    approve(propose("roles", "developer", {"chat_task": "support-chat"}).json())
    assert api.ok("GET", "roles/developer")["chat_task"] == "support-chat"


def test_a_change_to_the_same_field_closes_the_review_and_one_to_another_is_kept(api, propose, approve):
    review = propose("skills", "commit-messages", {"instructions": "Haiku."}).json()
    api.ok("PATCH", "skills/commit-messages", {"name": "Renamed"})
    approve(review)
    assert list(Skill.objects.filter(slug="commit-messages").values_list("name", "instructions")) == [
        ("Renamed", "Haiku.")
    ]
    review = propose("skills", "commit-messages", {"instructions": "Limericks."}).json()
    api.ok("PATCH", "skills/commit-messages", {"instructions": "Prose."})
    closed = api.ok("GET", f"reviews/{review['id']}")
    assert (closed["state"], closed["why_overtaken"].endswith("changed its instructions.")) == ("overtaken", True)


def test_an_import_of_the_same_field_closes_the_review(api, admin, propose):
    review = propose("skills", "commit-messages", {"instructions": "Haiku."}).json()
    import_package(
        admin,
        Package({"skills": [Item({"slug": "commit-messages", "instructions": "Prose."})]}),
        Options(overwrite=True),
    )
    assert api.ok("GET", f"reviews/{review['id']}")["state"] == "overtaken"


def test_an_approval_covers_only_the_agents_that_were_shown(api, propose, as_publisher):
    review = propose("skills", "commit-messages", {"instructions": "Haiku."}).json()
    shown = as_publisher.ok("GET", f"reviews/{review['id']}")
    api.ok("PATCH", "agents/checker", {"skills": ["commit-messages"]})
    assert (
        "has moved"
        in as_publisher("POST", f"reviews/{review['id']}/approve", {"fingerprint": shown["fingerprint"]}).text
    )


def test_no_review_hands_out_a_credential_even_if_an_admin_approves(api, propose):
    api.ok("PUT", "mcp-servers/plain", {"name": "Plain"})
    review = propose("agents", "checker", {"mcp_servers": ["plain"]}).json()
    api.ok("PATCH", "mcp-servers/plain", {"credential": "sample-key"})
    shown = api.ok("GET", f"reviews/{review['id']}")
    assert "who gets the headers" in shown["errors"][0]
    assert api("POST", f"reviews/{review['id']}/approve", {"fingerprint": shown["fingerprint"]}).status_code == 403
    assert Release.objects.get(pk=review["id"]).is_waiting
    assert propose("agents", "checker", {"mcp_servers": ["plain"]}).status_code == 403
    assert propose("mcp-servers", "plain", {"credential": "another"}).status_code == 403


@pytest.mark.parametrize(
    ("section", "key", "fields", "why"),
    [
        ("team-variables", "shop_name", None, "would break what is published"),
        ("skills", "commit-messages", {}, "Nothing has changed"),
        ("projects", "storefront", {"name": "Shop"}, "not reviewed"),
        ("headers", "x-locale", {"required": True}, "admin level"),
    ],
)
def test_what_could_never_be_approved_is_refused_at_once(propose, section, key, fields, why):
    assert why in propose(section, key, fields).text
    assert not Release.objects.exclude(section="")


def test_a_refused_deletion_offers_a_review(printed, reviewed, editor, client_of):
    writer = client_of(editor)
    assert "Ask for review" in text(writer.post(f"{SKILL}remove/"), "button")
    page = writer.post(f"{SKILL}remove/", {"review": "1"}, follow=True)
    assert text(page, "h1").startswith("Delete the skill")
    assert Skill.objects.filter(slug="commit-messages").exists()


@pytest.mark.django_db(transaction=True)
def test_a_viewer_reads_the_preview_and_nothing_of_it_is_kept(propose, join, client_of, api):
    review = propose("team-variables", "shop_name", {"default": "Acme"}).json()
    before = prompt(api)
    assert "Acme" in text(client_of(join(Level.VIEWER)).get(f"/t/demo/releases/{review['id']}/"), "details .line.ins")
    assert (prompt(api), "Acme" in Variable.objects.get(name="shop_name").default) == (before, False)
