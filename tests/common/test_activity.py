"""What the log keeps of a long text."""

from editor.models import Document, Entry, Header, Scenario
from editor.records.actions.changes import remove_record, save_fields

LONG = "".join(f"Sample line {number} of a long document.\n" for number in range(3000))


def test_an_edit_of_a_long_text_logs_little_and_its_page_shows_it(admin, client):
    document = save_fields(admin, Document.objects.first(), {"content": LONG})
    document = save_fields(admin, document, {"content": LONG.replace("line 1500 ", "line edited ")})
    entry = Entry.objects.first()
    assert len(str(entry.changes)) < 1000
    page = client.get(f"/t/demo/activity/{entry.pk}/").text
    assert all(each in page for each in ("<del>1500</del>", "<ins>edited</ins>", "unchanged characters", "unnumbered"))
    remove_record(admin, document)
    assert ["content", document.content, ""] in Entry.objects.first().changes


def test_an_excerpt_forgets_a_header_that_becomes_secret(admin):
    headers = [save_fields(admin, Header(team=admin.team), {"name": name}) for name in ("x-one", "x-two")]
    for ending in ("hush-1", "hush-2"):
        save_fields(admin, Scenario.objects.first(), {"headers": {"x-one": "a" * 5000 + ending}})
    for header in headers:
        save_fields(admin, header, {"secret": True})
    assert "hush" not in str(list(Entry.objects.values("changes")))
