from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from editor.accounts.actions.teams import delete_team
from editor.models import Agent, Capture, Hole, ShapeCount
from editor.models.sealing import unseal
from editor.serving.actions import set_capture
from editor.site.jobs.clean_up import clean_up
from tests.pages import form_fields, soup, text

ASKED = {"template": "developer-chat", "agent": "builder", "project": "storefront"}


def test_holes_are_counted_with_their_last_ids_and_no_values(api, client, telemetry):
    api.publish("developer-task", "{{ task.title }} {{ task.description }} {{ task.description }}")
    for number in range(3):
        values = {"task": {"id": f"t{number}", "title": "Private"}, "global": {"run_id": f"r{number}"}}
        api.render(template="developer-task", values=values, conversation_id=f"c{number}")
        if number:
            telemetry.write()
    for page in ("/t/demo/", "/t/demo/templates/developer-task/"):
        shown = text(client.get(page))
        assert "task.description was empty in 3 renders since yesterday developer-task v2" in shown
        assert "conversation c2, run r2, task t2" in shown
    assert "Private" not in str(list(Hole.objects.values()))


def test_a_failed_fetcher_is_counted_against_the_template_that_uses_it(api, client, telemetry, upstream):
    upstream.answer = lambda request: (500, {})
    api.ok("PATCH", "context-variables/customer", {"url": upstream.url, "only_with": [], "request_headers": {}})
    api.render(agent="helpdesk", kind="chat_task")
    telemetry.write()
    assert "contextVariable.customer failed to fetch in 1 render since yesterday support-system v1" in text(
        client.get("/t/demo/")
    )


def test_a_render_itself_writes_nothing_and_a_clean_one_or_a_scenario_counts_nothing(api, telemetry):
    with CaptureQueriesContext(connection) as queries:
        api.render(**ASKED, values={"chat": {"message": "Hi"}})
        api.render(template="developer-chat", scenario="discount-bug")
    telemetry.write()
    assert not Hole.objects.exists()
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_captured_render_is_found_and_opens_in_the_editor(api, client, telemetry):
    api.render(template="developer-task", conversation_id="before")
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    values = {"task": {"id": "T-9", "title": "Never stored", "type": "bug"}}
    served = api.render(agent="builder", kind="task_task", project="storefront", values=values)["messages"][-1][
        "content"
    ]
    telemetry.write()
    assert Capture.objects.count() == 1
    url = soup(client.get("/t/demo/captures/?q=T-9")).select_one("tbody a")["href"]
    editor = client.post(
        soup(client.get(url)).select_one("main section form")["action"], {"template": "developer-task"}, follow=True
    )
    assert soup(editor).select_one("#preview").get_text() == served
    typed = form_fields(editor, "#choice") | {"source": "{{ task.title }} {{ parent_task }}", "parent_task": "Typed"}
    assert text(client.post("/t/demo/templates/developer-task/preview/", typed), "#preview") == "Never stored Typed"
    Capture.objects.update(seen_at=timezone.now() - timedelta(days=7, seconds=1))
    assert client.get(url).status_code == 404
    clean_up.call()
    assert not Capture.objects.exists()


def test_a_capture_holds_no_secret(api, client, telemetry):
    api.ok("PUT", "context-variables/vault", {})
    api.ok("PATCH", "context-variables/customer", {"schema": None})
    api.ok(
        "PATCH",
        "mcp-servers/orders",
        {"headers": {"X-A": "{{ vault.key }}{{ customer.token }}{{ headers.x-shop-token }}"}},
    )
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    fetched = {"vault": {"key": "hush-1"}, "customer": {"name": "Shown", "token": "hush-2"}}
    api.render(
        agent="helpdesk",
        kind="chat_task",
        credentials=True,
        headers={"x-shop-token": "hush-3"},
        values={"contextVariable": fetched},
    )
    telemetry.write()
    kept = str(unseal(Capture.objects.get().content))
    assert ("Shown" in kept, "hush" in kept) == (True, False)


def test_a_capture_holds_only_the_fetched_values_that_the_prompt_names(api, client, telemetry):
    api.ok("PUT", "context-variables/session", {})
    api.ok("PUT", "context-variables/account", {"url": "https://a.example/?t={{ session.refresh }}"})
    api.publish("user", "{% if session %}{{ session.name }}{% endif %} {{ account.owner.name }}")
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    fetched = {
        "session": {"name": "A", "refresh": "hush"},
        "account": {"owner": {"name": "B", "pin": "hush"}, "k": "hush"},
    }
    api.render(template="user", values={"contextVariable": fetched})
    telemetry.write()
    kept = unseal(Capture.objects.get().content)["values"]["contextVariable"]
    assert kept == {"session": {"name": "A"}, "account": {"owner": {"name": "B"}}}


