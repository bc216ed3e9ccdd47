import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from editor.models import Draft, EarlierDraft, Template
from editor.site.jobs.clean_up import clean_up
from tests.pages import soup, submit

URL = "/t/demo/templates/developer-chat/"


def save(client, source, base=1, **fields):
    return client.post(f"{URL}save/", {"source": source, "base_version": base, **fields})


def versions():
    return list(Template.objects.get(name="developer-chat").versions.order_by("number"))


def typed(client):
    return soup(client.get(URL)).select_one("#source").get_text().removeprefix("\n")


def test_a_text_with_problems_is_saved_with_its_author_and_note(client, admin):
    assert save(client, "{{ nope }}", note="Try it").json()["created"]
    version = versions()[-1]
    assert (version.number, version.source, version.note, version.author) == (2, "{{ nope }}", "Try it", admin.user)


def test_the_same_text_makes_no_version_whatever_its_line_ends(client):
    save(client, "\n\n a \n\n")
    assert not save(client, "\r\n\r\n a \r\n\r\n", base=2).json()["created"]
    assert versions()[-1].source == "\n\n a \n\n"


def test_a_stale_save_is_refused_with_the_other_change(client):
    save(client, "First writer")
    reply = save(client, "Second writer")
    assert reply.status_code == 409
    assert "<ins>First" in reply.json()["dialog"]
    assert versions()[-1].source == "First writer"


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({"source": "x" * 1_000_001}, 422, "at most 1,000,000 characters"),
        ({"source": "x" * 17_000_000}, 413, "16 MB"),
        ({"source": "a\0b"}, 422, "NUL"),
        ({"source": "a", "config": "{"}, 422, "Config: This is not JSON"),
    ],
    ids=["long", "huge", "nul", "config"],
)
def test_what_cannot_be_saved_is_refused_with_the_reason(client, fields, status, message):
    reply = client.post(f"{URL}save/", {"base_version": 1, **fields}, headers={"HX-Request": "true"})
    assert (reply.status_code, message in reply.text, len(versions())) == (status, True, 1)


def test_the_longest_text_is_saved_even_with_windows_line_ends(client):
    assert save(client, "語\r\n" * 500_000).status_code == 200
    assert len(versions()[-1].source) == 1_000_000


@pytest.mark.django_db(transaction=True)
def test_sixteen_saves_from_one_base_give_one_winner(admin, client_of):
    def race(numbered):
        number, client = numbered
        try:
            return save(client, f"Writer {number}").status_code
        finally:
            connection.close()

    clients = [client_of(admin) for _ in range(16)]
    with ThreadPoolExecutor(16) as pool:
        assert sorted(pool.map(race, enumerate(clients))) == [200] + [409] * 15
    assert [version.number for version in versions()] == [1, 2]


def test_a_draft_is_its_writers_own_and_goes_when_saved(client, editor, client_of):
    client.post(f"{URL}draft/", {"key": "a", "source": "Mine", "base_version": 1, "typed_at": 5})
    assert typed(client) == "Mine"
    assert typed(client_of(editor)) == versions()[0].source
    save(client, "Mine", key="a")
    assert not Draft.objects.exists()


def test_earlier_drafts_are_their_writers_own_and_last_a_month(client, editor, client_of):
    def listed(reader=client):
        return [each.text for each in soup(reader.get(f"{URL}draft/earlier/")).select("li code")]

    for key, source, typed_at in (("a", "One", 1), ("b", "One", 2), ("c", "Two", 2**63 - 1)):
        client.post(f"{URL}draft/", {"key": key, "source": source, "base_version": 1, "typed_at": typed_at})
        client.post(f"{URL}draft/discard/", {"key": key, "typed_at": typed_at})
    assert (listed(), listed(client_of(editor))) == (["Two", "One"], [])
    EarlierDraft.objects.filter(source="One").update(dropped_at=timezone.now() - timedelta(days=31))
    clean_up.call()
    assert listed() == ["Two"]


