import io
import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from editor.transfer.readers import read_package
from editor.transfer.task_csv import write_tasks
from galley.errors import BadInput

CLEAN = (Path(__file__).parent / "samples/tasks.csv").read_text()


def tasks(data, name="tasks.csv"):
    package = read_package({name: data.encode() if isinstance(data, str) else data})
    return [item.fields for item in package.sections["tasks"]]


def workbook(cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for address, value in cells.items():
        book.active[address] = value
    book.save(file)
    return file.getvalue()


def test_a_trackers_columns_and_words_are_mapped_and_reported():
    package = read_package({"tasks.csv": CLEAN.encode()})
    item = package.sections["tasks"][1]
    assert item.origin == "tasks.csv, row 3"
    assert [item.fields[name] for name in ("slug", "status", "tags", "complexity")] == [
        "SHOP-8",
        "open",
        ["payments"],
        13,
    ]
    assert package.notes == [
        "tasks.csv: Read the columns Key as slug, Labels as tags, Story Points as complexity.",
        "tasks.csv: Columns that were not used: Sprint.",
        "tasks.csv: Read status To Do as open.",
    ]


@pytest.mark.parametrize("separator", ",;\t|")
def test_an_untidy_sheet_reads_as_a_clean_one(separator):
    text = "\ufeffSummary\r\n\r\n TITLE ~status~Labels~Labels\r\n~\r\nPay ~IN-progress~a~b\r\n".replace("~", separator)
    assert tasks(text) == [{"title": "Pay", "status": "in_progress", "tags": ["a", "b"]}]


def test_a_workbook_with_a_title_and_a_margin():
    data = workbook({"A1": "Backlog", "B3": "Name", "C3": "Points", "D3": "ID", "B5": "Pay", "C5": 3.0, "D5": 1})
    assert tasks(data, "t.xlsx") == [{"title": "Pay", "complexity": 3}]


def test_a_formula_gives_its_saved_result_and_is_refused_without_one():
    uncalculated = workbook({"A1": "Title", "B1": "Description", "A2": "Pay", "B2": "=A2"})

    def calculated(result):
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(uncalculated)) as old, zipfile.ZipFile(file, "w") as new:
            for name in old.namelist():
                cell = f'<c r="B2" t="str"><f>A2</f><v>{result}</v></c>'
                new.writestr(name, re.sub('<c r="B2".*?</c>', cell, old.read(name).decode()))
        return file.getvalue()

    assert tasks(calculated("Pay"), "t.xlsx") == [{"title": "Pay", "description": "Pay"}]
    assert not tasks(calculated(""), "t.xlsx")[0].get("description")
    with pytest.raises(BadInput, match="row 2, column B: This formula was saved without its result"):
        tasks(uncalculated, "t.xlsx")


def test_jiras_json():
    text = {"type": "doc", "content": [{"type": "paragraph", "content": [{"text": "Soon"}]}]}
    issue = {"id": "10", "key": "A-1", "fields": {"summary": "Pay", "status": {"name": "Done"}, "description": text}}
    assert tasks(json.dumps({"issues": [issue]}), "t.json") == [
        {"slug": "A-1", "title": "Pay", "status": "done", "description": "Soon"}
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", "Title,Status\nPay,Soon", r"row 2, column B \(Status\): The status value “Soon”"),
        ("t.csv", "Title,Points\nPay,1.000", "row 2, column B"),
        ("t.csv", "Title,Status\n,done", "row 2, column A .* needs a title"),
        ("t.csv", "Title\nPay, now", "row 2, column B: .* beyond the header"),
        ("t.csv", 'Title\n"Pay\nShip', "row 2: A quoted cell"),
        ("t.csv", "Title,title\na,b", "column B .* repeats column A"),
        ("t.csv", "Key,Title\nA-1,a\nA-1,b", "row 3: The slug A-1 is also at t.csv, row 2"),
        ("t.csv", "a,b\n1,2", "no column for a task's title"),
        ("t.json", '[{"title": "a"}, 3]', "item 2"),
        ("t.xlsx", "Title", "cannot be read"),
        pytest.param("t.xlsx", workbook({"A1": "Title", "A1000000": "a"}), "over the limit", id="a million rows"),
    ],
)
def test_a_wrong_file_is_refused_with_its_place(name, data, message):
    with pytest.raises(BadInput, match=message):
        tasks(data, name)


@pytest.mark.parametrize("text", ["=1+1", "'=1+1", "- a\n- b\n", " padded ", "'Tis", "@a", 'a;"b",é', "\n"])
def test_exported_tasks_read_back_the_same(text):
    row = {"slug": "7", "title": "=1+1", "description": text, "tags": ["-a", "b c"], "complexity": 0}
    data = write_tasks([row])
    assert b'"\'=1+1"' in data
    assert tasks(data) == [row]


def test_a_row_of_totals_is_not_a_task():
    package = read_package({"t.csv": b"Title,Points\nPay,1.30E+01\nTotal,13"})
    assert [item.fields for item in package.sections["tasks"]] == [{"title": "Pay", "complexity": 13}]
    assert [where for where, _ in package.skipped] == ["t.csv, row 3"]


def test_a_total_in_another_column_and_a_date_as_a_count_of_days():
    assert tasks("ID,Title,Completed,Points\n1,Pay,46155,3\nTotal,,,3") == [
        {"title": "Pay", "complexity": 3, "status": "done"}
    ]


def test_a_cell_merged_over_two_tasks_is_each_ones():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Backlog"], ["Title", "Status"], ["Pay", "Done"], ["Ship"], ["Pack"]):
        book.active.append(row)
    for merged in ("A1:B1", "B3:B4"):
        book.active.merge_cells(merged)
    book.save(file)
    done = {"status": "done"}
    assert tasks(file.getvalue(), "a.xlsx") == [{"title": "Pay"} | done, {"title": "Ship"} | done, {"title": "Pack"}]


def test_two_rows_that_could_be_the_header_are_named():
    with pytest.raises(BadInput, match="Row 1 or row 3 could be the header"):
        tasks("Task,Owner\nFix it,me\nSummary,Notes\nThird,x\n")


def test_jiras_rich_text_keeps_its_mentions_links_dates_and_lists():
    def node(kind, *content, **attrs):
        return {"type": kind, "attrs": attrs, "content": list(content)}

    def words(text, *marks):
        return {"type": "text", "text": text, "marks": list(marks)}

    line = [node("mention", text="@Sample"), words(": "), node("inlineCard", url="https://a.example/1"), words(" by ")]
    line += [node("date", timestamp="1798761600000"), words(" see", node("link", href="https://b.example"))]
    items = node("taskList", node("taskItem", words("first")), node("taskItem", words("second")))
    issue = {"key": "S-1", "fields": {"summary": "Pay", "description": node("doc", node("paragraph", *line), items)}}
    (task,) = tasks(json.dumps([issue]), "a.json")
    assert task["description"] == "@Sample: https://a.example/1 by 2027-01-01 see (https://b.example)\nfirst\nsecond"


def test_github_issues_with_one_title_are_told_apart_by_their_addresses():
    def identity(number):
        issue = {"id": "I_kw", "title": "Flaky test", "url": f"https://github.example/a/b/issues/{number}"}
        return tasks(json.dumps([issue]), "a.json")[0]["id"]

    assert identity(1) == identity(1) != identity(88)
