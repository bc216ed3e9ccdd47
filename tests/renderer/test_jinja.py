from xml.etree import ElementTree

import pytest

from renderer import KINDS, Catalog, RenderContext, RenderError, Template
from tests.renderer.jinja_oracle import as_imported

AWKWARD = 'a <b> & "c"\x01'


def jinja(source, kind="system"):
    return Template(source, kind, "jinja")


def problems(source, kind="task_task", blocks=None):
    found = jinja(source, kind).check(Catalog(blocks))
    return [(each.code, each.severity, source[each.start : each.end]) for each in found]


@pytest.mark.parametrize(
    "name", ["task", "context", "message", "agent", "loop", "self", "range", "headers", "global", "namespace", "caller"]
)
def test_an_input_may_have_any_name(name):
    template = as_imported(f"{{{{ {name} }}}} {{{{ {name}.a }}}}")
    assert (template.free_names, template.check()) == ([name], [])
    built_in = {name: {"a": "built in"}, "chat": {"message": "built in"}}
    assert template.render(RenderContext(built_in, inputs={name: {"a": None}})) == "{'a': None} None"
    assert template.render(RenderContext(built_in, inputs={})) == " "


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("{% set a = b %}{{ a }}{% set c = c or 1 %}", ["b", "c"]),
        ("{% if a %}{% set b = 1 %}{% else %}{% set b = 2 %}{% set c = 3 %}{% endif %}{{ b }}{{ c }}", ["a", "c"]),
        ("{% for a in b %}{% set c = a %}{% else %}{{ a }}{% endfor %}{{ c }}", ["b", "a", "c"]),
        ("{% set a = 1 %}{% macro m(b, c=d) %}{{ a ~ b ~ c ~ e ~ f }}{% endmacro %}{% set f = 1 %}", ["d", "e"]),
        ("{% for a in range(3) if loop %}{{ loop.index }}{% endfor %}", ["loop"]),
    ],
)
def test_free_names(source, names):
    assert jinja(source).free_names == names


def test_built_in_variables_are_plain_values():
    values = {"task": {"title": "Fix it", "tags": ["a"], "slug": None}, "chat": {"message": "Hi"}}
    source = "{{ task }} [{{ task.slug }}] {{ task.tags }} {{ message }} {{ git is defined }}"
    assert jinja(source).render(RenderContext(values)) == "{'title': 'Fix it', 'tags': ['a']} [] ['a'] Hi False"
    assert jinja(source, "chat_task").render(RenderContext(values)) == " []  Hi False"


@pytest.mark.parametrize(
    ("source", "code", "text"),
    [
        ("{% set t = task %}{{ t.titel }}", "unknown-variable", "t.titel"),
        ("{% for a in available.agents %}{% set b = a %}{{ b.age }}{% endfor %}", "unknown-variable", "b.age"),
        ("{% for a in [1] %}{% set b = a %}{% endfor %}{{ b }}", "unknown-variable", "b"),
        ("{% macro m(a) %}{{ a }}{{ chat.message }}{% endmacro %}", "out-of-scope", "chat.message"),
        ("{{ task.title | uper }}", "unknown-filter", "uper"),
        ("{{ shout(task.title) }}", "syntax", "shout"),
        ("{{ task.title.shout() }}", "syntax", "{{ task.title.shout() }}"),
        ("{% extends 'base' %}", "syntax", "{% extends 'base' %}"),
        ("{% include task.title %}", "syntax", "{% include task.title %}"),
        ("{% include 'absent.j2' %}", "unknown-variable", "'absent.j2'"),
        ("{% for a in [1] %}{% block b %}{% endblock %}{% endfor %}", "syntax", "{% block b %}"),
    ],
)
def test_errors(source, code, text):
    assert problems(source) == [(code, "error", text)]


@pytest.mark.parametrize(
    "source",
    [
        "{{ task.titel | upper }}",
        "{{ task.title is defind }}",
        "{% include 'toen.j2' %}",
        "{% fi task %}{% endif %}",
        "Write {{ like this.",
        "{% with %}{% block b %}{% endblock %}{% endwith %}",
    ],
)
def test_the_first_fix_mends_it(source):
    blocks = {"tone": jinja("", "text_block")}
    first = jinja(source, "task_task").check(Catalog(blocks))[0]
    mended = jinja(first.fixes[0].apply(source), "task_task")
    assert first.message not in [each.message for each in mended.check(Catalog(blocks))]


