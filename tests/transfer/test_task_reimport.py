"""A file of tasks that comes a second time finds its tasks, and undoes nothing."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from editor.models import ImportedRows, Task
from tests.pages import soup, text

SLOW = "look-into-slow-search"
CHORES = ["Water the plants", "Order paper", "Call the bank", "Sweep up"]


@pytest.fixture
def send(api):
    def send(text, project="storefront", **options):
        return api.ok("POST", "import", {"files": {"t.csv": text}, "project": project, **options})

    return send


def counts(plan):
    return [len(plan[outcome]) for outcome in ("new", "changed", "unchanged", "skipped")]


def numbered(titles):
    return "ID,Title\n" + "".join(f"{number},{title}\n" for number, title in enumerate(titles, 1))


def test_a_number_identifies_a_task_in_its_project_even_once_it_is_moved(send, api):
    send(numbered(CHORES))
    api.ok("PATCH", "tasks/order-paper", {"project": "help-centre"})
    plan = send(numbered(["Water the ferns", "Order more paper", *CHORES[2:]]))
    assert plan["changed"][0] == "task water-the-plants: title “Water the plants” → “Water the ferns”"
    assert (counts(plan), plan["has_clash"]) == ([0, 2, 2, 1], False)
    assert api.ok("GET", "tasks/order-paper")["project"] == "help-centre"
    assert counts(send(numbered(["Answer mail"]), "help-centre")) == [1, 0, 0, 0]


def test_another_sheet_or_a_new_numbering_overwrites_nothing(send):
    send(numbered(CHORES))
    assert counts(send(numbered([*CHORES[:3], "Lock up", CHORES[3]]))) == [1, 0, 4, 0]
    assert counts(send(numbered(["Hire a cook", "Mend the van", "Pay rent"]))) == [3, 0, 0, 0]
    assert counts(send(numbered(CHORES))) == [0, 0, 4, 0]


def test_each_trackers_numbers_are_its_own(send, api):
    azure = "ID,Work Item Type,Title\n1,Task,Pay rent\n2,Task,Order paper\n"
    github = '[{"number": 2, "title": "Order paper", "state": "OPEN", "body": "For the web shop"}]'
    send(azure)
    assert counts(api.ok("POST", "import", {"files": {"g.json": github}, "project": "storefront"})) == [1, 0, 0, 0]
    assert counts(send("Title,Issue ID,URL,State\nOrder paper,2,https://example.com/a/-/issues/2,Closed")) == [
        1,
        0,
        0,
        0,
    ]
    assert counts(send(azure.replace("Order paper", "Order more paper"))) == [0, 1, 1, 0]


def test_a_task_whose_newer_fields_are_kept_counts_once(send, api):
    sheet = "ID,Title,Tags,Priority\n1,Pay rent,old,low"
    send(sheet)
    api.ok("PATCH", "tasks/pay-rent", {"tags": ["new"], "priority": "high"})
    assert counts(send(sheet)) == [0, 0, 0, 1]


def test_the_page_imports_only_the_plan_that_it_showed(client, send, api):
    def upload(**fields):
        file = SimpleUploadedFile("t.csv", b"ID,Title,Description\n1,Pay rent,Today\n2,Order paper,A4")
        return client.post(
            "/t/demo/transfer/upload/", {"file": file, "project": "storefront", "overwrite": "on", **fields}
        )

    def agreed(plan):
        return soup(plan).select_one("[name=agreed]")["value"]

    send("ID,Title,Description\n1,Pay rent,Soon\n2,Order paper,A4")
    shown = upload()
    api.ok("PATCH", "tasks/order-paper", {"description": "A colleague's words"})
    again = upload(apply="1", agreed=agreed(shown))
    assert "Nothing was imported" in text(again, "[role=alert]")
    assert api.ok("GET", "tasks/pay-rent")["description"] == "Soon"
    assert "Imported: 0 new, 2 changed" in text(upload(apply="1", agreed=agreed(again)), "[role=status]").replace(
        " :", ":"
    )


def test_a_sheet_that_gains_ids_keeps_its_tasks(send):
    send("Title\n" + "\n".join(CHORES))
    assert counts(send(numbered(CHORES))) == [0, 0, 4, 0]


def test_a_key_matches_in_any_case_and_only_in_its_project(send):
    send("ID,Title\nCAF-3,Pay")
    assert send("ID,Title\ncaf-3,Pay now")["changed"] == ["task CAF-3: title “Pay” → “Pay now”"]
    assert counts(send("ID,Title\nCAF-3,Ship", "help-centre")) == [1, 0, 0, 0]
    assert counts(send("ID,Title\nCAF-3,Ship now", "help-centre")) == [0, 1, 0, 0]
    Task.objects.filter(title="Ship now").delete()
    assert counts(send("ID,Title\nCAF-3,Ship now", "help-centre", overwrite=True)) == [1, 0, 0, 0]
    assert Task.objects.get(slug="CAF-3").title == "Pay now"


@pytest.mark.parametrize("has_base", [True, False])
def test_a_trackers_file_keeps_what_changed_here(send, api, has_base):
    send("Key,Title,Status,Priority\nA-1,Pay,To Do,Low")
    api.ok("PATCH", "tasks/A-1", {"status": "done"})
    if not has_base:  # As after an upgrade.
        ImportedRows.objects.all().delete()
    plan = send("Key,Title,Status,Priority\nA-1,Pay,To Do,High")
    assert (plan["changed"], plan["has_clash"]) == (["task A-1: priority “low” → “high”"], not has_base)
    for _ in range(2):
        assert send("Key,Title,Status\nA-1,Pay,Doing")["has_clash"]
    assert counts(send("Key,Title,Status\nA-1,Pay,Doing", overwrite=True)) == [0, 1, 0, 0]


def test_what_was_renamed_or_deleted_here_stays_so(send, api):
    send("Title\nPay\nShip")
    api.ok("PATCH", "tasks/pay", {"title": "Pay now", "slug": "paying"})
    api.ok("DELETE", "tasks/ship")
    assert counts(send("Title\nPay\nShip")) == [0, 0, 0, 2]
    assert counts(send("Title\nPay\nShip", overwrite=True)) == [1, 1, 0, 0]


def test_an_exported_sheet_brings_only_its_edits(send, api, client):
    old = client.get("/t/demo/transfer/tasks.csv").content.decode()
    title = api.ok("GET", f"tasks/{SLOW}")["title"]
    api.ok("PATCH", f"tasks/{SLOW}", {"source": "Newer"})
    api.ok("PATCH", "tasks/explain-refund-timing", {"status": "done"})
    api.ok("DELETE", "tasks/discount-codes-ignore-their-end-date")
    plan = send(old)
    assert (counts(plan), plan["has_clash"]) == ([0, 0, 9, 3], False)
    for edited in ("First", "Second"):
        assert counts(send(old.replace(title, edited))) == [0, 1, 9, 3]
    assert Task.objects.values_list("title", "source").get(slug=SLOW) == ("Second", "Newer")


def test_the_plan_says_what_an_emptied_cell_does(send):
    send("Key,Title,Description\nA-1,Pay,Soon")
    assert send("Key,Title,Description\nA-1,Pay,")["notes"][-1].endswith("cleared in Galley: the description of A-1.")