def test_only_holes_in_what_is_live_are_shown(api, client, telemetry):
    def shown():
        telemetry.write()
        return [
            text
            for each in soup(client.get("/t/demo/")).select("li")
            if "was empty" in (text := " ".join(each.text.split()))
        ]

    api.publish("t", "{{ task.title }}", "task_task")
    api.publish("t", "{{ task.slug }}", "task_task", label="staging")
    for asked in ({"label": "latest"}, {"version": 2}):
        api.render(template="t", **asked)
    assert shown() == []
    api.render(template="t")
    api.render(template="t", label="staging")
    assert [each.partition(", last")[0][-15:] for each in sorted(shown())] == ["t v3 at staging", " yesterday t v2"]
    api.publish("t", "{{ task.title | default('None') }}", "task_task")
    assert ["task.slug" in each for each in shown()] == [True]


def test_a_hole_leads_to_its_captured_render_which_keeps_its_time_and_can_be_deleted(api, client, telemetry):
    api.publish("t", "{{ global.run_id }} {{ global.timestamp }} {{ task.description }}", "task_task")
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    served = api.render(template="t", task="look-into-slow-search")["text"]
    api.render(template="t", task="explain-refund-timing")
    telemetry.write()
    (link,) = soup(client.get(soup(client.get("/t/demo/")).find("a", string="See a render")["href"])).select("tbody a")
    for query in ("look-into-slow-search", served.split()[0]):
        assert soup(client.get("/t/demo/captures/", {"q": query})).select("tbody a") == [link]
    editor = client.post(f"{link['href']}open/", {"template": "t"}, follow=True)
    assert " ".join(served.split()) in text(editor, "#preview")
    client.post(f"{link['href']}delete/")
    assert list(Capture.objects.values_list("task_slug", flat=True)) == ["explain-refund-timing"]


@pytest.mark.parametrize(
    ("brought", "name"),
    [({"task": "look-into-slow-search"}, "look-into-slow-search"), ({"values": {"task": {"id": "T-7"}}}, "T-7")],
)
def test_a_hole_and_a_capture_name_a_task_alike(api, client, telemetry, brought, name):
    api.publish("t", "{{ task.description }}", "task_task")
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    api.render(template="t", **brought)
    telemetry.write()
    assert f", task {name} " in text(client.get("/t/demo/"))
    assert text(client.get("/t/demo/captures/", {"q": name}), "tbody td:last-child") == name


def test_a_capture_offers_each_of_its_templates_once(api, client, telemetry):
    def offered(**request):
        api.render(**request)
        telemetry.write()
        page = soup(client.get(f"/t/demo/captures/{Capture.objects.latest('pk').pk}/"))
        return len(page.select("section")), len(page.select("button[name=template]"))

    api.publish("t", '{% message role="user" %}Hi{% endmessage %}' * 3, "prompt")
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    assert offered(template="t") == (3, 1)
    assert offered(agent=Agent.objects.filter(role__slug="developer")[0].slug, kind="chat_task") == (3, 3)


def test_counts_take_one_statement_a_table_and_outlive_an_outage_and_a_deleted_team(
    api, outside_api, outsider, telemetry
):
    for caller in (api, outside_api):
        for number in range(5):
            caller.publish(f"t{number}", "{{ task.title }}{{ task.slug }}", "task_task")
    set_capture(outsider, 15)

    def render_all():
        for caller in (api, outside_api):
            for number in range(5):
                caller.render(template=f"t{number}")

    def away(*call):
        raise OperationalError("database is locked")

    render_all()
    with connection.execute_wrapper(lambda run, sql, *rest: away() if "INSERT" in sql else run(sql, *rest)):
        telemetry.write()
    render_all()
    delete_team(outsider)
    with CaptureQueriesContext(connection) as queries:
        telemetry.write()
    assert sum("INSERT" in query["sql"] for query in queries) == 2
    assert list(Hole.objects.values_list("count", flat=True)) == [2] * 10
    assert list(ShapeCount.objects.values_list("count", flat=True)) == [2] * 5
