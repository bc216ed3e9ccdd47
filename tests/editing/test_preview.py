import json
import shlex

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.models import (
    Agent,
    ContextVariable,
    Document,
    Header,
    Memory,
    Project,
    Scenario,
    Skill,
    Step,
    Task,
    Template,
    Variable,
)
from editor.records.actions.changes import save_fields
from renderer import BUILTIN_BLOCKS
from tests.pages import form_fields, soup, submit, text


@pytest.fixture
def preview(client):
    """Post a text from a template's page, with the pickers as the page opens them."""

    def preview(name, source, to="preview", **picked):
        choice = form_fields(client.get(f"/t/demo/templates/{name}/"), "#choice")
        return client.post(f"/t/demo/templates/{name}/{to}/", choice | picked | {"source": source})

    return preview


def rendered(response):
    return "".join(soup(response).select_one("#preview").find_all(string=True))


def spans(response):
    return json.loads(soup(response).select_one("#notes").string)["spans"]


def pk(model, slug):
    return model.objects.get(slug=slug).pk


def test_an_out_of_scope_variable_is_marked_in_the_source_the_list_and_the_preview(preview):
    reply = preview("developer-chat", "{{ project.name }} on {{ git.branch }}, {{ nope }} {{ message }}")
    assert rendered(reply) == "Storefront on ,  Why do refunds take two days?"
    looks = ("out-of-scope", "unknown", "legacy")
    assert [spans(reply)[look] for look in looks] == [[25, 35], [43, 47], [54, 61]]
    assert "git.branch is always empty in a chat template" in text(reply, "#problems")
    assert [hole["data-label"] for hole in soup(reply).select(".hole")] == ["git.branch: not in chat", "nope: unknown"]


def test_markup_in_a_template_or_a_value_stays_text(preview):
    reply = preview("developer-chat", "<b>&amp;</b> {{ chat.message }}", message="<i>&lt;</i>")
    assert rendered(reply) == "<b>&amp;</b> <i>&lt;</i>"


def test_git_values_need_a_repository(preview):
    source = "{{ git.branch }}|{{ git.target_branch }}|{{ git.work_dir }}"
    branch, target, worktree = rendered(preview("developer-task", source)).split("|")
    assert branch.startswith("agent/")
    assert branch.endswith("/discount-codes-ignore-their-end-date")
    assert (target, worktree.startswith("/srv/storefront/")) == ("main", True)
    assert rendered(preview("developer-task", source, task=pk(Task, "explain-refund-timing"), branch="x")) == "||"


def test_an_empty_value_names_its_record(preview):
    reply = preview("developer-task", "{{ task.description }}", task=pk(Task, "look-into-slow-search"))
    assert "Look into slow search" in text(reply, "#problems .warning")


@pytest.mark.parametrize(
    ("name", "source", "picked", "expected"),
    [
        ("reviewer-gate", "{{ routine.step }} {{ step.metadata }}", {}, 'Review {"on_fail":"Implement"}'),
        ("reviewer-gate", "{{ gate.criteria | truncate(15) }}", {}, "The acceptance…"),
        (
            "reviewer-gate",
            "{{ criteria }}/{{ previous_output }}",
            {"criteria": "c", "previous_output": "p\r\n"},
            "c/p\n",
        ),
        ("developer-cron", "{{ cron.scheduled_at }} {{ cron.task.complexity }}", {}, "2027-01-04T06:00:00Z 1"),
        (
            "developer-task",
            "{{ parent_task }}:{{ subtask_description }}",
            {"parent_task": "a", "subtask_description": "b"},
            "a:b",
        ),
        ("developer-task", "{{ role_local.name }} {{ agent.scopes }}", {}, "Developer tasks:read, tasks:write"),
        ("support-chat", "{{ $conversation.id }} {{ headers.X-Locale }}", {}, "conv-sample-1 en-GB"),
        (
            "support-chat",
            "{{ headers.x-locale }} {{ shop_name }}",
            {"headers.x-locale": "de", "variables.shop_name": "S"},
            "de S",
        ),
        ("support-chat", "{{ customer.plan }}", {"context_variables.customer": '{"plan": "free"}'}, "free"),
        ("developer-system", "{{ task.type }}|{{ chat.message }}", {"run": "task_task", "message": "hi"}, "bug|"),
        ("developer-system", "{{ task.type }}|{{ chat.message }}", {"run": "chat_task", "message": "hi"}, "|hi"),
        ("house_style", "Be brief, {{ agent.name }}.\n\n", {}, "Be brief, Builder."),
        ("current_task", "<t>{{ task.type }}</t>", {"task": ""}, ""),
    ],
)
def test_what_is_picked_reaches_the_preview(preview, name, source, picked, expected):
    assert rendered(preview(name, source, **picked)) == expected


