"""Another tool's syntax in a template in Galley's, and what Galley's reads otherwise than Jinja."""

import pytest

from renderer import Catalog, RenderContext, Template

CATALOG = Catalog(variables={"name": {}, "text": {}}, context_variables={"orders": {}, "user": {}})
VALUES = {
    "name": "Ada",
    "text": "xyz",
    "task": {"title": "fix login"},
    "contextVariable": {"orders": [{"id": 1, "status": "open"}, {"id": 2, "status": "sent"}], "user": {}},
}


def problems(source, kind="task_task"):
    return Template(source, kind).check(CATALOG)


def render(template, **inputs):
    return template.render(RenderContext(VALUES, inputs=inputs))


def fixed(source, title):
    fix = next(fix for fix in problems(source)[0].fixes if fix.title == title)
    inputs = {"properties": {name: {} for name in fix.inputs}}
    return Template(fix.apply(source), "task_task", fix.syntax or "galley", inputs)


def kept_as_text(source):
    for _ in range(10):
        if not problems(source):
            return render(Template(source, "task_task"))
        source = fixed(source, "Keep as text").source
    return None


@pytest.mark.parametrize(
    ("source", "in_jinja"),
    [
        ('{{ name if name else "you" }}', "Ada"),
        ('{{ name ~ "!" }} {{ name.upper() }}', "Ada! ADA"),
        ("{{ task.title | title }}", "Fix Login"),
        ("{{ name | truncate(9, true) }}", "Ada"),
        ("{{ {'a': name}['a'] }}", "Ada"),
        ("{% set who = name %}!", "!"),
        ("{% if name is defined %}Hi{% endif %}", "Hi"),
        ("{% for key, value in task.items() %}x{% endfor %}", "x"),
    ],
)
def test_what_only_jinja_reads_is_an_error(source, in_jinja):
    first = problems(source)[0]
    assert (first.code, first.severity, first.fixes[0].title) == ("syntax", "error", "Use Jinja syntax")
    assert render(Template(source, "task_task")) == kept_as_text(source) == source
    switched = fixed(source, "Use Jinja syntax")
    assert (switched.check(CATALOG), render(switched)) == ([], in_jinja)


def test_jinja_with_a_projects_own_filter_is_an_error_too():
    assert [each.code for each in problems("{{ name | shout if name }}")] == ["syntax"]


def test_handlebars_is_an_error_that_converts():
    source = "{{! note }}\n{{#each steps}}\n- {{this}}\n{{/each}}\n{{#if task.title}}{{name}}, {{context}}{{/if}}"
    assert [each.line for each in problems(source) if each.code == "syntax"] == [1, 2, 4, 5, 5]
    converted = fixed(source, "Convert")
    assert (list(converted.inputs.properties), converted.check(CATALOG)) == (["steps", "context"], [])
    assert render(converted, steps=["a", "b"], context="hi") == "- a\n- b\nAda, hi"


@pytest.mark.parametrize("source", ["{{#a}}b{{/a}}", "{{^ a }}", "{{> footer}}", "{{~name~}}", "Say {word}, {n:.2f}."])
def test_it_can_be_kept_as_text(source):
    assert problems(source)
    assert kept_as_text(source) == source


@pytest.mark.parametrize("source", ["{{#if who}}\nHi {{who}} {}\n{{/if}}\n", 'Hi {who} {{"a": 1}}\n'])
def test_a_text_pasted_into_jinja_syntax_converts_too(source):
    fix = Template(source, "prompt", "jinja").check()[0].fixes[0]
    assert (fix.title, fix.inputs) == ("Convert", ("who",))
    converted = Template(fix.apply(source), "prompt", "jinja", {"properties": {"who": {}}})
    assert (converted.check(), render(converted, who="Bo")[:6]) == ([], "Hi Bo ")


def test_convert_never_turns_a_comment_or_statement_into_text():
    assert [fix.title for fix in problems("{# private #}{{#a}}")[0].fixes] == ["Keep as text"]


@pytest.mark.parametrize("source", ["{{ user.name ~ 'x' }}", "{{#if user}}"])
def test_a_field_cannot_switch_its_syntax(source):
    [problem] = problems(source, "fetcher_body")
    assert (problem.code, [fix.title for fix in problem.fixes]) == ("syntax", ["Keep as text"])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('Do {task}, {name}: {{"ok": true}}\n', 'Do it, Ada: {"ok": true}\n'),
        ('Do "{task}". Reply {"a": {"b": 1}} or \\frac{a}{b}', 'Do "it". Reply {"a": {"b": 1}} or \\frac{a}{b}'),
    ],
)
def test_a_format_string_gets_a_warning_that_converts(source, expected):
    assert problems(source)[0][:2] == ("single-braces", "warning")
    converted = fixed(source, "Convert")
    assert (list(converted.inputs.properties), converted.check(CATALOG)) == (["task"], [])
    assert render(converted, task="it") == expected


@pytest.mark.parametrize(
    "source",
    [
        '{"a": {"b": [1, {}]}} {a:1} {true} {2}',
        "\\frac{a}{b} x^{n} ${HOME} /users/{id} <p a={b}>",
        "{{ name }} and {other}",
        "{# {name} #}",
        "## Setup {#setup}\n${#list[@]} {% raw %}{#a#}{% endraw %} #}",
        "{{ task.tags[0] | default('\\n \\\\r C:\\dir') }} {{ user.names[0] }}",
        """{{ orders[?"ship-to"=='x'].id }} {{ user.nick or "there" }}""",
    ],
)
def test_what_is_fine(source):
    assert problems(source) == []


@pytest.mark.parametrize(
    ("source", "output", "title", "meant"),
    [
        ("a{#TODO: remove #}", "a{#TODO: remove #}", "Make it a comment", "a"),
        ("a{#TODO: remove #}", "a{#TODO: remove #}", "Keep as text", "a{#TODO: remove #}"),
        ('{{ user.x | default("\\u2022") }}', "\\u2022", "Write •", "•"),
        ('{{ user.x | default("\\r") }}', "\\r", "Use Jinja syntax", "\r"),
        ('{{ user.x | default("\\r") }}', "\\r", "Keep as text", "\\r"),
        ("{{ text[0] }}", "", "Use Jinja syntax", "x"),
        ('{{ orders[?status=="open"].id }}', "[]", "Make it a text", "[1]"),
        ('{{ user.nick || "there" }}', "", "Make it a text", "there"),
        ('{{ user.nick || "it\'s me" }}', "", "Make it a text", "it's me"),
    ],
)
def test_a_difference_from_jinja_keeps_its_output_and_warns(source, output, title, meant):
    assert [each[:2] for each in problems(source)] == [("unlike-jinja", "warning")]
    assert render(Template(source, "task_task")) == output
    assert (fixed(source, title).check(CATALOG), render(fixed(source, title))) == ([], meant)


@pytest.mark.parametrize("unit", ["{{#if a}}x{{/if}} ", "{word} "])
def test_a_long_text_is_not_sent_back_with_each_problem(unit):
    found = problems(unit * 8000)
    assert len(found) >= 8000
    assert sum(fix.title == "Convert" for each in found for fix in each.fixes) == 1