def test_a_block_may_call_a_macro_of_the_template_that_includes_it():
    block = jinja("{{ shout() }}", "text_block")
    assert [each.severity for each in block.check()] == ["warning"]
    context = RenderContext({}, {"part": block})
    assert jinja("{% macro shout() %}!{% endmacro %}{% include 'part' %}").render(context) == "!"
    with pytest.raises(RenderError, match="There is no macro shout"):
        jinja("{% include 'part' %}").render(context)


@pytest.mark.parametrize("name", ["memory", "current_task"])
def test_an_included_file_may_have_the_name_of_a_built_in_block(name):
    blocks, template = {name: jinja("Mine", "text_block")}, jinja(f"{{% include '{name}.j2' %}}", "prompt")
    assert (template.render(RenderContext({}, blocks)), template.check(Catalog(blocks))) == ("Mine", [])


def test_the_syntaxes_use_each_others_blocks():
    blocks = {"old": Template("{{ task.tags }}\n", "text_block"), "new": jinja("{{ task.tags }}\n", "text_block")}
    context = RenderContext({"task": {"tags": ["a", "b"]}}, blocks)
    assert jinja("{{ task.tags }} {% include 'old' %}{{ context.old }}").render(context) == "['a', 'b'] a, b\na, b"
    assert Template("{{ task.tags }} {{ context.new }}", "system").render(context) == "a, b ['a', 'b']"


@pytest.mark.parametrize(
    "inside",
    [
        "{{ v }}",
        "{{ v | e }}",
        "{{ [v] | join }}",
        "{% set t %}{{ v }}{% endset %}{{ t | trim }}",
        "{% macro m() %}{{ v }}{% endmacro %}{{ m() }}",
        "{% macro m() %}{% endmacro %}{{ m() ~ v }}",
        "{% macro m() %}{{ caller() }}{% endmacro %}{% call m() %}{{ v }}{% endcall %}",
        "{% filter trim %} {{ v }} {% endfilter %}",
        "{% filter replace('x', v) %}x{% endfilter %}",
        "{% filter default(v, true) %}{% endfilter %}",
        "{% include 'text' %}",
        "{% include 'xml' %}",
    ],
)
def test_an_xml_block_escapes_each_value_once(inside):
    blocks = {"text": jinja("{{ v }}", "text_block"), "xml": jinja("{{ v }}", "xml_block")}
    text = jinja(f'<a b="{inside}">{inside}</a>', "xml_block").render(RenderContext({"v": AWKWARD}, blocks))
    element = ElementTree.fromstring(text)
    assert element.text == element.get("b") == AWKWARD.replace("\x01", "\ufffd")


@pytest.mark.parametrize(
    ("kind", "source", "text"),
    [
        ("xml_block", "{{ headers.h | safe }} {{ headers.h | tojson }}", r"a/&b &quot;a/\u0026b&quot;"),
        ("fetcher_url", "{{ headers.h }} {{ headers.h | safe }} {{ headers.h | e }}", "a%2F%26b a/&b a%2F%26amp%3Bb"),
        ("fetcher_url", "{% set a %}/{{ headers.h }}{% endset %}{{ a }}", "/a%2F%26b"),
        ("fetcher_url", "{{ '' | safe + headers.h }}", "a%2F%26amp%3Bb"),
        ("fetcher_header", "[{{ headers.absent | default('') }}{{ team | default('') }}]", "[]"),
    ],
)
def test_each_kind_has_its_escaping(kind, source, text):
    assert jinja(source, kind).render(RenderContext({"headers": {"H": "a/&b"}, "team": "Ours"})) == text


@pytest.mark.parametrize("source", ["{{ headers.absent }}", "{{ headers.h }}", "{{ task.title }}"])
def test_a_field_refuses_an_empty_value_and_a_line_end(source):
    with pytest.raises(RenderError):
        jinja(source, "fetcher_header").render(RenderContext({"headers": {"h": "a\nb"}, "task": {"title": "a"}}))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_renders(kind):
    template = jinja("{% set n = contextVariable.user.n %}{{ n + 1 }}{{ user.n }}", kind)
    assert template.render(RenderContext({"contextVariable": {"user": {"n": 1}}})) == "21"


def test_a_missing_values_field_is_a_hole():
    source = "{{ a.b.c }}|{{ d | default('') }}|{% macro m() %}{{ e + 1 }}{% endmacro %}-{{ m() ~ '!' }}{{ f if f }}"
    trace = as_imported(source).trace(RenderContext({}))
    assert (trace.text, [each.name for each in trace.problems]) == ("||-!", ["a.b.c", "e"])


def test_a_value_that_is_there_is_never_called_empty():
    source = "{% macro m(a) %}{% endmacro %}{{ m(all) }}{{ all | reject | join }}{{ all[0] + absent }}"
    trace = as_imported(source).trace(RenderContext({"all": [1]}))
    assert [each.name for each in trace.problems] == ["absent"]
    assert [each.name for each in trace.pieces if not each.allows_empty] == ["absent"]


