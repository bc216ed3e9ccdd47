"""The two dialects that Galley began with, from their files to a served prompt."""

import json

import minijinja
import pytest
import yaml

from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from editor.transfer.readers import read_package
from renderer import RenderContext, Template

BLOCKS = "pkg.acme.packages.context"
GUIDE = {
    "name": "Guide",
    "description": "Shows & tells",
    "assignments": {"abilities": ["acme/guide/abilities/plan.yaml"]},
    "prompt_config": {
        "system_prompt": f"{{{{ self }}}}\n{{{{ context.manner }}}}\n{{{{ {BLOCKS}.memory.recall }}}}",
        "developer_prompt": "Read {{ pkg.acme.packages.knowledge.core.manner }}. {{ context.available_abilities }}",
        "templates": {kind: f"{{{{ {BLOCKS}.runtime.{kind}_turn }}}}" for kind in ("chat", "task", "gate")},
        "memory_profile": {"core_focus": ["likes & dislikes"]},
    },
}
SOURCES = {
    "manner": "Be kind.\n",
    "recall": "{{ memory_profile }}{% if memories %}{{ memories }}{% endif %}{{ artifacts }}",
    "chat_turn": "<said>{{ chat.message }}</said>{% if task %}{{ task }}{% endif %}",
    "task_turn": "{% if task %}{{ task }}{% endif %}{% if routine %}{{ routine }}{% endif %}{{ project }}{{ git }}",
    "gate_turn": "{{ task.instructions }}|{{ task.labels }}|{{ task.complexity }}|{{ routine.handoffs }}",
}


def module(schema, manifest):
    return yaml.safe_dump({"schema": f"nenjo.{schema}.v1", "manifest": manifest}).encode()


def nenjo_files(**sources):
    blocks = {
        f"context/{name}.yml": module("context_block", {"name": name, "template": text})
        for name, text in sources.items()
    }
    ability = module("ability", {"name": "make_plan", "activation_condition": "Always"})
    return blocks | {"guide/agent.yaml": module("agent", GUIDE), "guide/abilities/plan.yaml": ability}


def rows(package, section, key="name"):
    return {item.fields[key]: item.fields for item in package.sections[section]}


@pytest.fixture
def bring(outsider):
    return lambda files: import_package(outsider, read_package(files), Options(publish="production"))


def test_a_nenjo_agent_is_served_whole(bring, outside_api):
    bring(nenjo_files(**SOURCES))
    outside_api.ok(
        "PUT", "projects/shop", {"name": "Shop", "repo_url": "https://example.com/shop.git", "target_branch": "main"}
    )
    task = {"project": "shop", "title": "Mend <it>", "description": "Quickly", "tags": ["a", "b"]}
    outside_api.ok("PUT", "tasks/mend", task)

    def prompt(kind, **body):
        return [each["content"] for each in outside_api.render(agent="guide", kind=kind, **body)["messages"]]

    *standing, user = prompt("chat_task", values={"chat": {"message": "Hi"}, "artifacts": "<plan/>"})
    assert user == "<said>Hi</said>"
    for part in (
        'description="Shows &amp; tells"',
        "Be kind.",
        "<item>likes &amp; dislikes</item>",
        "<plan/>",
        "make_plan",
    ):
        assert part in "".join(standing)
    user = prompt("task_task", task="mend", values={"routine_handoffs": "Done"})[-1]
    for part in ("<title>Mend &lt;it&gt;</title>", "<handoffs>Done<", 'name="Shop"', '<git repo_url="https://example'):
        assert part in user
    assert prompt("gate_eval", task="mend")[-1] == "Quickly|a, b||"


def test_a_caller_brings_nenjos_own_xml_and_it_is_printed_as_it_is(bring, outside_api):
    files = nenjo_files(**SOURCES)
    (note,) = (note for note in read_package(files).notes if "Nenjo's own text" in note)
    assert note.endswith("nenjo.git, nenjo.memories, nenjo.project, nenjo.routine, nenjo.self, nenjo.task.")
    bring(files)
    outside_api.ok("PUT", "projects/shop", {"name": "Shop"})
    outside_api.ok("PUT", "tasks/mend", {"project": "shop", "title": "Mend"})
    own = {name: f'<{name} a="&amp;">\n  {{{{ x }}}}</{name}>\n' for name in ("task", "routine", "project", "git")}
    for records in ({}, {"task": "mend"}):
        reply = outside_api.render(agent="guide", kind="task_task", values={"nenjo": own}, **records)
        assert reply["messages"][-1]["content"] == "".join(own.values())
        assert {each["variable"].partition(".")[0] for each in reply["warnings"]} == {"artifacts", "pkg"}
    none = dict.fromkeys(own, "") | {"git": "<git/>"}
    reply = outside_api.render(agent="guide", kind="task_task", task="mend", values={"nenjo": none})
    assert reply["messages"][-1]["content"] == "<git/>"