def test_a_half_typed_value_is_named_and_stops_nothing(preview):
    reply = preview("support-chat", "{{ customer.plan }}", **{"context_variables.customer": '{"plan'})
    assert rendered(reply) == "plus"
    assert "contextVariable.customer: This is not JSON" in text(reply, "#notices")


def test_checks_are_closed_even_with_nothing_declared(outsider, client_of, write):
    write("bare", "", by=outsider)
    reply = client_of(outsider).post(
        "/t/other/templates/bare/preview/", {"source": "{{headers.a}}{{contextVariable.b}}"}
    )
    assert text(reply, "#counts") == "2 errors"


def test_a_system_template_is_checked_against_its_roles_runs(preview):
    assert "out-of-scope" in spans(preview("support-system", "{{ git.branch }}"))
    assert "out-of-scope" not in spans(preview("developer-system", "{{ git.branch }}"))


def test_a_block_that_would_use_itself_is_caught_before_it_is_saved(preview, write):
    write("outer", "{{ context.house_style }}", "text_block")
    assert "outer" in text(preview("house_style", "{{ context.outer }}"), "#problems .error")


def test_the_full_prompt_has_the_unsaved_text_in_its_place(preview):
    reply = preview("developer-chat", "Unsaved: {{ chat.message }}", view="full")
    assert [head["data-speaker"] for head in soup(reply).select("#full h3")] == ["system", "developer", "user"]
    system, _, user = (chunk.get_text() for chunk in soup(reply).select("#full .chunk"))
    assert system.startswith("You are Builder")
    assert "agent/" not in system, "a chat has no branch, even inside a block"
    assert user == "Unsaved: Why do refunds take two days?"
    assert "Unsaved style" in text(preview("house_style", "Unsaved style", view="full"), "#full")


def test_a_render_past_its_budget_is_a_message(preview):
    loops = f"{{% for a in {list(range(101))} %}}" * 3 + "{% endfor %}" * 3
    reply = preview("developer-task", loops)
    assert reply.status_code == 200
    assert "1,000,000" in text(reply, "#notices")


def test_a_long_preview_is_whole_across_its_chunks(preview, team):
    content = "".join(f"line {number} <&>\n" for number in range(1000))
    Document.objects.filter(name="Architecture").update(content=content)
    assert rendered(preview("developer-task", "a\n{{ project.documents[0].content }}z")) == f"a\n{content}z"


def test_the_query_count_does_not_grow_with_the_records(client, team, write):
    choice = form_fields(client.get("/t/demo/templates/developer-task/"), "#choice")
    source = "".join(f"{{{{ context.{name} }}}}" for name in BUILTIN_BLOCKS)

    def queries():
        team.renew_revision()  # So that nothing is cached.
        with CaptureQueriesContext(connection) as captured:
            client.post("/t/demo/templates/developer-task/preview/", choice | {"source": source})
        return len(captured)

    before = queries()
    project, agent = Project.objects.get(slug="storefront"), Agent.objects.get(slug="builder")
    for number in range(10):
        named = {"team": team, "slug": f"n{number}"}
        Task.objects.create(project=project, title="t", **named)
        Document.objects.create(project=project, name="d", **named)
        Memory.objects.create(project=project, content="m", **named)
        agent.skills.add(Skill.objects.create(name="s", **named))
        agent.delegates.add(Agent.objects.create(name="a", **named))
        Variable.objects.create(team=team, name=f"v{number}")
        write(f"block{number}", "text", "text_block")
    assert queries() == before


def test_a_pick_brings_the_other_pickers_into_line_and_is_remembered(preview, client):
    preview("developer-task", "", "choose", picked="project", project=pk(Project, "help-centre"))
    page = client.get("/t/demo/templates/developer-task/")
    assert "in Help centre: Explain refund timing" in rendered(page)
    assert soup(page).select(".scenario.edited")
    preview("developer-task", "", "choose", picked="scenario", scenario=pk(Scenario, "discount-bug"))
    page = client.get("/t/demo/templates/developer-task/")
    assert "Discount codes" in rendered(page)
    assert not soup(page).select(".scenario.edited")


def test_a_remembered_record_that_is_gone_is_dropped(preview, client):
    preview("developer-task", "", "choose")
    Step.objects.all().delete()
    Task.objects.all().delete()
    page = client.get("/t/demo/templates/developer-task/")
    assert page.status_code == 200
    assert "Task none" in text(page, "#choice")
    assert not text(page, "#notices")


def test_without_scenarios_the_preview_opens_on_likely_records(client):
    Scenario.objects.all().delete()
    chips = text(client.get("/t/demo/templates/reviewer-gate/"), "#choice summary")
    assert "Project Storefront Task Discount codes ignore their end date Agent Checker Routine step Review" in chips


