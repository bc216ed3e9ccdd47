"""What follows from a type's one declaration."""

import copy

import pytest
import yaml
from django.db import transaction

from editor.models import Endpoint, Level
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from galley.errors import BadInput
from galley.folders.files import read_path
from galley.folders.folder import read_folder
from galley.records import RECORD_TYPES
from galley.records.fields import Line, Slug
from galley.records.record_type import RecordType
from tests.folders import export, galley
from tests.pages import submit, text

KEY = "sk-0123456789abcdef0123"
JUNK = [
    *(None, "", " ", "two words", "x" * 2001, "{{ nope }}", f"https://a.example/?key={KEY}", "1960-01-01"),
    *(True, -1, 10**10, 1.5, [], ["x"], [1], {"Authorization": f"Bearer {KEY}"}, {"type": 1}, {"api_key": KEY}),
]
LINKED = {
    "documents": ["projects"],
    "memories": ["projects"],
    "tasks": ["projects"],
    "steps": ["routines"],
    "context-variables": ["headers"],
    "mcp-servers": ["headers"],
}


def test_a_type_is_carried_nowhere_unless_it_says_so():
    fields = {"slug": Slug(), "name": Line()}
    assert not RecordType(
        noun="note", about="", fields=fields, read_by=Level.VIEWER, changed_by=Level.EDITOR
    ).carried_by
    with pytest.raises(TypeError, match="read_by"):
        RecordType(noun="note", about="", fields=fields)


def test_a_type_that_a_member_may_not_read_is_shown_through_no_door(monkeypatch, endpoint, api_as, join, client_of):
    pages = ["", "activity/", "search/?q=stand", "pick/endpoints/", "endpoints/", "endpoints/stand-in/"]
    viewer, caller = client_of(join(Level.VIEWER)), api_as(Level.VIEWER)

    def shown():
        calls = [caller("GET", "endpoints"), caller("GET", "endpoints/stand-in")]
        return ["Stand-in" in each.text for each in [*(viewer.get(f"/t/demo/{page}") for page in pages), *calls]]

    assert all(shown())
    monkeypatch.setattr(RECORD_TYPES["endpoints"], "read_by", Level.ADMIN)
    assert not any(shown())


def test_an_endpoints_url_takes_no_key_and_shows_its_query_to_admins_only(api, api_as, join, client_of, team):
    fields = {"name": "Sample", "model_names": ["a"]}
    assert api("PUT", "endpoints/a", fields | {"url": f"https://a.example/v1?key={KEY}"}).status_code == 422
    assert KEY in api.ok("PUT", "endpoints/a", fields | {"url": f"https://a.example/v1?code={KEY}"})["url"]
    api.ok("PATCH", "endpoints/a", {"url": f"https://b.example/v1?code={KEY}"})
    reader, caller = client_of(join(Level.PUBLISHER)), api_as(Level.PUBLISHER)
    pages = ["endpoints/", "endpoints/a/", "activity/", f"activity/{team.activity.get(verb='changed').pk}/"]
    for reply in [*(reader.get(f"/t/demo/{page}") for page in pages), caller("GET", "endpoints")]:
        assert "b.example" in reply.text.replace("<ins>", "").replace("</ins>", "")
        assert "0123456789" not in reply.text
    assert caller.ok("GET", "endpoints?q=0123456789")["count"] == 0
    assert KEY in Endpoint.objects.get().url


def test_check_lists_every_fault_with_the_templates_problems(team, tmp_path):
    folder = export(team, tmp_path)
    (folder / "skills.yaml").write_text("- [broken\n")
    (folder / "templates/new.md").write_text("---\nkind: chat_task\n---\n{{ nope }}")
    (folder / "templates/bad.md").write_text("---\nkind: nope\n---\n")
    for name, added in {
        "agents": "- {slug: a, name: A, domains: [one, two], skills: [unread]}",
        "roles": "- {slug: a, name: A, system: bad, developer: nope}",
        "mcp-servers": f"- {{slug: a, name: A, headers: {{Authorization: Bearer {KEY}}}}}",
        "headers": "- {name: x-a, secret: true, sample: hush}\n- {name: x-api-key, sample: hush}",
        "context-variables": "- {name: a, url: 'https://a.example', method: FETCH, timeout: 99}",
        "tasks": "- {slug: a, project: nowhere, title: A, status: blocked, colour: red}",
    }.items():
        with (folder / f"{name}.yaml").open("a") as file:
            file.write(f"{added}\n")
    result = galley("check", folder)
    assert result.exit_code == 2
    assert [line.split(": ")[1] for line in result.stderr.removeprefix("Error: ").splitlines()] == [
        "This YAML cannot be read",
        "The header needs a kind",
        *(
            "domains",
            "domains",
            "method",
            "timeout",
            "sample",
            "sample",
            "headers",
            "developer",
            "colour",
            "project",
            "status",
        ),
    ]
    assert "new.md:4:4: unknown-variable" in result.stdout


def test_a_fault_that_no_render_meets_stops_only_the_check(team, tmp_path):
    folder = export(team, tmp_path)
    with (folder / "tasks.yaml").open("a") as file:
        file.write("- {slug: a, project: storefront, title: A, status: blocked}\n")
    assert (galley("check", folder).exit_code, galley("render", folder, "house_style").exit_code) == (2, 0)


@pytest.mark.parametrize("section", [*LINKED, "projects", "team-variables", "headers", "agents", "scenarios", "roles"])
def test_check_refuses_whatever_an_import_would(team, outsider, tmp_path, section):
    whole, folder = export(team, tmp_path / "whole"), tmp_path / "one"
    folder.mkdir()
    (folder / "galley.yaml").write_text("format: 1")
    for other in LINKED.get(section, ()):
        (folder / f"{other}.yaml").write_bytes((whole / f"{other}.yaml").read_bytes())
    declaration = RECORD_TYPES[section]
    sound = yaml.safe_load((whole / f"{section}.yaml").read_text())[0]
    sound = {name: value for name, value in sound.items() if name not in declaration.links or section in LINKED}
    verdicts = set()
    for field in declaration.fields:
        for junk in JUNK:
            (folder / f"{section}.yaml").write_text(yaml.safe_dump([sound | {field: copy.deepcopy(junk)}]))
            if passes := galley("check", folder).exit_code == 0:
                with transaction.atomic():
                    try:
                        import_package(outsider, read_folder(read_path(folder)), Options())
                    except BadInput as refusal:
                        pytest.fail(f"{field}: {junk!r} passes the check, but: {refusal}")
                    transaction.set_rollback(True)
            verdicts.add(passes)
    assert verdicts == {True, False}


def test_the_form_the_api_and_the_check_say_the_same(api, client, team, tmp_path):
    said = "A GET request has no body. Use POST."
    assert api("PUT", "context-variables/a", {"body": {"a": 1}}).json()["fields"] == {"body": [said]}
    assert said in text(submit(client, "/t/demo/new/context-variables/", name="a", body='{"a": 1}'), "[role=alert]")
    (export(team, tmp_path) / "context-variables.yaml").write_text("- {name: customer, body: {a: 1}}")
    assert said in galley("check", tmp_path).stderr


def test_a_scenario_holds_no_secret_header_but_may_hold_its_name_as_text(api):
    api.ok("PATCH", "scenarios/discount-bug", {"captured": {"chat": {"message": "x-shop-token"}}})
    refused = api("PATCH", "scenarios/discount-bug", {"captured": {"headers": {"X-Shop-Token": "hush"}}})
    assert refused.json()["fields"] == {"captured": ["x-shop-token is secret, so no value of it is stored."]}
