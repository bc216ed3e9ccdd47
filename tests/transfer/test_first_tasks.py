from pathlib import Path

from django.contrib.staticfiles import finders

from tests.pages import soup


def test_the_import_page_leads_to_a_project_to_typing_a_task_and_to_a_sample_that_imports(client_of, outsider, bring):
    client = client_of(outsider)

    def ways():
        return {link.text: link["href"] for link in soup(client.get("/t/other/transfer/")).select("#task-ways a")}

    assert client.post(ways()["create one first"], {"name": "Shop"}).status_code == 302
    assert client.get(ways()["type one"]).status_code == 200
    path = "transfer/sample-tasks.csv"
    assert ways()["a sample file"].endswith(path)
    bring({"sample-tasks.csv": Path(finders.find(path)).read_text()}, project="shop")
    task = bring.api.ok("GET", "tasks?q=sign-in")["items"][0]
    assert (task["priority"], task["complexity"], task["tags"]) == ("high", 2, ["accounts", "frontend"])
