"""Searching, filtering and sorting the lists of records."""

import csv
import io

import pytest

from editor.models import Agent, Level, Project, Role, Skill, Task, Template, Variable
from editor.models.base import MODELS
from editor.models.folding import fold_value, folded
from editor.publishing.actions import publish, request_review
from editor.records.actions.changes import remove_record, save_fields
from editor.records.pages import TYPES
from tests.pages import soup, submit, text


@pytest.fixture
def names(client):
    return lambda address: [link.get_text() for link in soup(client.get(f"/t/demo/{address}")).select("tbody th > a")]


@pytest.fixture
def add_task(admin):
    save_fields(admin, Project(team=admin.team), {"name": "Shop"})
    return lambda title, **fields: save_fields(
        admin, Task(team=admin.team), {"title": title, "project": "shop"} | fields
    )


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("Café", "CAFE"),
        ("cafe", "café"),
        ("Cafe\u0301s", "CAFÉS"),
        ("客服", "客服"),
        ("Straße", "STRASSE"),
        ("ΟΔΌΣ", "οδος"),
        ("İzmir", "izmir"),
        ("Łódź", "lodz"),
        ("Ёлка", "елка"),
        ("l\u2019œuf", "l'oeuf"),
        ("50%_\\", "0%_\\"),
    ],
)
def test_a_search_ignores_case_and_accents_in_texts_and_tags(add_task, client, stored, typed):
    for title, fields in [("one", {"description": stored}), ("two", {"tags": [stored]}), ("neither", {})]:
        add_task(title, **fields)
    assert text(client.get("/t/demo/tasks/", {"q": typed, "project": "shop"}), "tbody th > a") == "two one"


@pytest.mark.parametrize(("stored", "typed"), [("がく", "かく"), ("한국", "하"), ("50x", "5%"), ("Café", "u00e9")])
def test_a_search_keeps_apart_what_differs(add_task, client, stored, typed):
    add_task(stored, tags=[stored], slug="one")
    assert "No tasks match" in text(client.get("/t/demo/tasks/", {"q": typed, "project": "shop"}), "h2")


def test_a_search_follows_edits_and_imports(admin, api, add_task, names, write):
    save_fields(admin, add_task("Été", slug="one"), {"title": "Crème"})
    add_task("Été", slug="two")
    api.ok(
        "POST",
        "import",
        {"files": {"t.csv": "slug,project,title\ntwo,shop,Brûlée\nthree,shop,Noël"}, "overwrite": True},
    )
    assert [names(f"tasks/?project=shop&q={word}") for word in ("ete", "creme", "brulee", "noel")] == [
        [], ["Crème"], ["Brûlée"], ["Noël"]
    ]  # fmt: skip
    write("solo", "Über")
    write("solo", "Naïve")
    assert (names("templates/?q=uber"), names("templates/?q=naive")) == ([], ["solo"])


def test_filters_keep_any_of_their_values_and_combine(add_task, names):
    add_task("a", status="open", priority="high", tags=["Café", "x"])
    add_task("b", status="ready", priority="high", tags=["cafe au lait"])
    add_task("c", status="done", priority="high", tags=["客服"])
    add_task("d", status="open", priority="low", tags=["cafe"])
    assert names("tasks/?project=shop&status=open&status=ready&priority=high") == ["b", "a"]
    assert names("tasks/?tags=CAFÉ&tags=客服") == ["d", "c", "a"]
    assert names("tasks/?status=unheard-of") == names("tasks/?project=gone") == []
    assert names("routines/?is_active=no") == ["Holiday freeze"]


def test_a_record_that_has_two_of_the_chosen_links_is_listed_once(admin, names):
    skills = list(Skill.objects.values_list("slug", flat=True))
    save_fields(admin, Agent.objects.get(slug="builder"), {"skills": skills})
    assert names("agents/?" + "&".join(f"skills={slug}" for slug in skills)).count("Builder") == 1


def test_a_menu_finds_its_options_and_keeps_what_is_ticked(add_task, client, outsider, client_of):
    add_task("a", tags=["Café", *(f"n{number}" for number in range(40))])
    add_task("b", tags=["café", "Decaf"])
    assert text(client.get("/t/demo/tasks/?options_of=tags&find=CAF&tags=n7"), "label") == "n7 Café Decaf"
    assert "There are more" in client.get("/t/demo/tasks/?options_of=tags").text
    assert text(client.get("/t/demo/tasks/?options_of=project&find=sho"), "label").startswith("Shop")
    assert text(client_of(outsider).get("/t/other/tasks/?options_of=project&project=shop"), "label") == "shop"


def test_columns_sort_as_people_expect(add_task, names):
    add_task("zebra", slug="CAF-10", priority="critical", tags=["b"])
    add_task("Éclair", slug="caf-9", priority="low")
    add_task("apple", slug="CAF-100", priority="high", tags=["A"])
    add_task("a-z", slug="b", priority="high")
    sorts = {
        "name": ["a-z", "apple", "Éclair", "zebra"],
        "slug": ["a-z", "Éclair", "zebra", "apple"],
        "-priority": ["zebra", "a-z", "apple", "Éclair"],
        "tags": ["apple", "zebra", "a-z", "Éclair"],
        "-tags": ["zebra", "apple", "a-z", "Éclair"],
        "unheard-of": ["a-z", "apple", "Éclair", "zebra"],
    }
    assert {sort: names(f"tasks/?project=shop&sort={sort}") for sort in sorts} == sorts


