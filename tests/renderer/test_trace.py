import gc

import pytest

from renderer import RenderContext, Template

VALUES = {"task": {"title": "Fix login", "tags": ["a", "b"]}, "project": {"name": "Shop"}, "agent": {"name": "Ada"}}
BLOCKS = {
    "tone": Template("Hi {{ context.name }}\n{{ task.slug }}\n", "text_block"),
    "name": Template("<{{ agent.name }}>", "text_block"),
}


def trace(source, kind="task_task", values=VALUES, run=None):
    return Template(source, kind).trace(RenderContext(values, BLOCKS, run))


def test_pieces_know_their_tags():
    source = "Do {{ task.title }}{{ task.slug }}{{ task.id | default('') }}"
    assert [(p.text, p.kind, source[p.start : p.end], p.name, p.guarded) for p in trace(source).pieces] == [
        ("Do ", "text", "Do ", "", False),
        ("Fix login", "value", "{{ task.title }}", "task.title", False),
        ("", "value", "{{ task.slug }}", "task.slug", False),
        ("", "value", "{{ task.id | default('') }}", "task.id", True),
    ]


def test_a_block_holds_its_own_pieces_without_its_last_line_ends():
    (tone,) = trace("{{ context.tone }}").pieces
    assert (tone.text, tone.kind, tone.name, tone.block) == ("Hi <Ada>", "block", "tone", "")
    assert [(p.text, p.name, p.block) for p in tone.children] == [
        ("Hi ", "", "tone"),
        ("<Ada>", "name", "tone"),
        ("", "task.slug", "tone"),
    ]
    assert [(p.text, p.start, p.block) for p in tone.children[1].children] == [
        ("<", 0, "name"),
        ("Ada", 1, "name"),
        (">", 17, "name"),
    ]


@pytest.mark.parametrize(
    ("source", "kind"), [("{{ context.name | upper }}", "system"), ("{{ context.name }}", "xml_block")]
)
def test_a_changed_block_has_no_children(source, kind):
    (piece,) = trace(source, kind).pieces
    assert (piece.kind, piece.children) == ("block", ())


def test_a_tested_block_leaves_no_piece():
    assert [piece.text for piece in trace("{% if context.name %}x{% endif %}").pieces] == ["x"]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("task.acceptance_criteria", VALUES, "the task “Fix login” has no acceptance criteria"),
        ("task.title", {}, "no task is picked"),
        ("context.current_task", {}, "no task is picked"),
        ("context.memory", VALUES, "the project “Shop” has no memories"),
        ("context.available_skills", VALUES, "the agent “Ada” has no skills"),
        ("git.branch", VALUES, "the project “Shop” has no linked repository"),
        ("routine.name", VALUES, "it has a value only inside a routine"),
        ("headers.x-id", {}, "the request has no x-id header"),
        ("contextVariable.user.name", {}, "the context variable user has no name"),
    ],
)
def test_an_empty_value_says_why(name, values, reason):
    (problem,) = trace(f"\n{{{{ {name} }}}}", values=values).problems
    assert (problem.code, problem.severity, problem.name) == ("empty-value", "warning", name)
    assert (problem.line, problem.column, problem.end) == (2, 4, 4 + len(name))
    assert problem.message == f"{name} is empty: {reason}."


@pytest.mark.parametrize(
    "source",
    [
        "{{ task.titel }}",
        "{{ chat.message }}",
        "{{ criteria }}",
        "{{ task.slug | default('') }}",
        "{% if task.title %}{{ task.slug }}{% endif %}",
        "{% if agent.model %}{{ task.slug }}{% endif %}",
        "{{ context.tone }}",
    ],
)
def test_what_is_not_an_empty_value(source):
    assert trace(source, "gate_eval").problems == []


def test_a_tag_in_a_loop_is_reported_once():
    assert len(trace("{% for tag in task.tags %}{{ agent.model }}{% endfor %}").problems) == 1


def test_another_runs_variable_is_not_an_empty_value():
    problems = trace("{{ chat.message }}{{ task.slug }}", "system", run="task_task").problems
    assert [problem.name for problem in problems] == ["task.slug"]


def test_a_trace_with_a_block_leaves_nothing_to_the_garbage_collector():
    template, blocks = Template("{{ context.tone }}", "system"), {"tone": Template("Kind", "text_block")}
    template.trace(RenderContext({}, blocks))
    gc.collect()
    assert template.trace(RenderContext({}, blocks)).text == "Kind"
    assert not any(type(each).__name__ == "_Tracer" for each in gc.get_objects())
