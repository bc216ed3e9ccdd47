import pytest

from editor.models import Agent, Level, Role, Team
from editor.models.agents import Delegation
from tests.pages import form_fields, soup, submit, text

PROMPT = "/t/demo/agents/builder/prompt/"


def messages(response):
    return [each.get_text() for each in soup(response).select(".rendered")]


@pytest.mark.parametrize("label", ["production", "latest"])
def test_the_full_prompt_is_the_apis_at_the_label_and_for_the_records_that_it_names(api, client, write, label):
    write("developer-task", "Newer: <b>{{ task.title }}</b>")
    page = client.get(PROMPT, {"kind": "task_task", "label": label, "scenario": "discount-bug"})
    served = api.render(agent="builder", kind="task_task", label=label, scenario="discount-bug")
    assert messages(page) == [each["content"] for each in served["messages"]]
    assert ("What production serves" in text(page, "#prompt-basis")) == (label == "production")
    assert "for the project Storefront and the task" in text(page, "#prompt-basis")
    linked = {each["href"] for each in soup(page).select(".part a")}
    assert linked == {f"/t/demo/templates/{name}/" for name in served["versions"]}


def test_a_prompt_that_would_be_refused_says_so_and_still_leads_to_its_parts(api, client):
    api.ok("DELETE", "templates/developer-task/labels/production")
    page = client.get(PROMPT, {"kind": "task_task"})
    assert "developer-task is not published at production" in text(page, "[role=alert]")
    assert (messages(page), "developer-task" in text(page, ".part a")) == ([], True)


def test_skills_and_documents_are_listed_as_the_prompt_has_them(api, client):
    names = ["Zebra", "apple", "Élan", "Mango"]
    skills = [api.ok("POST", "skills", {"name": name})["slug"] for name in names]
    api.ok("PATCH", "agents/builder", {"skills": skills})
    api.ok("PUT", "projects/new", {"name": "New"})
    for name in names:
        api.ok("POST", "documents", {"name": name, "project": "new"})
    for variable, page, selector in [
        ("available.skills", "agents/builder", "dd a[href*=skills]"),
        ("project.documents", "projects/new", "tbody th"),
    ]:
        api.publish("names", f"{{% for each in {variable} %}}{{{{ each.name }}}} {{% endfor %}}")
        printed = api.render(template="names", agent="builder", project="new")["text"]
        assert text(client.get(f"/t/demo/{page}/"), selector) == printed.strip()


def test_a_memory_can_be_moved_also_across_pages(api, client):
    api.ok("PUT", "projects/new", {"name": "New"})
    for number in range(51):
        api.ok("PUT", f"memories/m{number}", {"project": "new", "category": "a", "content": f"m{number}"})
    assert not soup(client.get("/t/demo/projects/new/?page=2")).select_one("[name=up]").has_attr("disabled")
    page = client.post("/t/demo/memories/m50/move/", {"up": ""}, follow=True)
    assert text(page, "tbody th").endswith("m48 m50")
    api.publish("listed", "{% for each in memories %}{{ each.content }} {% endfor %}")
    assert api.render(template="listed", project="new")["text"].endswith("m48 m50 m49 ")


@pytest.fixture
def handed(api):
    """The demo's one delegation, and its agent's address."""
    delegation = Delegation.objects.get()
    return delegation, f"/t/demo/agents/{delegation.agent.slug}/"


def test_a_delegate_and_its_headers_are_one_row_and_go_together(client, client_of, editor, handed):
    delegation, url = handed
    assert f"{delegation.delegate} {delegation.headers.splitlines()[0]}" in text(client.get(url), "#delegates li")
    assert "takes an admin" in text(client_of(editor).get(f"{url}edit/"), ".help")
    assert submit(client_of(editor), f"{url}edit/", delegates=[]).status_code == 403
    assert "deletes its headers" in text(client.get(f"{url}edit/"), ".help")
    submit(client, f"{url}edit/", model="other")
    assert Delegation.objects.exists()
    submit(client, f"{url}edit/", delegates=[])
    assert not Delegation.objects.exists()


def test_headers_make_an_agent_a_delegate(client):
    agents = {each.slug: each for each in Agent.objects.all()}
    agents["checker"].delegates.clear()
    typed = {"agent": agents["checker"].pk, "headers": "x-a: b"}
    assert submit(client, "/t/demo/new/delegations/", delegate=agents["checker"].pk, **typed).status_code == 422
    assert submit(client, "/t/demo/new/delegations/", delegate=agents["builder"].pk, **typed).url.endswith("checker/")
    assert list(agents["checker"].delegates.all()) == [agents["builder"]]


def test_the_headers_of_a_former_delegate_are_shown_as_such_and_outlast_other_edits(api, client, handed):
    delegation, url = handed
    api.ok("PATCH", f"agents/{delegation.agent.slug}", {"delegates": []})
    submit(client, f"{url}edit/", model="other")
    assert f"{delegation.delegate} is no longer a delegate" in text(client.get(url), "#delegates")
    assert submit(client, f"/t/demo/delegations/{delegation.slug}/edit/", headers="x-a: b").status_code == 302
    assert not delegation.agent.delegates.exists()


def test_an_agent_that_is_refused_leaves_no_new_role_behind(client, client_of, join):
    assert "new_role" not in form_fields(client.get("/t/demo/new/agents/"))
    assert submit(client, "/t/demo/new/agents/", name="Solo", slug="builder", new_role="on").status_code == 422
    assert not Role.objects.filter(name="Solo").exists()
    Team.objects.update(reviewed_labels=["production"])
    submit(client_of(join(Level.EDITOR)), "/t/demo/new/agents/", name="Solo", new_role="on")
    assert Agent.objects.get(slug="solo").role.name == "Solo"
