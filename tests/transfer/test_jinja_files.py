"""A folder of Jinja files is imported with no option, and gives the bytes that Jinja2 gave."""

import base64
import io
import zipfile

import pytest
from jinja2 import DictLoader, Environment

from editor.models import Task, Template

FOLDER = {
    "triage.md.j2": (
        '{% import "macros.jinja" as m %}\r\n{% include "billing/rules.j2" %}\r\n{% include "sales/rules.j2" %}\r\n'
        "{% for ticket in tickets %}\r\n  {% include 'parts/row.txt' %}\r\n{% endfor %}\r\n"
        '{{ m.shout(task) }} {{ context }} {% include "memory.j2" %}\r\n'
    ),
    "macros.jinja": "{% macro shout(text) %}{{ text | upper }}!{% endmacro %}",
    "billing/rules.j2": "Refund up to {{ limit }}.\n",
    "sales/rules.j2": "Never promise a date.\n\n",
    "parts/row.txt": "{% if ticket.open %}\n- {{ ticket.title }}\n{% endif %}\n",
    "memory.j2": "Remember {{ agent }}.",
    "empty.jinja2": "",
}
VALUES = {
    "tickets": [{"title": "Late", "open": True}, {"title": "Old", "open": False}],
    "task": "sort",
    "context": None,
    "limit": 20,
    "agent": ["a"],
}


def by_jinja(files, name, options, **values):
    return Environment(loader=DictLoader(files), **dict.fromkeys(options, True)).get_template(name).render(values)


def inputs(template):
    return template["inputs"]["properties"]


@pytest.mark.parametrize("options", [[], ["lstrip_blocks", "trim_blocks", "keep_trailing_newline"]])
def test_a_folder_is_published_and_renders_as_jinja2_does(bring, outsider, options):
    plan = bring(FOLDER, publish="production", jinja_options=options)
    assert bring.text("triage", **VALUES) == by_jinja(FOLDER, "triage.md.j2", options, **VALUES)
    assert bring.text("empty") == ""
    assert "template billing-rules: a text block, from billing/rules.j2" in plan["new"]
    assert inputs(bring.latest("triage")) == {"tickets": {}, "task": {}, "context": {}}
    assert bring.api.ok("GET", "team-variables")["count"] == 0
    assert Template.find(outsider.team, "memory").latest is None
    again = bring(FOLDER, publish="production")
    assert (again["new"], again["changed"], again["skipped"], len(again["unchanged"])) == ([], [], [], len(FOLDER))


def test_a_zip_with_a_bom(bring):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("prompts/Say hi.txt.jinja", "\ufeffHi {{ name }}\n")
    bring({}, zip=base64.b64encode(buffer.getvalue()).decode(), publish="production")
    assert bring.text("say-hi", name="Ada") == "Hi Ada"


def test_files_of_one_name_get_names_of_their_own(bring):
    files = ["a.j2", "x/a.j2", "p/y/a.j2", "q/y/a.j2", "x-a.j2", "b.md.j2", "b.txt.j2", "b.v2.j2"]
    plan = bring({name: name for name in files}, publish="production")
    names = [line.split()[1].rstrip(":") for line in plan["new"]]
    assert {name: bring.text(name) for name in names} == {
        "a": "a.j2",
        "x-a-j2": "x/a.j2",
        "p-y-a": "p/y/a.j2",
        "q-y-a": "q/y/a.j2",
        "x-a": "x-a.j2",
        "b-md-j2": "b.md.j2",
        "b-txt-j2": "b.txt.j2",
        "b-v2": "b.v2.j2",
    }


def test_an_include_is_found_whichever_folder_the_loader_had(bring):
    files = {"shared/foot.j2": "F", "head.j2": "H"}
    for agent in "ab":
        files[f"{agent}/main.j2"] = '{% include "prompts/head.j2" %}{% include "rules.j2" %}{% include "foot.j2" %}'
        files[f"{agent}/rules.j2"] = agent
    bring(files, publish="production")
    assert (bring.text("a-main"), bring.text("b-main")) == ("HaF", "HbF")


@pytest.mark.parametrize("written", ["gone/rules.j2", "memory.j2"])
def test_an_include_of_a_missing_file_leads_to_no_namesake(bring, written):
    files = {"main.j2": f'{{% include "{written}" %}}{{% include "x/rules.j2" %}}', "x/rules.j2": "Other"}
    assert "main.j2:1: There is no block context." in bring.refusal(files, publish="production")


def test_a_file_that_comes_alone_still_includes_the_blocks_of_its_folder(bring):
    files = {"main.j2": '{% include "a/x.j2" %}{% include "x.j2" %}{% include "memory.j2" %}'}
    bring(files | {"a/x.j2": "A", "x.j2": "X", "memory.j2": "M"})
    plan = bring(files)
    assert (plan["unchanged"], plan["notes"]) == (["template main"], [])


def test_what_lies_beside_the_templates_is_skipped(bring, outsider):
    beside = {
        "loader.py": "import jinja2",
        "README.md": "About",
        "notes.txt": "Notes",
        "broken.json": "{",
        "settings.json": '{"system_prompt": "hi.j2"}',
        "cases.json": '[{"name": "Ada"}]',
        "cases.csv": "input,output\na,b",
        "settings.yaml": "a: !!python/name:x",
        "agents.yaml": "- a",
    }
    plan = bring({"hi.j2": "Hi", **beside})
    assert plan["new"] == ["template hi: a prompt, from hi.j2"]
    assert {line.partition(": ")[0] for line in plan["skipped"]} == beside.keys()