def test_a_choice_is_saved_as_a_scenario_and_updated_under_its_own_name(preview):
    preview("support-chat", "", "scenario", scenario_name="German", message="Hallo", **{"headers.x-locale": "de"})
    preview("support-chat", "", "scenario", scenario_name="German", message="Guten Tag")
    saved = Scenario.objects.get(name="German")
    assert (saved.run, saved.agent.name, saved.message) == ("chat_task", "Helpdesk", "Guten Tag")
    assert json.loads(saved.headers) == {"x-locale": "de"}
    assert preview("support-chat", "", "scenario", scenario_name="Discount bug").status_code == 422


def test_completion_offers_only_what_is_in_scope_with_values(preview):
    found = preview("developer-chat", "🚀 {{ ", "completions", caret=5).json()
    values = {suggestion["name"]: suggestion["value"] for suggestion in found["suggestions"]}
    assert (found["start"], values["project.name"], values["shop_name"]) == (5, "Storefront", "Sample Outfitters")
    assert not values.keys() & {"git.branch", "task.title", "message", "context.current_task"}


def test_a_secret_header_has_no_input_and_no_value(preview, client):
    submit(client, "/t/demo/new/headers/", name="X-Api-Key", secret="on")
    reply = preview("support-chat", "[{{ headers.x-api-key }}]", **{"headers.x-api-key": "leak"})
    assert rendered(reply) == "[]"
    assert "secret" in text(reply, "#problems .error")


def test_the_demo_is_clean_but_for_its_lesson_and_fills_every_block(client, team, preview):
    for template in Template.of(team):
        page = client.get(f"/t/demo/templates/{template}/")
        serious = text(page, "#problems .error, #problems .warning")
        assert bool(serious) == (template.name == "common-mistakes"), (template, serious)
        assert rendered(page).strip(), template


def test_a_time_out_of_range_is_named(preview):
    assert "Give a year" in text(preview("developer-cron", "", scheduled_at="0001-01-01T00:00+05:00"), "#notices")


def test_the_changes_tab_compares_source_and_rendering_with_production(preview, write):
    live = Template.objects.get(name="support-system").latest.source
    write("house_style", "Be terse.", "text_block")
    reply = preview("support-system", live.replace("You are", "You play"), view="changes")
    in_source, in_rendering = ([word.text for word in diff.select("ins")] for diff in soup(reply).select(".diff"))
    assert in_source == ["play"]
    assert in_rendering[:2] == ["play", "Be"]
    assert "not in production yet: house_style v2" in text(reply, "#notices")


def test_a_slip_in_a_declared_name_is_not_offered_for_declaring(preview):
    assert "Declare" in text(preview("developer-chat", "{{ nope }}"), "#problems")
    slips = "{{ customer.nmae }}{% for d in project.documents %}{{ d.nme }}{% endfor %}"
    listed = text(preview("developer-chat", slips), "#problems")
    assert "customer.name" in listed
    assert "Declare" not in listed


def test_a_secret_header_is_marked_as_secret(preview):
    reply = preview("developer-chat", "{{ headers.x-shop-token }}")
    assert soup(reply).select_one(".hole")["data-label"] == "headers.x-shop-token: secret"


def test_the_use_panels_call_brings_the_samples_of_team_variables(preview, api):
    api.ok("PUT", "team-variables/tone", {"sample": "calm"})
    api.publish("user", "{{ tone }}")
    command = soup(preview("user", "", to="use")).select_one("#use-curl").get_text()
    assert api.render(**json.loads(shlex.split(command)[-1]))["text"] == "calm"


OWN_VALUES = "{{ shop_name }}|{{ headers.x-locale }}|{{ contextVariable.customer.name }}"
ABSENT = "shop_name\nheaders.x-locale\ncontextVariable.customer"


@pytest.mark.parametrize(("shop", "customer", "expected"), [(None, None, "||"), ("Ours", {"name": "You"}, "Ours||You")])
def test_a_value_that_is_left_out_has_its_default_in_the_preview_and_the_scenario(
    preview, admin, api, write, shop, customer, expected
):
    save_fields(admin, Variable.objects.get(name="shop_name"), {"default": shop})
    save_fields(admin, ContextVariable.objects.get(name="customer"), {"default": customer})
    picked = {"absent": ABSENT, "headers.x-locale": "fr"}
    assert rendered(preview("support-chat", OWN_VALUES, **picked)) == expected
    write("support-chat", OWN_VALUES)
    preview("support-chat", OWN_VALUES, "scenario", scenario_name="Bare", **picked)
    assert api.render(template="support-chat", label="latest", scenario="bare")["text"] == expected


def test_leaving_out_a_required_header_gives_the_refusal_of_the_api(preview, admin):
    save_fields(admin, Header.objects.get(name="x-locale"), {"required": True})
    assert "The header x-locale is required" in text(preview("support-chat", OWN_VALUES, absent=ABSENT), "#notices")
    assert not text(preview("support-chat", OWN_VALUES, absent="shop_name"), "#notices")
