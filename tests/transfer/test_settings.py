"""A version's syntax, options and inputs, and the kind prompt: in folders, merges, checks and bundles."""

import json

import pytest

from editor.transfer.prompt_config import write_prompt_config
from galley.errors import BadInput
from galley.folders.bundle import read_bundle
from galley.folders.package import PackageStore
from galley.serving.rendering import Request, serve
from galley.serving.snapshots import TemplateSnapshot
from tests.folders import galley
from tests.transfer.exchanging import bring, edited, exported

FILE = "templates/ask.md"
INPUTS = {"type": "object", "properties": {"task": {"type": "string", "examples": ["no"]}, "n": {"default": 1.0}}}
ASK = {
    "source": '{% message role="user" %}{% if task %}\n{{ task }} {{ n }}{% endif %}!{% endmessage %}\n',
    "syntax": "jinja",
    "options": ["trim_blocks"],
    "inputs": INPUTS,
    "config": {"model": "small"},
}


@pytest.fixture
def files(outside_api, outsider):
    outside_api.ok("POST", "templates", {"name": "ask", "kind": "prompt", **ASK})
    outside_api.ok("POST", "templates", {"name": "plain", "kind": "system", "source": "Plain"})
    outside_api.ok("POST", "scenarios", {"name": "Sort", "inputs": {"task": "Sort"}})
    return exported(outsider)


def latest(api, name="ask"):
    return api.ok("GET", f"templates/{name}?label=latest")


def save(api, name="ask", **changes):
    api.ok("POST", f"templates/{name}/versions", {"source": latest(api, name)["source"], **changes})


def on_disk(files, folder):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_a_folder_carries_them_to_another_team_and_to_a_render(files, admin, api, outsider, tmp_path):
    assert files["galley.yaml"] == b"format: 2\n"
    assert not bring(outsider, files).changes_anything
    bring(admin, files)
    assert {name: latest(api)[name] for name in ASK} == ASK
    assert api.ok("GET", "scenarios/sort")["inputs"] == {"task": "Sort"}
    assert exported(admin)[FILE] == files[FILE]
    assert galley("check", on_disk(files, tmp_path)).stdout == "No problems.\n"
    assert galley("render", tmp_path, "ask", "--scenario", "sort").stdout == "--- user ---\nSort 1.0!"


def test_only_what_is_published_decides_a_bundles_format(files, outside_api, outsider):
    outside_api.ok("PUT", "templates/plain/labels/production", {"version": 1})
    assert outside_api.ok("GET", "bundle")["format"] == 1
    outside_api.ok("PUT", "templates/ask/labels/production", {"version": 1})
    package = read_bundle(outside_api("GET", "bundle").content, "production")
    reply = serve(PackageStore(package), Request(template="ask", values={"task": "Go"}))
    assert (package.format, reply["messages"]) == (2, [{"role": "user", "content": "Go 1.0!"}])


def test_a_folder_that_needs_nothing_new_is_in_format_1(outside_api, outsider):
    outside_api.ok("POST", "templates", {"name": "plain", "kind": "system", "source": "Plain"})
    assert exported(outsider)["galley.yaml"] == b"format: 1\n"


def test_spelling_out_defaults_is_no_edit(files, outsider, outside_api):
    spelled = edited(files, "templates/plain.md", "kind:", "syntax: galley\noptions: []\ninputs: {}\nkind:")
    assert not bring(outsider, spelled, dry_run=True).changes_anything
    save(outside_api, "plain", syntax="jinja", options=["trim_blocks"])
    assert not bring(outsider, spelled).has_clash
    assert latest(outside_api, "plain")["version"] == 2


@pytest.mark.parametrize(
    "here", [{"options": []}, {"syntax": "galley"}, {"inputs": {"properties": {"task": {}}}}, {"config": {"n": 2}}]
)
def test_a_setting_that_changed_only_here_stays(files, outsider, outside_api, here):
    save(outside_api, **here)
    before = latest(outside_api)
    assert not bring(outsider, edited(files, FILE, "!{%", "?{%")).has_clash
    after = latest(outside_api)
    assert [name for name in ASK if after[name] != before[name]] == ["source"]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("- trim_blocks", "- lstrip_blocks", ["options"]),
        ("syntax: jinja\noptions:\n- trim_blocks\n", "", ["syntax", "options"]),
        ("default: 1.0", "default: 2", ["inputs"]),
    ],
)
def test_a_setting_that_changed_only_in_the_file_is_applied(files, outsider, outside_api, old, new, changed):
    save(outside_api, source="Newer")
    before = latest(outside_api)
    assert not bring(outsider, edited(files, FILE, old, new)).has_clash
    after = latest(outside_api)
    assert [name for name in ASK if after[name] != before[name]] == changed