def test_a_late_request_neither_replaces_nor_drops_a_newer_draft(client):
    for source, typed_at in [("Newer", 9), ("Older", 5)]:
        client.post(f"{URL}draft/", {"key": "a", "source": source, "base_version": 1, "typed_at": typed_at})
    client.post(f"{URL}draft/discard/", {"key": "a", "typed_at": 5})
    assert typed(client) == "Newer"


def test_an_open_page_follows_its_template_through_a_rename(client, write):
    template = write("before", "One")
    submit(client, "/t/demo/templates/before/edit/", name="after")
    write("before", "Another template")
    client.post(f"/t/demo/templates/{template.uuid}/save/", {"source": "Two", "base_version": 1})
    assert Template.objects.get(name="after").latest.source == "Two"


def test_an_archived_template_takes_no_version(client):
    client.post("/t/demo/templates/common-mistakes/remove/")
    reply = client.post("/t/demo/templates/common-mistakes/save/", {"source": "x", "base_version": 1})
    assert (reply.status_code, "archived" in reply.text) == (422, True)


def inputs(*required, **properties):
    schema = {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})
    return json.dumps(schema, indent=2) if properties else ""


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        (inputs(), inputs("a", a={}), inputs("b", b={}), inputs("b", "a", b={}, a={})),
        (inputs("a", a={}), inputs(), inputs("a", a={}, b={}), inputs(b={})),
        (
            inputs(a={}),
            inputs(a={"default": 1}),
            inputs(a={"title": "A"}),
            inputs(a={"title": "A", "default": 1}),
        ),
    ],
    ids=["each adds one", "one removes", "different keywords"],
)
def test_two_peoples_settings_are_merged(client, base, mine, theirs, merged):
    save(client, "Text", syntax="jinja", inputs=base)
    save(client, "Text", base=2, options="lstrip_blocks", inputs=theirs)
    reply = save(client, "Text", base=2, options="trim_blocks", inputs=mine).json()
    settings = {"syntax": "jinja", "options": "trim_blocks lstrip_blocks", "inputs": merged, "config": ""}
    assert reply["merged"] == {"source": "Text", **settings}


@pytest.mark.parametrize(
    ("name", "base", "mine", "theirs", "both"),
    [
        ("source", "a", "a\nmine", "a\ntheirs", "a\ntheirs\nmine"),
        ("inputs", inputs(a={}), inputs(a={"default": 1}), inputs(a={"default": True}), None),
        ("inputs", inputs("a", a={}, b={}), inputs(b={}), inputs("a", a={"title": "A"}, b={}), None),
        ("inputs", inputs(a={}), *(inputs(a={"description": text}) for text in ("Me.", "You.", "You. Me."))),
        ("config", "", *(json.dumps({"stop": list(stop)}, indent=2) for stop in ("ab", "ac", "acb"))),
        ("config", "", *(json.dumps({"model": model}, indent=2) for model in ("small", "large")), None),
    ],
)
def test_a_clash_is_merged_only_as_the_writer_answers(client, name, base, mine, theirs, both):
    def merged(**fields):
        return client.post(f"{URL}catch-up/", {"source": "Text", "base_version": 2, name: mine, **fields}).json()

    for number, text in enumerate((base, theirs), 1):
        client.post(f"{URL}save/", {"source": "Text", "base_version": number, name: text})
    assert (merged()["merged"], 'value="both"' in merged()["dialog"]) == (None, bool(both))
    for answer, expected in {"mine": mine, "theirs": theirs, "both": both or mine}.items():
        assert merged(their_version=3, answers=answer)["merged"][name] == expected
    assert merged(their_version=2, answers="mine")["merged"] is None


def test_two_keys_that_were_added_to_the_config_are_both_kept(client):
    save(client, "Text", config='{"model": "small"}')
    assert json.loads(save(client, "Text", config='{"seed": 1}').json()["merged"]["config"]) == {
        "model": "small",
        "seed": 1,
    }
