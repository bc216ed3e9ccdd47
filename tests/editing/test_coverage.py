import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.models import Ability, Capture, Project, Task
from renderer import Catalog, RenderContext, Template
from tests.pages import form_fields, soup, text


@pytest.fixture
def cover(client):
    def cover(name, source, **picked):
        url = f"/t/demo/templates/{name}/"
        fields = form_fields(client.get(url), "#choice") | picked | {"source": source}
        response = client.post(f"{url}coverage/", fields)
        *progress, last = map(json.loads, response.streaming_content)
        return type("Result", (), {"content": last["html"], "progress": progress})

    return cover


def test_holes_are_counted_over_every_task_even_inside_an_if(cover):
    result = cover(
        "developer-task",
        "{% if task.title %}{{ task.acceptance_criteria }}{% endif %}{{ git.branch }}{{ task.tags | default('') }}",
    )
    assert "Rendered for 1 agent, 1 scenario, 12 tasks" in text(result, "p")
    assert "task.acceptance_criteria is empty for 5 of 12 tasks" in text(result, "li")
    assert "git.branch is empty for 3 of 12 tasks" in text(result, "li")
    assert "task.tags is empty" not in text(result, "li")


def test_one_click_previews_a_case(cover, client):
    case = soup(cover("developer-task", "{{ task.description }}")).select_one("[data-case]")["data-case"]
    url = "/t/demo/templates/developer-task/"
    client.post(f"{url}choose/", form_fields(client.get(url), "#choice") | {"picked": case})
    assert "Look into slow search" in text(client.get(url), "#preview")


def test_a_system_template_meets_each_kind_of_run_and_a_chat_each_project(cover):
    assert "task.title is empty for 2 of 3 kinds of run" in text(cover("developer-system", "{{ task.title }}"), "li")
    assert "project.repo_url is empty for 1 of 2 projects" in text(
        cover("developer-chat", "{{ project.repo_url }}"), "li"
    )


def test_a_system_template_meets_each_task_in_each_kind_of_run(cover, client):
    source = '{% if cron.task.priority == "critical" %}!{% endif %}'
    source += "{% if cron.task.title %}{{ cron.task.description }}{% endif %}"
    result = cover("developer-system", source)
    assert "cron.task.description is empty for 1 of 12 tasks" in text(result, "li")
    assert "Each is taken at least once" in text(result, "li")
    url = "/t/demo/templates/developer-system/"
    picked = {"picked": soup(result).select_one("[data-case]")["data-case"]}
    assert text(client.post(f"{url}choose/", form_fields(client.get(url), "#choice") | picked), "[selected]") == "Cron"


@pytest.mark.parametrize("source", ["{{ context.current_task }}", "{{ task.id }}{{ global.run_id }}{{ git.work_dir }}"])
def test_a_case_is_rendered_as_its_preview_is(cover, client, write, source):
    write("developer-task", source)
    longest = soup(cover("developer-task", source)).find(string=re.compile("The longest")).find_parent("li")
    url = "/t/demo/templates/developer-task/"
    picked = {"picked": longest.select_one("[data-case]")["data-case"]}
    client.post(f"{url}choose/", form_fields(client.get(url), "#choice") | picked)
    assert f"has {len(soup(client.get(url)).select_one('#preview').get_text()):,} characters" in longest.get_text()


def test_sizes_name_the_longest_case_what_fills_it_and_the_budget(cover):
    Task.objects.filter(slug="look-into-slow-search").update(description="x" * 1500)
    result = cover("developer-task", "Do: {{ task.description }}")
    assert "The longest, for the task “Look into slow search”, has 1,504 characters" in text(result, "li")
    assert "task.description 1,500 Its own text 4" in text(result, "li")
    assert (text(result, ".notice"), len(soup(result).select("rect.over"))) == ("1 case is over the budget.", 1)


def test_many_tasks_are_all_read_in_batches_with_progress(cover, team):
    project = Project.objects.get(slug="storefront")
    Task.objects.bulk_create(Task(team=team, project=project, title="Chore", slug=f"c{n}") for n in range(1200))
    with CaptureQueriesContext(connection) as queries:
        result = cover("developer-task", "{{ task.description }}")
    assert "is empty for 1,201 of 1,212 tasks" in text(result, "li")
    assert result.progress == [{"done": 500, "total": 1214}, {"done": 1000, "total": 1214}]
    assert len(queries) < 200


@pytest.mark.parametrize(
    ("source", "untaken"),
    [
        ("{% if a %}x{% elif b %}y{% else %}z{% endif %}", ["{% elif b %}", "else of {% elif b %}"]),
        ("{% if b %}x{% else %}{% if a %}{% endif %}{% endif %}", ["{% if b %}"]),
        ("{% if a %}{% if b %}x{% endif %}{% endif %}", ["{% if b %}"]),
        ("{% if a %}{% for x in b %}x{% endfor %}{% endif %}", ["{% for x in b %}"]),
        ("{% for x in a %}{% else %}none{% endfor %}", ["else of {% for x in a %}"]),
    ],
)
def test_branches_that_no_render_takes(source, untaken):
    template = Template(source, "system")
    visited = template.trace(RenderContext({"a": [1]})).visited
    assert [
        "else of " * arm.is_else + source[arm.start : arm.end] for arm in template.branches if not arm.is_taken(visited)
    ] == untaken