def test_a_text_that_clashes_keeps_its_own_syntax(files, outsider, outside_api):
    save(outside_api, "plain", source="Ours")
    files = edited(files, "templates/plain.md", "---\nPlain", "syntax: jinja\n---\n{{ 1 + 1 }}")
    for _ in range(2):
        assert bring(outsider, files).has_clash
        assert latest(outside_api, "plain")["version"] == 2


def test_options_and_a_syntax_from_different_sides_are_not_mixed(files, outsider, outside_api):
    save(outside_api, options=["lstrip_blocks"])
    assert bring(outsider, edited(files, FILE, "syntax: jinja\noptions:\n- trim_blocks\n", "")).has_clash
    assert latest(outside_api)["version"] == 2


def test_one_file_of_an_export_brings_its_own_syntax(files, outside_api):
    outside_api.ok("POST", "import", {"files": {"ask.md": "---\nkind: prompt\n---\nHi"}, "overwrite": True})
    after = latest(outside_api)
    assert (after["syntax"], bool(after["inputs"]), after["config"]) == ("galley", False, {"model": "small"})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("syntax: liquid", "syntax"),
        ("syntax: [jinja]", "syntax"),
        ("options: [trim_blocks]", "the syntax must be jinja"),
        ("options: trim_blocks", "options"),
        ("options: [[1]]", "options"),
        ("options: [autoescape]", "There is no option autoescape"),
        ("inputs: [name]", "inputs"),
        ("inputs: {name: string}", "the schema of an object"),
        ("inputs: {properties: {n: {type: integer, default: x}}}", "A default does not fit"),
    ],
)
def test_a_bad_header_is_refused_at_its_line(files, outsider, tmp_path, line, message):
    files = edited(files, "templates/plain.md", "---\nPlain", f"{line}\n---\nPlain")
    checked = galley("check", on_disk(files, tmp_path))
    assert (checked.exit_code, "plain.md:4: " in checked.stderr, message in checked.stderr) == (2, True, True)
    assert galley("render", tmp_path, "plain").exit_code == 2
    with pytest.raises(BadInput, match=f"(?i)plain.md: .*{message}"):
        bring(outsider, files)


def test_a_configs_problem_is_at_its_line_in_the_header(files, tmp_path):
    config = "config:\n  tools: [{input_schema: {type: text}}]\n"
    files = edited(files, "templates/plain.md", "---\nPlain", f"{config}---\nPlain")
    (problem,) = json.loads(galley("check", on_disk(files, tmp_path), "--format=json").stdout)["problems"]
    assert [problem[key] for key in ("code", "line", "column", "end_column")] == ["config-schema", 4, 1, 7]


def test_fix_leaves_an_old_name_that_may_mean_something_else(files, tmp_path):
    outer = "---\nkind: chat_task\ninputs: {properties: {message: {}}}\n---\n{{ context.inner }}"
    block = "---\nkind: text_block\n---\n{{ message }}"
    jinja = "---\nkind: chat_task\nsyntax: jinja\n---\n{{ message }}"
    texts = {"outer": outer, "inner": block, "alone": block, "jinja": jinja}
    on_disk(files | {f"templates/{name}.md": text.encode() for name, text in texts.items()}, tmp_path)
    galley("check", tmp_path, "--fix")
    assert [name for name, text in texts.items() if (tmp_path / f"templates/{name}.md").read_text() != text] == [
        "alone"
    ]


def test_prompt_config_names_the_syntax_and_the_inputs():
    source = '{% set a = task | tojson %}{{ a }}{% include "style" %}'
    snapshot = TemplateSnapshot("x", "system", 1, source, "", "", "jinja", "trim_blocks", json.dumps(INPUTS))
    assert write_prompt_config({"system": snapshot})[1] == [
        "x uses Jinja syntax with trim_blocks.",
        "x uses the input task.",
        'x uses the team\'s block "style".',
    ]