def test_the_plan_names_what_a_caller_must_bring():
    notes = read_package(nenjo_files(**SOURCES)).notes
    assert [note.split()[4] for note in notes if note.startswith("A caller must bring")] == [
        "artifacts",
        "chat.message",
        "pkg.acme.packages.knowledge.core.manner",
        "routine_handoffs",
        "routine_step_instructions",
    ]


def test_a_block_that_is_missing_is_an_error_and_not_an_empty_message():
    package = read_package(nenjo_files(manner="Be kind."))
    chat = rows(package, "templates")["guide-chat"]
    assert [each.message for each in Template(chat["source"], "chat_task", "jinja").check()] == [
        "There is no block context.chat_turn."
    ]
    assert package.notes[-1].endswith("import their package too: chat_turn, gate_turn, recall, task_turn.")


def test_nenjo_text_has_the_whitespace_of_minijinja_and_nenjos_escapes():
    def render(source):
        block = rows(read_package(nenjo_files(one=source)), "templates")["one"]
        template = Template(block["source"], "text_block", block["syntax"], block.get("inputs"))
        return template.render(RenderContext({"chat": {"message": "Hi"}}))

    source = "a\n  {% if chat.message is defined %}\n{{ chat.message | upper }}\n  {% endif %}\n{#note#}\n\n"
    assert render(source) == minijinja.Environment().render_str(source, chat={"message": "Hi"})
    assert render(r"\{{ task }} \{% \\{{ chat.message }} \n") == r"{{ task }} {% \Hi \n"


def test_a_prompt_config_becomes_jinja_only_if_it_needs_to():
    config = {"system_prompt": "{{ task.tags }} {{ customer }}", "developer_prompt": "{{ task.instructions }}"}
    system, developer = rows(read_package({"a.json": json.dumps(config).encode()}), "templates").values()
    assert (system["source"], system.get("syntax")) == (config["system_prompt"], None)
    assert (developer["source"], developer["syntax"]) == ("{{ task.description }}", "jinja")


def inkeep_agent(name, url, required=(), **variable):
    headers = {"properties": {"x-user": {"type": "string"}}, "required": list(required)}
    context = {"headersSchema": headers, "contextVariables": {"user": {"fetchConfig": {"url": url}, **variable}}}
    return {"id": name, "subAgents": {"main": {"prompt": "Hi {{user}}"}}, "contextConfig": context}


def as_file(value):
    return {"inkeep.json": json.dumps(value).encode()}


def test_an_inkeep_agent_may_be_wrapped_as_its_api_sends_it():
    agent = inkeep_agent("help", "https://example.com/{{headers.x-user}}")
    for value in ({"data": agent}, {"agents": {"help": agent}}, {"data": {"agents": {"help": agent}}}):
        package = read_package(as_file(value))
        assert rows(package, "templates") == rows(read_package(as_file(agent)), "templates")
        assert "Galley percent-encodes values in a URL, and Inkeep does not: headers.x-user." in package.notes[0]


def test_the_agents_of_an_inkeep_project_may_use_the_same_names(bring):
    agents = {name: inkeep_agent(name, f"https://example.com/{name}", ["x-user"] * (name == "a")) for name in "ab"}
    files = as_file({"agents": agents, "models": {"base": {"model": "sample-1"}}})
    package = read_package(files)
    assert {slug: row["model"] for slug, row in rows(package, "agents", "slug").items()} == {
        "a-main": "sample-1",
        "b-main": "sample-1",
    }
    assert [row["source"] for row in rows(package, "templates").values()] == [
        "Hi {{user}}",
        "Hi {{contextVariable.b_user}}",
    ]
    assert rows(package, "context-variables")["b_user"]["url"] == "https://example.com/b"
    assert rows(package, "headers") == {"x-user": {"name": "x-user", "schema": {"type": "string"}}}
    bring(files)


def test_an_inkeep_fetcher_takes_a_reply_with_more_fields(bring, outside_api, upstream):
    closed = {"type": "object", "properties": {"id": {"type": "number"}}, "additionalProperties": False}
    schema = closed | {"properties": {"orders": {"type": "array", "items": {"anyOf": [closed]}}}}
    bring(as_file(inkeep_agent("help", upstream.url, responseSchema=schema)))
    upstream.answer = lambda request: (200, {"orders": [{"id": 1, "new": 2}], "new": 3})
    assert outside_api.render(template="main-system")["text"] == 'Hi {"orders":[{"id":1,"new":2}],"new":3}'
    upstream.answer = lambda request: (200, {"orders": [{"id": "one"}]})
    assert outside_api.render(template="main-system")["text"] == "Hi "
