import json
from pathlib import Path

import pytest

from editor.models.base import MODELS
from editor.models.serialization import deserialize_into
from editor.records.actions.changes import save_record
from editor.transfer.prompt_config import write_prompt_config
from editor.transfer.readers import read_package
from galley.errors import BadInput
from galley.folders.package import SECTIONS
from galley.records.versions import CONTENT
from galley.serving.snapshots import TemplateSnapshot

SAMPLES = {path.name: path.read_bytes() for path in (Path(__file__).parent / "samples").iterdir()}
INKEEP = {"inkeep.json": SAMPLES["inkeep.json"]}
NENJO = {
    "coder.yaml": SAMPLES["coder.yaml"],
    "style.yml": b"{schema: nenjo.context_block.v1, slug: a-b, manifest: {name: house_style, template: Be brief.}}",
    "debug.yml": b"{schema: nenjo.modules.v1, resources: [{schema: nenjo.ability.v1, manifest: {name: Debug}}]}",
    "package.yaml": b"schema: nenjo.package.v1",
    "README.md": b"About",
}


def rows(package, section):
    return [item.fields for item in package.sections[section]]


def test_a_plain_prompt_needs_a_kind_and_keeps_its_text():
    files = {"My Prompt.md": b"\r\nHi\r\n"}
    with pytest.raises(BadInput, match="Choose the kind"):
        read_package(files)
    assert rows(read_package(files, "system"), "templates") == [
        {"name": "my-prompt", "kind": "system", "source": "\nHi\n"}
    ]


def test_a_nenjo_package():
    package = read_package(NENJO)
    assert rows(package, "roles") == [
        {"slug": "coder", "name": "Coder", "system": "coder-system", "task_task": "coder-task"}
    ]
    style = {"name": "house_style", "kind": "text_block", "source": "Be brief.", "syntax": "jinja"}
    assert style in rows(package, "templates")
    assert [name for name, _ in package.skipped] == ["package.yaml", "README.md"]
    assert package.notes[0] == "coder.yaml: Not carried over: manifest.color."


def test_only_short_forms_that_collide_are_rewritten():
    router, billing = rows(read_package(INKEEP), "templates")
    assert router["source"] == (
        "{{contextVariable.project.name}} project.name {{ plan }} {{contextVariable.user_info.id}} "
        "{{ contextVariable.project.tags[?a].b }}"
    )
    assert "contextVariable" not in billing["source"]


def test_a_literal_key_is_only_in_the_credential():
    package = read_package(INKEEP)
    project = next(row for row in rows(package, "context-variables") if row["name"] == "project")
    assert (project.pop("credential"), project["timeout"], project["only_with"]) == (
        "sample-key-123",
        2.5,
        ["headers.x-tenant"],
    )
    assert "sample-key" not in repr(package)


def test_a_key_that_is_also_in_the_url_is_refused():
    with pytest.raises(BadInput, match="also here") as error:
        read_package({"a.json": SAMPLES["inkeep.json"].replace(b"com/p", b"com/sample-key-123")})
    assert "sample-key" not in str(error.value)


@pytest.mark.parametrize("files", [NENJO, INKEEP], ids=["Nenjo", "Inkeep"])
def test_what_is_read_can_be_stored(outsider, files):
    package = read_package(files)
    for section in (each for each in SECTIONS if each in package.sections):
        model = MODELS[section]
        for row in rows(package, section):
            record = model(team=outsider.team)
            plain = {name: value for name, value in row.items() if name not in (*CONTENT, "delegates")}
            save_record(outsider, record, deserialize_into(record, plain))
        assert {record.key for record in model.of(outsider.team)} >= {
            row[model.declaration.key] for row in rows(package, section)
        }


def test_a_role_exports_with_what_is_galleys_own_and_reads_back():
    source = "{% for a in available.agents %}{{ a.name | upper }}{% endfor %}{{ context.style }}{{ chat.message }}"
    config, own = write_prompt_config({"chat_task": TemplateSnapshot("help-chat", "chat_task", 1, source)})
    features = ("a loop", "the filter upper", "the variable available.agents", "the team's block context.style")
    assert own == [f"help-chat uses {feature}." for feature in features]
    package = read_package({"help.json": json.dumps(config).encode()})
    assert rows(package, "templates") == [{"name": "help-chat", "kind": "chat_task", "source": source}]
