import pytest

from editor.models import Agent, Document, Project, Role, Routine, Scenario, Task, Template, Variable
from editor.records.pages import TYPES
from tests.pages import form_fields, soup, submit, text

NEW = {
    "endpoints": {"name": "Triage", "url": "https://models.example/v1", "model_names": "small"},
    "templates": {"name": "triage"},
    "blocks": {"name": "triage"},
    "memories": {"content": "Triage", "category": "work"},
    "tasks": {"title": "Triage"},
    "team-variables": {"name": "triage"},
    "headers": {"name": "triage"},
    "context-variables": {"name": "triage"},
}


@pytest.mark.parametrize("section", sorted(TYPES.keys() - {"delegations", "expectations"}))
def test_a_record_is_created_found_edited_duplicated_and_removed(client, team, section):
    parents = {"project": Project.of(team).get(slug="storefront").pk, "routine": Routine.of(team).first().pk}
    typed = NEW.get(section, {"name": "Triage"})
    assert submit(client, f"/t/demo/new/{section}/", **parents, **typed).status_code == 302

    def found():
        links = soup(client.get(f"/t/demo/{section}/?q=TRIAGE")).select("tbody th a")
        return [link["href"].partition("?")[0] for link in links]

    (url,) = found()
    assert url.endswith("/triage/")
    assert "triage" in text(client.get(url), "h1").lower()
    assert submit(client, f"{url}edit/").status_code == 302
    assert submit(client, f"{url}duplicate/").status_code == 302
    (copy,) = set(found()) - {url}
    assert client.post(f"{url}remove/").status_code == 302
    assert found() == [copy]


@pytest.mark.parametrize("section", TYPES)
def test_saving_a_form_untouched_changes_nothing(client, team, section, every_type):
    rows = TYPES[section].rows(team)
    columns = [field.attname for field in rows.model._meta.fields if field.name != "updated_at"]
    before = list(rows.values(*columns))
    assert before
    for row in rows.all():
        assert submit(client, f"/t/demo/{row.section()}/{row.key}/edit/").status_code == 302
    assert list(rows.values(*columns)) == before


def test_an_empty_list_says_what_it_is_for(outsider, client_of):
    page = text(client_of(outsider).get("/t/other/roles/"))
    assert "No roles yet" in page
    assert "A role holds the templates" in page


def test_lists_are_paged_and_keep_their_search(client, team):
    project = Project.of(team).first()
    Task.objects.bulk_create(Task(team=team, project=project, title=f"Chore {n}", slug=f"c{n}") for n in range(70))
    first = client.get("/t/demo/tasks/?q=chore")
    assert "1–50 of 70" in text(first)
    second = client.get("/t/demo/tasks/" + soup(first).find("a", string="Next")["href"])
    assert len(soup(second).select("tbody tr")) == 20


def test_search_ignores_the_case_of_any_alphabet(client):
    submit(client, "/t/demo/new/skills/", name="Überprüfung (neu)")
    assert "Überprüfung" in text(client.get("/t/demo/skills/", {"q": "üBERPRÜFUNG (NEU"}), "tbody")


@pytest.mark.parametrize(
    ("section", "typed", "message"),
    [
        ("projects", {"metadata": '{"a": 1,}'}, "Metadata : This is not JSON. Line 1, column"),
        ("projects", {"metadata": '{"a": 1, "a": 2}'}, 'the key "a" twice'),
        ("projects", {"metadata": "[1]"}, "Metadata : This must be a JSON object"),
        ("projects", {"metadata": '{"a": NaN}'}, "no NaN"),
        ("projects", {"metadata": '{"a": "\\ud800"}'}, "lone surrogate"),
        ("projects", {"metadata": '{"a": "\\u0000"}'}, "NUL"),
        ("projects", {"metadata": '{"a":' + "[" * 5000}, "nests more than 32"),
        ("projects", {"repo_url": "git@example.com:a.git"}, "Target branch : A linked repository needs"),
        ("projects", {"slug": "storefront"}, "Slug : Another project has the slug storefront"),
        ("projects", {"name": "\u200b"}, "Name : This field cannot be blank"),
        ("templates", {"name": "two words"}, "Name : Use only letters"),
        ("templates", {"name": "developer-chat"}, "Another template has the name"),
        ("blocks", {"name": "memory"}, "A new template needs another name"),
        ("team-variables", {"name": "task.title"}, "Name :"),
        ("team-variables", {"name": "shop_name.short"}, "cannot be a part of another"),
        ("team-variables", {"schema": '{"type": "text"}'}, "Schema : This is not a JSON Schema"),
        ("team-variables", {"schema": "true"}, "Schema : This must be a JSON object"),
        ("team-variables", {"schema": '{"$ref": "other.json"}'}, "must point at a part of this schema"),
        ("team-variables", {"schema": '{"type": "integer"}', "sample": "1.5"}, "Sample : This does not fit the schema"),
        ("team-variables", {"schema": '{"$ref": "#/type", "type": "string"}'}, "must point at a part"),
        ("team-variables", {"schema": '{"$ref": "#/minimum/x", "minimum": 1}'}, "must point at a part"),
        ("team-variables", {"schema": '{"type": "number", "multipleOf": 2.5}', "sample": "9" * 400}, "multiple of"),
        ("team-variables", {"name": "customer.tier"}, "customer is a context variable"),
        ("context-variables", {"name": "shop_name"}, "shop_name is a team variable"),
        ("headers", {"secret": "on", "sample": "k"}, "A secret header has no sample"),
    ],
)
def test_a_bad_form_names_the_field_and_keeps_what_was_typed(client, section, typed, message):
    typed = {"name": "fine", "description": "  Kept,\r\nas typed. ", **typed}
    response = submit(client, f"/t/demo/new/{section}/", **typed)
    assert response.status_code == 422
    assert message in text(response, "[role=alert]")
    kept = form_fields(response)
    assert {name: kept[name][0].replace("\r\r", "\r") for name in typed} == typed


