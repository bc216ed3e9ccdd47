import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.models import Task
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from galley.errors import BadInput
from galley.folders.package import Package


def bring(member, *rows, **options):
    package = Package()
    for number, row in enumerate(rows, 2):
        package.add("tasks", row, f"row {number}")
    return import_package(member, package, Options(**options))


def test_rows_with_no_key_are_matched_by_title_the_second_time(admin):
    rows = [{"title": "Twin"}, {"title": "Twin"}, {"title": "Twin", "project": "HELP CENTRE"}]
    assert bring(admin, *rows, project="storefront").lines["new"][-1] == "task twin-3: “Twin”, in Help centre"
    assert bring(admin, *rows, project="storefront").summary == "0 new, 0 changed, 3 unchanged, 0 skipped"
    with pytest.raises(BadInput, match="Several tasks have the title Twin"):
        bring(admin, rows[0], project="storefront")


def test_a_field_that_the_file_lacks_is_kept(admin):
    bring(admin, {"slug": "explain-refund-timing", "status": "done"})
    task = Task.objects.get(slug="explain-refund-timing")
    assert (task.status, task.tags, task.project.slug) == ("done", ["refunds"], "help-centre")
    assert admin.team.activity.first().changes == [["status", "in_progress", "done"]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"title": "A"}], "row 2: The file names no project"),
        ([{"title": "A", "project": "storefront", "slug": "explain-refund-timing"}], "that of another task"),
        ([{"title": "A", "project": "Nope"}], "No single project is called Nope"),
        ([{"title": "A", "project": "storefront", "slug": "a"}] * 2, "row 3: The task a is also at row 2"),
    ],
)
def test_a_wrong_row_stops_the_import(admin, rows, message):
    with pytest.raises(BadInput, match=message):
        bring(admin, *rows)
    assert Task.objects.count() == 12


def test_tasks_are_stored_in_bulk(admin):
    with CaptureQueriesContext(connection) as queries:
        bring(admin, *({"title": f"Chore {number}"} for number in range(1000)), project="storefront")
    assert (Task.objects.count(), len(queries) < 50) == (1012, True)
