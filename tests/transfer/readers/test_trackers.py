"""Each tracker's own words need no mapping. The files are samples, written in the shapes that the trackers export."""

import json

import pytest

from editor.transfer.readers import read_package
from galley.errors import BadInput


def read(data):
    name, text = ("t.csv", data) if isinstance(data, str) else ("t.json", json.dumps(data))
    return read_package({name: text.encode()})


def values(data, *fields):
    return [tuple(item.fields.get(name) for name in fields) for item in read(data).sections["tasks"]]


def test_gitlab_gives_an_issue_one_id_in_json_and_in_csv():
    address = "https://gitlab.example/a/b/-/issues/6"
    issue = {"id": 76, "iid": 6, "title": "Pay", "state": "opened", "type": "ISSUE", "weight": 3, "web_url": address}
    for data in ([issue], f"ID,IID,Title,Type,URL,State,Weight\n76,6,Pay,Issue,{address},Open,3"):
        assert values(data, "status", "type", "complexity", "slug") == [("open", "task", 3, None)]
        assert read(data).sections["tasks"][0].own_id == address


def test_azure_devops():
    sheet = "ID,Work Item Type,Title 1,Title 2,State,Tags,Priority,Effort\n"
    sheet += "1,Product Backlog Item,Pay,,Active,a; b,1,5\n2,Bug,,Ship,Resolved,,4,"
    first = ("Pay", "feature", "in_progress", ["a", "b"], "critical", 5)
    fields = ("title", "type", "status", "tags", "priority", "complexity")
    assert values(sheet, *fields) == [first, ("Ship", "bug", "in_progress", None, "low", None)]
    item = {"System.Title": "Pay", "System.WorkItemType": "User Story", "System.State": "Active", "System.Tags": "a; b"}
    item |= {"Microsoft.VSTS.Common.Priority": 1, "Microsoft.VSTS.Scheduling.StoryPoints": 5.0}
    assert values({"count": 1, "value": [{"id": 1, "fields": item}]}, *fields) == [first]


def test_asana_is_done_by_its_tick_whatever_the_section():
    sheet = "Task ID,Completed At,Name,Section/Column\n1,2026-05-01,Pay,Doing\n2,,Ship,Doing\n3,,Pack,Untitled section"
    assert values(sheet, "status") == [("done",), ("in_progress",), ("open",)]
    task = {"gid": "1", "name": "Pay", "completed": False, "memberships": [{"section": {"name": "Doing"}}]}
    task |= {"custom_fields": [{"name": "Priority", "display_value": "High"}]}
    task |= {"subtasks": [{"gid": "2", "name": "Ship", "completed": True}]}
    assert values({"data": [task]}, "status", "priority") == [("in_progress", "high"), ("done", None)]


def test_trello_has_lists_and_closed_cards():
    lists = [{"id": "a", "name": "Doing"}, {"id": "b", "name": "Ideas"}, {"id": "c", "name": "Old", "closed": True}]
    places = [("a", False), ("a", True), ("b", False), ("c", False)]
    cards = [
        {"id": f"{n:024x}", "name": "Pay", "idList": at, "closed": is_closed}
        for n, (at, is_closed) in enumerate(places)
    ]
    assert values({"lists": lists, "cards": cards}, "status") == [("in_progress",), ("done",), ("open",), ("done",)]
    sheet = 'Card ID,Card Name,Labels,List Name,Archived\nc1,Pay,"Shop (green), Late (red_dark)",Doing,false'
    assert values(sheet, "tags", "status") == [(["Shop", "Late"], "in_progress")]


def test_githubs_pull_requests_are_no_tasks():
    package = read([{"number": 1, "title": "Pay"}, {"number": 2, "title": "Fix", "pull_request": {"url": "x"}}])
    assert (len(package.sections["tasks"]), package.skipped) == (1, [("t.json, item 2", "it is a pull request")])


def test_jira_has_two_columns_of_points_and_says_what_a_status_is_like():
    sheet = "Summary,Status,Custom field (Story Points),Custom field (Story point estimate),Status Category\n"
    sheet += "A,In QA,3.0,,In Progress\nB,Resolved,,5.0,In Progress\nC,Selected for Development,1,2,To Do"
    assert values(sheet, "status", "complexity") == [("in_progress", 3), ("in_progress", 5), ("ready", 1)]
    assert "differ in 1 row" in read(sheet).notes[-1]
    fields = {"summary": "A", "status": {"name": "Livré", "statusCategory": {"key": "done"}}, "customfield_1": 8.0}
    document = {"issues": [{"key": "A-1", "fields": fields}], "names": {"customfield_1": "Story Points"}}
    assert values(document, "status", "complexity") == [("done", 8)]


def test_a_markdown_fence_and_the_talk_around_it_are_no_tasks():
    assert values("Here it is:\n```csv\nTitle,Status\nPay,done\n```\nAnything else, then?", "title") == [("Pay",)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_with_the_way_out(encoding):
    with pytest.raises(BadInput, match=r"not UTF-8.*Excel.*CSV UTF-8.*\.xlsx"):
        read_package({"t.csv": "Title\nCafé".encode(encoding)})