@pytest.mark.parametrize("name", ["triage ", "\u00a0triage", "tri\u200bage", "\ufefftriage"])
def test_an_invisible_space_in_a_name_is_dropped(client, name):
    assert submit(client, "/t/demo/new/templates/", name=name).url == "/t/demo/templates/triage/"


def test_long_text_is_kept_as_typed_with_lf(client, team):
    project = Project.of(team).first()
    submit(client, "/t/demo/new/documents/", name="Code", project=project.pk, content="\r\n  indented\r\n\r\n")
    assert Document.objects.get(name="Code").content == "\n  indented\n\n"


def test_a_slug_survives_a_new_name(client):
    assert submit(client, "/t/demo/projects/storefront/edit/", name="Shop").url == "/t/demo/projects/storefront/"


def test_a_role_shows_six_slots_and_an_empty_one_leads_to_a_new_template(client, team):
    page = client.get("/t/demo/roles/reviewer/")
    assert len(soup(page).select(".slot")) == 6
    assert "reviewer-gate" in text(page, ".slot")
    link = next(link["href"] for link in soup(page).select(".slot a") if "kind=chat_task" in link["href"])
    assert "It is not in Reviewer yet" in text(client.get(submit(client, link, name="early").url))
    assert not Role.of(team).get(slug="reviewer").chat_task
    submit(client, "/t/demo/agents/checker/edit/", role="")
    assert submit(client, link).url == "/t/demo/templates/reviewer-chat/"
    assert Role.of(team).get(slug="reviewer").chat_task.name == "reviewer-chat"
    assert "already has a chat template" in text(submit(client, link, name="second"))
    assert not Template.objects.filter(name="second").exists()


def test_a_slot_takes_only_its_own_kind(client, team):
    chat = Template.of(team).get(name="developer-chat")
    assert submit(client, "/t/demo/roles/reviewer/edit/", system=chat.pk).status_code == 404
    submit(client, "/t/demo/new/roles/", name="Draft", chat_task=Template.of(team).get(name="common-mistakes").pk)
    assert "Take it out of the role" in text(submit(client, "/t/demo/templates/common-mistakes/edit/", kind="system"))


def test_a_project_shows_its_own_tasks_and_scenarios(client):
    page = text(client.get("/t/demo/projects/help-centre/"))
    assert "Explain refund timing" in page
    assert "Waiting for a refund" in page
    assert "Discount" not in page


def test_deleting_says_what_else_goes(client):
    page = text(client.get("/t/demo/routines/ship-a-change/remove/"))
    assert "These go with it: 3 steps: Implement , Review , Merge" in page
    assert "These stay, without it: 2 scenarios" in page
    client.post("/t/demo/routines/ship-a-change/remove/")
    assert Scenario.objects.get(slug="discount-bug").step is None


def test_deleting_a_variable_names_the_templates_that_use_it(client, write):
    submit(client, "/t/demo/new/team-variables/", name="tier")
    write("offer", "{{ tier.level }}")
    write("other", "{{ tiers }}")
    reach = soup(client.get("/t/demo/team-variables/tier/remove/")).select_one("[hx-get]")["hx-get"]
    assert text(client.get(reach), ".notice a") == "offer"
    assert Variable.objects.filter(name="tier").exists()


@pytest.mark.parametrize(("url", "user"), [("roles/developer", "Builder"), ("templates/developer-chat", "Developer")])
def test_what_is_in_use_cannot_be_removed(client, url, user):
    assert user in text(client.get(f"/t/demo/{url}/remove/"), ".bullets")
    assert client.post(f"/t/demo/{url}/remove/").status_code == 422


def test_an_archived_project_takes_its_tasks_out_of_sight_until_it_is_restored(client):
    def task_is_offered():
        return b"Explain refund" in client.get("/t/demo/pick/tasks/?q=timing").content

    client.post("/t/demo/projects/help-centre/remove/")
    assert not task_is_offered()
    assert "Help centre" in text(client.get("/t/demo/projects/?archived"), "tbody")
    client.post("/t/demo/projects/help-centre/restore/")
    assert task_is_offered()


