import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.folders import export, galley


@pytest.fixture
def folder(team, tmp_path):
    return export(team, tmp_path / "prompts")


def edit(file, old, new):
    """Gives the line of the change."""
    text = file.read_text()
    file.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def add(folder, source, name="new"):
    (file := folder / f"templates/{name}.md").write_text(f"---\nkind: chat_task\n---\n{source}")
    return file


def problems(folder, *options):
    return json.loads(galley("check", folder, "--format=json", *options).stdout)["problems"]


def test_the_hook_and_a_render_need_no_django_and_no_data_folder(folder, tmp_path):
    root = Path(__file__).parents[2]
    (hook,) = yaml.safe_load((root / ".pre-commit-hooks.yaml").read_text())
    program = "import sys; sys.modules['django'] = None; from editor.site.commands import main; main()"
    env = os.environ | {"GALLEY_DATA_DIR": str(tmp_path / "data"), "PYTHONPATH": str(root)}
    for arguments in ([*hook["entry"].split()[1:], *hook["args"]], ["render", "prompts", "house_style"]):
        subprocess.run([sys.executable, "-c", program, *arguments], env=env, cwd=tmp_path, check=True)
    assert list(tmp_path.iterdir()) == [folder]


def test_a_problem_is_underlined_at_its_line_in_the_file(folder):
    file = add(folder, "\n\t日本 {{ nope }}")
    result = galley("check", folder)
    assert result.exit_code == 1
    first, *rest = result.stdout.splitlines()
    assert first.startswith(f"{file}:5:8: unknown-variable ")
    assert rest == ["   日本 {{ nope }}", "           ^^^^ error", "1 error."]


def test_warnings_pass_and_hints_come_on_request(folder):
    add(folder, "{{ message }} {{ routine.name }}")
    assert galley("check", folder).exit_code == 0
    assert [each["code"] for each in problems(folder)] == ["legacy-alias"]
    assert "maybe-empty" in [each["code"] for each in problems(folder, "--hints")]


@pytest.mark.parametrize(
    ("name", "old", "new", "marked"),
    [
        ("templates/support-system.md", "shop_name", "git.branch", "git.branch"),
        ("templates/house_style.md", "plainly", "{{ headers.x-nope }}", "headers.x-nope"),
        ("context-variables.yaml", "{{ headers.x-customer-id", "{{ headers.x-nope", "headers.x-nope"),
        ("context-variables.yaml", "- headers.x-shop-token", "- headers.x-nope", "headers.x-nope"),
        ("context-variables.yaml", "method: GET", "body: {name: [1, 'name {{ name }}']}", "name"),
        ("mcp-servers.yaml", "headers.x-shop-token", "project.name", "project.name"),
        ("delegations.yaml", "headers.x-locale", "contextVariable.nope", "contextVariable.nope"),
    ],
)
def test_every_kind_of_template_is_checked(folder, name, old, new, marked):
    line = edit(folder / name, old, new)
    (problem,) = (each for each in problems(folder) if each["code"] != "expectation")
    start = (folder / name).read_text().split("\n")[line - 1].rindex(marked)
    assert (problem["file"], problem["line"], problem["column"]) == (str(folder / name), line, start + 1)


def test_github_annotations_are_escaped(folder):
    add(folder, "{% if chat.message %}", "a,b")
    (line,) = galley("check", folder, "--format=github").stdout.splitlines()
    assert line.startswith(f"::error file={folder}/templates/a%2Cb.md,line=4,endLine=4,col=1,")
    assert "{%25 endif %25}" in line


def test_fix_renames_keeps_every_other_byte_and_settles(folder):
    kept = "{% for chat in memories %}{{ message }}{% endfor %} {agent.name} {{ agent.nme }}\r"
    text = "\ufeff---\r\nkind:  chat_task # ours\r\n---\r\né {{ NAME }} {{NAME}}\n" + kept + "{{ NAME }}"
    file = add(folder, "")
    file.write_bytes(text.replace("NAME", "message").encode())
    for said in (f"Fixed {file}.\n", ""):
        result = galley("check", folder, "--fix")
        assert (result.exit_code, result.stderr) == (1, said)
        assert file.read_bytes() == text.replace("NAME", "chat.message").encode()


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("agents.yaml", "name: Checker", "name: 7", "name: This must be text"),
        ("agents.yaml", "- slug: checker\n  name: Checker", "- slug: checker", "name: This field cannot be blank"),
        ("agents.yaml", "role: reviewer", "role: reviwer", "Did you mean reviewer?"),
        ("agents.yaml", "model: sample-small", "modle: a", "modle: There is no such field"),
        ("roles.yaml", "system: support-system", "system: support-chat", "not a system one"),
        ("headers.yaml", "schema:\n    type: string", "schema:\n    type: text", "not a JSON Schema"),
        (
            "team-variables.yaml",
            "- name: shop_name",
            "- {name: a, schema: {const: b}, default: c}\n- name: shop_name",
            "fit",
        ),
        ("headers.yaml", "name: x-locale", "name: X-Locale", "Write it as x-locale"),
        ("team-variables.yaml", "- name: shop_name", "- name: shop_name.a\n- name: shop_name", "part of another"),
        (
            "context-variables.yaml",
            "- name: customer",
            "- {name: a, url: 'https://a.example/{{ a }}'}\n- name: customer",
            "a → a",
        ),
        ("scenarios.yaml", "run: gate_eval", "run: gate", "one of task_task"),
        ("templates/support-chat.md", "tags:\n- support", "tags: support", "a list of texts"),
    ],
)
def test_a_bad_edit_is_named_with_its_file_and_line(folder, name, old, new, cause):
    line = edit(folder / name, old, new)
    for result in (galley("check", folder), galley("render", folder, "house_style")):
        assert (result.exit_code, "No problems" in result.stdout) == (2, False)
        assert f"{folder / name}:{line}: " in result.stderr
        assert cause in result.stderr


def test_a_template_that_the_server_could_not_store_is_refused(folder):
    file = add(folder, "a\0")
    assert f"{file}:2: source: Text cannot hold a NUL" in galley("check", folder).stderr


def test_render_prints_the_exact_text_and_warns_apart(folder):
    add(folder, "{{ chat.message }}|{{ headers.x-locale }}|{{ project.name }}")
    values = '\ufeff{"chat": {"message": "é\\r\\n\\u001b[1m"}}'
    result = galley("render", folder, "new", "--values", "-", "--header", "X-Locale: de", input=values.encode())
    assert result.stdout_bytes == "é\r\n\x1b[1m|de|".encode()
    assert result.stderr.startswith("new: empty-value project.name")


@pytest.mark.parametrize(
    ("values", "status", "cause"), [("\n{", 2, "Line 2"), ("[]", 2, "JSON object"), ('{"a": 1}', 0, "unused-value")]
)
def test_render_names_what_is_wrong_with_the_values(folder, tmp_path, values, status, cause):
    (file := tmp_path / "values.json").write_text(values)
    result = galley("render", folder, "house_style", "--values", file)
    assert (result.exit_code, cause in result.stderr) == (status, True)
