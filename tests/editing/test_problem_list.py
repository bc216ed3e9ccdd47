"""What the problems list says of blocks, captures and pasted text."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.models import Capture, Routine, Task
from tests.pages import form_fields, soup, text

URL = "/t/demo/templates/developer-task/"


@pytest.fixture
def post(client):
    choice = form_fields(client.get(URL), "#choice")
    return lambda source, **typed: client.post(f"{URL}preview/", choice | typed | {"source": source})


@pytest.mark.parametrize(
    ("source", "syntax"),
    [
        ("{{ context.inner }}", "galley"),
        ("{{ context.outer }}", "galley"),
        ("{% if false %}{{ context.outer }}{% endif %}", "galley"),
        ('{% include "outer" %}', "jinja"),
    ],
)
def test_a_used_blocks_problems_are_listed_with_their_place(post, write, source, syntax):
    write("inner", "Fine.\n  {{ agent.nmae }}\n{% if agent.name %}", "text_block")
    write("outer", "{{ context.inner }}", "text_block")
    reply = post(source, syntax=syntax)
    assert text(reply, "#counts") == "2 errors"
    assert text(reply, "#problems a").startswith("inner 2:6 There is no variable agent.nmae. inner 3:1")
    link = soup(reply).select_one("#problems a")["href"]
    assert link.startswith("/t/demo/templates/inner/#line=2&column=6&text=agent.nmae&")
    write("inner", "{{ agent.name }} {{ task.title }}")
    assert text(post(source, syntax=syntax), "#counts") == "None"


@pytest.mark.parametrize(("source", "syntax"), [("{{ context.part }}", "galley"), ('{% include "part" %}', "jinja")])
def test_a_value_that_a_block_leaves_empty_is_listed(post, write, source, syntax):
    write("part", "Do: {{ task.description }}{{ task.description | default('') }}", "text_block")
    reply = post(source, syntax=syntax, task=Task.objects.get(slug="look-into-slow-search").pk)
    said = "part 1:8 task.description is empty: the task “Look into slow search” has no description."
    assert (text(reply, "#counts"), text(reply, "#problems")) == ("1 warning", said)


def test_a_blocks_problems_cost_a_keystroke_no_query(post, write):
    def queries():
        post("{{ context.part }}")
        with CaptureQueriesContext(connection) as made:
            post("{{ context.part }}.")
        return len(made)

    write("part", "Fine.", "text_block")
    sound = queries()
    write("part", "{{ nope }}")
    assert queries() == sound


def test_names_are_not_offered_as_inputs_while_a_conversion_is(post):
    assert "Make them all inputs" in text(post("{{first}} {{second}}"), "#problems")
    listed = text(post("{{#if first}}{{first}}{{else}}{{second}}{{/if}}"), "#problems")
    assert ("Convert" in listed, "Make them all inputs" in listed) == (True, False)


def test_the_agent_is_not_blamed_for_the_teams_routines(post, api):
    for routine in Routine.objects.all():
        api.ok("PATCH", f"routines/{routine.slug}", {"is_active": False})
    assert "the team has no active routine" in text(post("{{ context.available_routines }}"), "#problems")


def test_an_opened_capture_tells_what_it_dropped_from_what_the_render_lacked(api, client, telemetry):
    api.ok("PUT", "context-variables/account", {})
    api.publish("t", "{{ account.name }}{{ account.phone }}{{ git.branch }}", "task_task")
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    values = {"contextVariable": {"account": {"name": "A", "plan": "plus"}}, "project": {"name": "Sent"}}
    assert "the context variable account has no phone" in str(api.render(template="t", values=values)["warnings"])
    telemetry.write()
    page = client.post(f"/t/demo/captures/{Capture.objects.get().pk}/open/", {"template": "t"}, follow=True)
    source = "{{ account.phone }}{{ account.plan }}{{ project.description }}{{ task.title }}"
    reply = client.post("/t/demo/templates/t/preview/", form_fields(page, "#choice") | {"source": source})
    assert [row.get_text() for row in soup(reply).select("#problems .place + span")] == [
        "account.phone is empty: the context variable account has no phone.",
        "account.plan is not in this capture, which keeps only the fetched values that its templates used.",
        "project.description is empty: the captured render had no value for it.",
        "task.title is empty: the captured render had no value for it.",
    ]
    assert soup(reply).select(".hole")[1]["data-label"] == "account.plan: not captured"