def test_every_list_sorts_and_filters_by_all_that_it_offers(client, every_type):
    for section in TYPES:
        page = soup(client.get(f"/t/demo/{section}/"))
        rows = sorted(row["id"] for row in page.select("tbody tr"))
        for heading in page.select("thead a"):
            assert sorted(row["id"] for row in soup(client.get(heading["href"])).select("tbody tr")) == rows
        for name in TYPES[section].filters:
            options = soup(client.get(f"/t/demo/{section}/?options_of={name}")).select("input")
            assert client.get(f"/t/demo/{section}/", {name: [each["value"] for each in options]}).status_code == 200


def test_an_order_gives_away_nothing_that_is_redacted(join, client_of, endpoint):
    assert text(client_of(join(Level.VIEWER)).get("/t/demo/endpoints/"), "thead a") == "Endpoint Models"


def test_the_export_follows_the_search_filters_and_order(add_task, client):
    for title, status in [("b tea", "open"), ("a tea", "open"), ("c tea", "done"), ("d", "open")]:
        add_task(title, status=status)
    page = soup(client.get("/t/demo/tasks/?q=tea&project=shop&status=open&sort=name"))
    exported = client.get(page.find("a", string="Export 2")["href"]).content.decode("utf-8-sig")
    assert [row["title"] for row in csv.DictReader(io.StringIO(exported))] == ["a tea", "b tea"]


@pytest.mark.parametrize("typed", ["Proj 7", "proj 7", "pro 7", "7"])
def test_a_picker_offers_the_closest_name_first(admin, client, typed):
    for number in (17, 70, 7, 27):
        save_fields(admin, Project(team=admin.team), {"name": f"Proj {number}"})
    assert text(client.get("/t/demo/pick/projects/", {"q": typed}), "button span").startswith("Proj 7 Proj 70 Proj")


def test_the_template_list_says_where_each_stands_and_filters_by_it(admin, editor, client, names, write):
    def row(name, section="templates"):
        return text(client.get(f"/t/demo/{section}/"), f"tr:has([href$='/{name}/']) td:nth-last-child(-n+3)")

    template = write("developer-chat", "{{ chat.message }}", by=editor)
    publish(admin, "staging", {template: template.latest})
    request_review(editor, "production", {template: template.latest})
    assert row("developer-chat") == "v2 production v1 staging v2 v2 not in production In review for production"
    assert row("developer-task").strip() == "v1 production v1"
    assert "5 errors 2 warnings" in row("common-mistakes")
    assert names("templates/?state=review") == names("templates/?label=staging") == ["developer-chat"]
    assert names("templates/?state=unpublished") == ["common-mistakes", "developer-chat", "reviewer-system"]
    assert names("templates/?state=errors") == ["common-mistakes"]

    write("house_style", "{{ agent.nmae }}")
    assert row("house_style", "blocks") == "v2 production v1 1 error v2 not in production"
    assert names("blocks/?state=problems") == ["house_style"]
    remove_record(admin, write("common-mistakes", "Mended"))
    assert "common-mistakes" not in names("templates/?state=errors")
    assert names("templates/?archived") == ["common-mistakes"]


def test_saving_and_deleting_return_to_the_list_as_it_was(add_task, client, monkeypatch):
    def follow(page, label):
        return soup(client.get(page)).find("a", string=label)["href"]

    monkeypatch.setattr("editor.common.replies.PAGE_SIZE", 1)
    add_task("thé a")
    task = add_task("thé b")
    here = "/t/demo/tasks/?q=th%C3%A9&project=shop&sort=name&page=2"
    detail = follow(here, "thé b")
    assert follow(detail, "Tasks") == follow(follow(here, "Edit"), "Cancel") == here
    for form in (follow(here, "Edit"), follow(detail, "Edit")):
        assert submit(client, form, status="done")["Location"] == f"{here}#row-{task.pk}"
    assert submit(client, follow(here, "New task"), title="New")["Location"].startswith(f"{here}#row-")
    assert Task.objects.get(title="New").project == task.project
    assert client.post(follow(detail, "Delete"))["Location"] == here


@pytest.mark.parametrize("elsewhere", ["https://other.example/t/demo/tasks/", "//other.example", "/t/demo/tasks/../"])
def test_saving_never_leads_anywhere_else(add_task, client, elsewhere):
    add_task("one")
    assert submit(client, f"/t/demo/tasks/one/edit/?next={elsewhere}")["Location"] == "/t/demo/tasks/one/"


def test_every_way_of_storing_fills_the_folded_twins(outside_api, every_type):
    files = {
        "roles.yaml": "- {slug: a, name: Rôle}",
        "galley.yaml": "format: 1",
        "templates/ete.md": "---\nkind: system\n---\nÉté",
    }
    outside_api.ok("POST", "import", {"files": files})
    assert outside_api.ok("GET", "templates?q=ete")["count"] == outside_api.ok("GET", "roles?q=role")["count"] == 1
    for model in MODELS.values():
        for name in model.declaration.folded_fields:
            assert all(fold_value(value) == twin for value, twin in model.objects.values_list(name, folded(name)))


def test_problems_follow_what_a_template_depends_on(admin, names, write):
    def is_broken():
        return "solo" in names("templates/?state=errors")

    write("solo", "{{ tone }} {{ context.extra }}", "system")
    write("extra", "Text", "text_block")
    assert is_broken()
    save_fields(admin, Variable(team=admin.team), {"name": "tone"})
    assert not is_broken()
    save_fields(admin, Template.objects.get(name="extra"), {"name": "renamed"})
    assert is_broken()
    write("solo", "{{ task.title }}")
    assert not is_broken()
    save_fields(admin, Role(team=admin.team), {"name": "Chats", "system": "solo", "chat_task": "developer-chat"})
    assert is_broken()