def test_branches_inside_macros_and_loops_are_covered():
    source = "{% macro m(a) %}{% if a %}{% set b = 1 %}{% else %}.{% endif %}{% endmacro %}"
    template = as_imported(source + "{% for a in all if a %}{{ m(a) }}{% else %}none{% endfor %}")
    visited = template.trace(RenderContext({"all": [0, 1]})).visited
    assert [each.is_taken(visited) for each in template.branches] == [True, False, True, False]


@pytest.mark.parametrize(
    ("typed", "name", "value"),
    [
        ("{{ ", "ticket", "Help"),
        ("{% set loud = ticket | upper %}{{ ", "loud", "HELP"),
        ("{% for row in rows %}{{ row.", "row.n", "1"),
        ("{% for row in rows %}{{ loop.", "loop.index0", "0"),
        ("{% for key, value in rows[0].items() %}{{ ", "value", "1"),
        ("{% for key in rows[0] %}{{ ", "key", "n"),
        ("{% macro greet(who) %}{{ ", "who", ""),
        ("{% macro greet(who) %}{% endmacro %}{{ ", "greet(", ""),
        ("{% set text | upper %}a{% endset %}{{ 1 + ", "text", ""),
        ("{{ ticket | ", "selectattr", ""),
        ("{% if ticket is not ", "defined", ""),
        ("{%+ ", "set", ""),
        ("{% include ", '"tone"', ""),
    ],
)
def test_completion(typed, name, value):
    template = Template(typed, "prompt", "jinja", {"properties": {"ticket": {}, "rows": {}}})
    blocks = {"tone": jinja("", "text_block")}
    context = RenderContext({"ticket": "Help", "rows": [{"n": 1}]}, blocks)
    found = template.complete(len(typed), Catalog(blocks), context)
    assert {each.name: each.value for each in found.suggestions}[name] == value


@pytest.mark.parametrize(
    "ended", ["{% for a in b %}{% set gone = 1 %}{% endfor %}", "{% macro m(gone) %}{% endmacro %}"]
)
def test_completion_leaves_out_a_name_whose_body_has_ended(ended):
    found = jinja(ended + "{{ ").complete(len(ended) + 3, Catalog(), RenderContext())
    assert "gone" not in [each.name for each in found.suggestions]


def test_peek_prints_as_the_syntax_does():
    context = RenderContext({"flags": [True, None]})
    assert as_imported("{{ flags }}").peek("flags", context) == "[True, None]"


OWN_CALLS = {
    "{{ tool.describe() }}": "There is no method describe",
    "{{ tool | fenced(3) }}": "Jinja has no filter fenced",
    "{% if tool is allowed %}{% endif %}": "Jinja has no test allowed",
    "{{ describe(tool) }}": "There is no macro describe",
    "{% for each in tool.parts() %}{% endfor %}": "There is no method parts",
}


@pytest.mark.parametrize(("call", "reason"), OWN_CALLS.items())
@pytest.mark.parametrize("branch", ["{% if on %}CALL{% endif %}", "{% if not on %}{% else %}CALL{% endif %}"])
def test_a_call_of_your_own_code_inside_an_if_fails_only_the_renders_that_reach_it(branch, call, reason):
    template = as_imported(f"a{branch.replace('CALL', call)}b")
    assert [(each.code, each.severity) for each in template.check()] == [("cannot-call", "warning")]
    assert template.render(RenderContext({"on": False})) == "ab"
    for values in ({"on": True}, {"on": True, "tool": {"describe": "text"}}):
        with pytest.raises(RenderError, match=f"{reason}.* send it as an input"):
            template.render(RenderContext(values))


@pytest.mark.parametrize("call", OWN_CALLS)
@pytest.mark.parametrize("around", ["CALL", "{% for tool in tools %}CALL{% endfor %}"])
def test_a_call_of_your_own_code_that_no_if_guards_is_an_error(around, call):
    guarded = f"{{% if on %}}{call}{{% endif %}}"
    found = as_imported(guarded + around.replace("CALL", call)).check()
    assert [each.severity for each in found] == ["warning", "error"]


@pytest.mark.parametrize("slip", ["a | uper", "a is defind", "a.itmes()", "a.append(1)", "rnage(3)", "bulet()"])
def test_a_slip_is_an_error_inside_an_if_too(slip):
    template = as_imported(f"{{% macro bullet() %}}{{% endmacro %}}{{% if on %}}{{{{ {slip} }}}}{{% endif %}}")
    assert [each.severity for each in template.check()] == ["error"]