def test_tasks_beside_templates_are_read_if_their_project_is_known(api):
    files = {"hi.j2": "Hi", "tasks.csv": "Title\nFrom beside"}
    api.ok("POST", "import", {"files": files, "project": "storefront"})
    assert Task.objects.filter(title="From beside").exists()


def test_an_error_is_named_with_its_line_and_stops_publishing(bring):
    files = {"good.j2": "Hi", "sub/bad.j2": "One\n{{ name | shout }}\n"}
    refusal = bring.refusal(files, publish="production")
    assert "\nsub/bad.j2:2: " in refusal
    assert "import them without publishing" in refusal
    plan = bring(files)
    assert len(plan["new"]) == 2
    assert plan["notes"][0].startswith("sub/bad.j2:2: ")


def test_inputs_that_people_typed_outlive_another_import(bring):
    bring({"hi.j2": "{{ name }} {{ old }} {{ agent.name }}"})
    typed = {"type": "string", "examples": ["Ada"]}
    schema = {"type": "object", "properties": {"name": typed, "old": {}}, "required": ["name"]}
    bring.save("hi", inputs=schema, config={"model": "small"})
    assert bring({"hi.j2": "{{ name }} {{ old }} {{ agent.name }}"})["unchanged"] == ["template hi"]
    assert not bring({"hi.j2": "{{ name }} {{ new }} {{ agent.name }}"})["has_clash"]
    latest = bring.latest("hi")
    assert latest["inputs"] == schema | {"properties": {"name": typed, "new": {}}}
    assert latest["config"] == {"model": "small"}


def test_a_text_that_was_edited_here_outlives_another_import(bring):
    bring({"hi.j2": "Hi {{ name }}"})
    bring.save("hi", source="Hello {{ name }}")
    assert bring({"hi.j2": "Hi {{ name }}"})["skipped"] == ["template hi: its text changed here since the last import"]
    plan = bring({"hi.j2": "Hey {{ who }}"}, publish="production")
    assert plan["has_clash"]
    assert "Not published: hi, which is newer here than its file." in plan["notes"]
    assert bring.latest("hi")["version"] == 2
    bring({"hi.j2": "Hey {{ who }}"}, overwrite=True, publish="production")
    assert bring.text("hi", who="you") == "Hey you"


def test_a_template_that_was_written_here_is_not_replaced_by_a_namesake(bring):
    bring.api.publish("hi", "{{ chat.message }}")
    assert bring({"hi.j2": "Hi {{ name }}"}, jinja_options=["trim_blocks"])["has_clash"]
    assert (bring.latest("hi")["version"], bring.latest("hi")["syntax"]) == (2, "galley")


def test_a_block_stays_one_when_its_file_comes_alone(bring):
    bring({"main.j2": '{% include "part.j2" %}', "part.j2": "One"}, publish="production")
    bring({"part.j2": "Two {{ n }}"}, publish="production")
    assert bring.text("main", n=2) == "Two 2"


def test_a_published_prompt_that_is_included_later_serves_as_both(bring):
    bring({"base.j2": "One"}, publish="production")
    for word in ("One", "Two"):
        bring({"base.j2": word, "more.j2": '{% include "base.j2" %}!'}, publish="production")
        assert (bring.text("base"), bring.text("more")) == (word, f"{word}!")


@pytest.mark.parametrize(
    ("syntax", "text"),
    [("jinja", "{{ '{' }}{{ task }}}\n\n"), ("mustache", "{{=< >=}}{<task>}\n"), ("python", "{{{task}}}\n")],
)
def test_the_syntax_says_how_to_read_plain_files(bring, syntax, text):
    plan = bring({"ask.md": text, "README.md": "About"}, syntax=syntax, publish="production")
    assert (bring.text("ask", task="x"), plan["skipped"]) == ("{x}\n", ["README.md: it describes the folder"])


def test_a_template_for_a_role_keeps_galleys_own_variables(bring):
    bring({"work.j2": "{{ task.title }} {{ tone }}"}, kind="task_task")
    assert inputs(bring.latest("work")) == {"tone": {}}


def test_mustache_partials_become_blocks(bring):
    files = {"list.mustache": "{{#people}}\n{{> parts/person}}\n{{/people}}", "parts/person.mustache": "- {{name}}\n"}
    bring(files, publish="production")
    assert bring.text("list", people=[{"name": "Ada"}, {"name": "Bo"}]) == "- Ada\n- Bo\n"


def test_what_is_not_converted_is_named_and_cannot_be_published(bring):
    (note,) = bring({"ask.txt": "One\n{0}"}, syntax="python")["notes"]
    assert note.startswith("ask.txt:2: {0} was not converted.")
    assert bring.api("PUT", "templates/ask/labels/production", {"version": 1}).status_code == 422


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.md": "A"}, {"syntax": "liquid"}, "There is no syntax liquid"),
        ({"a.j2": "A"}, {"jinja_options": ["autoescape"]}, "There is no Jinja option autoescape"),
        ({"../a.j2": "A"}, {}, "climbs out"),
        ({"a.j2": "A"}, {"zip": ""}, "either files or zip"),
        ({".": "A"}, {}, "no files"),
    ],
)
def test_a_wrong_request_names_its_cause(bring, files, options, message):
    assert message in bring.refusal(files, **options)