def test_a_built_in_block_keeps_its_name_and_cannot_be_archived(client, team):
    submit(client, "/t/demo/templates/memory/edit/", name="mine", kind="text_block")
    assert client.post("/t/demo/templates/memory/remove/").status_code == 422
    assert Template.active(team).get(name="memory").kind == "xml_block"


def test_a_duplicate_brings_its_parts(client, team):
    for url in ("projects/storefront", "routines/ship-a-change", "agents/builder", "templates/developer-chat"):
        submit(client, f"/t/demo/{url}/duplicate/")
    project = Project.of(team).get(name="Storefront (copy)")
    assert (project.documents.count(), project.memories.count(), project.tasks.count()) == (2, 2, 0)
    steps = Routine.of(team).get(name="Ship a change (copy)").steps.all()
    assert [step.name for step in steps] == ["Implement", "Review", "Merge"]
    assert Agent.of(team).get(name="Builder (copy)").abilities.count() == 2
    assert "A teammate asks" in Template.of(team).get(name="developer-chat_copy").latest.source


def test_steps_can_be_reordered(client, team):
    client.post("/t/demo/steps/merge/move/", {"up": ""})
    client.post("/t/demo/steps/implement/move/", {"down": ""})
    assert text(client.get("/t/demo/routines/ship-a-change/"), "tbody th") == "Merge Implement Review"


@pytest.mark.parametrize(
    ("url", "field"), [("abilities/write-a-migration", "prompt"), ("skills/reading-a-diff", "instructions")]
)
def test_a_tag_in_a_records_text_is_warned_of(client, url, field):
    assert not text(client.get(f"/t/demo/{url}/edit/"), "#tag-warning")
    submit(client, f"/t/demo/{url}/edit/", **{field: "Fix {{ task.title }}"})
    assert "never expanded" in text(client.get(f"/t/demo/{url}/edit/"), "#tag-warning")


def test_the_reference_tabulates_each_variable_by_kind(client):
    rows = {row["id"]: row for row in soup(client.get("/t/demo/reference/")).select("tr[id]")}

    def ticks(name):
        return [cell.get_text() for cell in rows[name].select(".tick")]

    assert ticks("git.branch") == ticks("context.current_task") == ["✓", "–", "✓", "–"]
    assert ticks("shop_name") == ticks("headers.x-locale") == ticks("context.house_style") == ["✓"] * 4


def test_a_scenario_keeps_its_archived_project(client):
    client.post("/t/demo/projects/help-centre/remove/")
    submit(client, "/t/demo/scenarios/waiting-for-a-refund/edit/", message="Hello")
    assert Scenario.objects.get(message="Hello").project.slug == "help-centre"


def test_a_form_notices_another_change_and_keeps_both(client, team):
    url = "/t/demo/agents/builder/edit/"
    opened = form_fields(client.get(url))
    submit(client, url, description="Theirs", model="their-model", skills=[])
    refused = client.post(url, opened | {"model": "my-model", "scopes": "mine"})
    assert "Model : You both changed this. Theirs is: their-model" in text(refused, "[role=alert]")
    assert Agent.of(team).get(slug="builder").model == "their-model"
    assert client.post(url, form_fields(refused)).status_code == 302
    agent = Agent.of(team).get(slug="builder")
    assert (agent.description, agent.model, agent.scopes, agent.skills.count()) == ("Theirs", "my-model", ["mine"], 0)


def test_an_admin_deletes_an_archived_project_for_good(client):
    client.post("/t/demo/projects/help-centre/destroy/")
    assert Task.objects.count() == 12, "not before it is archived"
    client.post("/t/demo/projects/help-centre/remove/")
    client.post("/t/demo/projects/help-centre/destroy/")
    assert Task.objects.count() == 9


def test_a_stale_form_follows_a_new_slug_and_tells_namesakes_apart(client):
    for slug in ("first", "second"):
        submit(client, "/t/demo/new/roles/", name="Writer", slug=slug)
    first, second = Role.objects.filter(name="Writer")
    submit(client, "/t/demo/new/agents/", name="Solo", role=first.pk)
    opened = form_fields(client.get("/t/demo/agents/solo/edit/"))
    submit(client, "/t/demo/agents/solo/edit/", role=second.pk, slug="moved")
    refused = client.post("/t/demo/agents/solo/edit/", opened | {"model": "mine"})
    client.post("/t/demo/agents/solo/edit/", form_fields(refused))
    assert Agent.objects.values_list("role", "model").get(slug="moved") == (second.pk, "mine")


def test_creating_a_block_that_has_no_version_yet_leads_to_it(client):
    submit(client, "/t/demo/new/blocks/", name="footer")
    assert client.get("/t/demo/new/blocks/?name=footer").url.endswith("/footer/")