@pytest.mark.parametrize(
    ("source", "kind", "follows"),
    [
        ("Now: {{ global.timestamp }}" + "x" * 2000, "system", "2,000"),
        ("{{ global.run_id }}{{ context.current_project }}", "developer", "characters and 1 block follow"),
        ("{{ context.outer }}" + "x" * 2000, "system", "context.outer prints global.timestamp"),
        ("x" * 2000 + "{{ global.timestamp }}" + "x" * 500, "system", None),
        ("{{ global.timestamp }} Be brief.", "system", None),
        ("{{ global.timestamp }}" + "x" * 2000, "chat_task", None),
    ],
    ids=["early", "before a block", "in a block", "late", "short", "a run's own"],
)
def test_an_early_timestamp_is_a_cache_breaker(source, kind, follows):
    blocks = {"outer": "{{ context.inner }}", "inner": "{{ global.timestamp }}"}
    problems = Template(source, kind).check(
        Catalog({name: Template(each, "text_block") for name, each in blocks.items()})
    )
    assert [(each.code, follows in each.message) for each in problems] == [("cache-breaker", True)] * bool(follows)


def test_a_prompt_meets_its_inputs_scenarios_and_only_the_records_that_it_reads(cover):
    source = "{% if language %}{{ teams }}{% elif examples %}{{ language }}{% else %}.{% endif %}"
    result = cover("route-ticket", source)
    assert "Rendered for 1 preview, 1 scenario. To try other inputs" in text(result, "p")
    assert "language is empty for 1 of 1 preview" in text(result, "li")
    assert "The else of {% elif examples %}" in text(result, "li")
    assert "1 preview, 2 projects" in text(cover("route-ticket", "{{ project.name }}"), "p")


def holes(result):
    return [" ".join(row.text.split()) for row in soup(result).select("li > .grow") if "is empty" in row.text]


def test_abilities_and_steps_are_gone_through_and_so_is_a_run_without(cover, client):
    source = (
        '{% if ability.name %}a{% else %}b{% endif %}{% if routine.step == "Merge" %}{{ step.metadata }}{% endif %}'
    )
    result = cover("developer-guidance", source, ability=Ability.objects.first().pk)
    assert "3 routine steps, 2 abilities, 1 run with no step or ability" in text(result, "p")
    assert "Each is taken at least once" in text(result, "li")
    assert holes(result) == ["step.metadata is empty for 1 of 3 routine steps"]
    url = "/t/demo/templates/developer-guidance/"
    for case, shown in [("steps/merge/task_task", "Merge"), ("abilities/write-a-migration/task_task", "a migration")]:
        assert shown in client.post(f"{url}choose/", form_fields(client.get(url), "#choice") | {"picked": case}).text
    assert "gate.criteria is empty for 2 of 3 routine steps" in holes(cover("reviewer-system", "{{ gate.criteria }}"))


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("developer-task", "{{ task.description }}", ["task.description is empty for 1 of 12 tasks"]),
        (
            "developer-task",
            "{% if not task.description %}{{ parent_task }}{% endif %}",
            ["parent_task is empty for 1 of 12 tasks"],
        ),
        ("developer-task", "{{ context.part }}", ["context.part is empty for 1 of 12 tasks"]),
        ("developer-chat", "{{ chat.message }}", ["chat.message is empty with the preview's own picks and values"]),
        (
            "developer-system",
            "{{ task.description }}",
            [
                "task.description is empty for 2 of 3 kinds of run",
                "task.description is empty for 2 of 3 scenarios",
                "task.description is empty for 1 of 12 tasks",
            ],
        ),
    ],
)
def test_a_hole_counts_only_against_what_gives_the_value(cover, write, name, source, expected):
    write("part", "{{ task.description }}", "text_block")
    task = Task.objects.get(slug="look-into-slow-search").pk
    assert holes(cover(name, source, task=task, message="", syntax="jinja")) == expected


def test_no_record_is_blamed_for_what_an_opened_capture_brings(cover, client, api, telemetry):
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    api.render(template="developer-chat", agent="builder", project="storefront", values={"chat": {"message": "Hi"}})
    telemetry.write()
    client.post(f"/t/demo/captures/{Capture.objects.get().pk}/open/", {"template": "developer-chat"})
    result = cover("developer-chat", "{{ project.name }} {{ chat.message }}")
    assert (holes(result), "in place of the captured render's values" in text(result, "p")) == ([], True)


def test_every_case_of_a_hole_is_listed_once_a_page_at_a_time(cover, team):
    project = Project.objects.get(slug="storefront")
    Task.objects.bulk_create(Task(team=team, project=project, title="<Chore>", slug=f"c{n}") for n in range(110))
    asked, pages, start = {"what": "task.description", "section": "tasks"}, [], 0
    while start is not None:
        page = soup(cover("developer-task", "{{ task.description }}", **asked, start=start))
        pages.append([button["data-case"].split("/")[1] for button in page.select("[data-case]")])
        start = (page.find("button", string="Next") or {}).get("data-page")
    assert [len(page) for page in pages] == [50, 50, 11]
    assert {slug for page in pages for slug in page} == {"look-into-slow-search", *(f"c{n}" for n in range(110))}
