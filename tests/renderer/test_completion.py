import pytest

from renderer import FILTERS, Catalog, RenderContext, Template, complete, offered, peek

BLOCKS = {"tone": Template("Be brief.", "text_block")}
CATALOG = Catalog(
    blocks=BLOCKS,
    headers={"properties": {"X-Tenant": {"description": "Who pays."}, "x-key": {"writeOnly": True}}},
    context_variables={"user": {"properties": {"name": {}, "address": {"properties": {"city": {}}}}}},
    variables={"plan": {}, "task.notes": {}},
)
CONTEXT = RenderContext(
    {
        "task": {"title": "A & B", "tags": ["a", "b"]},
        "project": {"metadata": {"stack": "Django", "on call": "ops"}},
        "available": {"agents": [{"name": "Ada"}, {"name": "Bo"}]},
        "headers": {"x-tenant": "t1", "x-key": "secret"},
    },
    BLOCKS,
)


def at_caret(marked, kind="task_task"):
    return complete(marked.replace("‸", ""), marked.index("‸"), kind, CATALOG, CONTEXT)


def values_at_caret(marked):
    return {suggestion.name: suggestion.value for suggestion in at_caret(marked).suggestions}


def test_offered_is_what_the_kind_can_use():
    names = {suggestion.name: suggestion for suggestion in offered("chat_task", CATALOG)}
    assert names.keys() >= {"chat.message", "plan", "context.memory", "contextVariable.user.address.city"}
    assert names.keys().isdisjoint(
        {"message", "task.title", "task.notes", "context.current_task", "headers.x-key", "chat"}
    )
    assert (names["context.tone"].kind, names["headers.x-tenant"].description) == ("block", "Who pays.")


def test_a_field_is_offered_only_the_request():
    assert {suggestion.name.partition(".")[0] for suggestion in offered("fetcher_url", CATALOG)} == {
        "headers",
        "contextVariable",
    }


@pytest.mark.parametrize("kind", ["task_task", "chat_task", "gate_eval", "cron_task", "system", "mcp_credential"])
def test_everything_offered_checks_clean(kind):
    source = "".join(f"{{{{ {suggestion.name} }}}}" for suggestion in offered(kind, CATALOG))
    assert [problem for problem in Template(source, kind).check(CATALOG) if problem.severity != "hint"] == []


@pytest.mark.parametrize(
    ("name", "kind", "text"),
    [
        ("task.tags", "task_task", "a, b"),
        ("task.title", "xml_block", "A &amp; B"),
        ("context.tone", "system", "Be brief."),
        ("task.title", "chat_task", ""),
        ("headers.gone", "fetcher_url", ""),
        ("not a name", "system", ""),
    ],
)
def test_peek(name, kind, text):
    assert peek(name, kind, CONTEXT) == text


@pytest.mark.parametrize(
    ("marked", "start", "closer"),
    [
        ("{{‸", 2, " }}"),
        ("a {{- ta‸", 6, " }}"),
        ("{{ task.ti‸ }}", 3, ""),
        ("{{ task.‸ and {{ plan }}", 3, " }}"),
        ("{{ oops {{ ta‸", 11, " }}"),
        ("\\\\{{ ta‸", 5, " }}"),
        ("{{ plan | default(ta‸) }}", 18, ""),
        ("{{ plan or ‸", 11, " }}"),
        ("{% if ‸", 6, " "),
        ("{{ plan | default(ta‸", 18, " "),
        ("{{ plan | default(ta‸sk.slug, 1) }}", 18, ""),
        ('{{ plan || ta‸ "none" }}', 11, ""),
        ('{"a": {"b": "{{ ta‸", "c": "d"}}', 16, " }}"),
        ("{% if ‸ plan == 1 %}", 6, ""),
        ('{"a": {"b": {{ ta‸TITLE, "ok": true}}', 15, " }}"),
        ("Fix {{ ta‸now.\nShow }} as is", 7, " }}"),
        ("{% if plan and not ta‸ %}{% endif %}", 19, ""),
        ("{% for x in ta‸", 12, " %}"),
    ],
)
def test_where_a_variable_goes(marked, start, closer):
    completion = at_caret(marked)
    assert (completion.start, completion.closer) == (start, closer)
    assert values_at_caret(marked)["task.title"] == "A & B"


@pytest.mark.parametrize("syntax", ["galley", "jinja"])
@pytest.mark.parametrize(
    ("marked", "closer"),
    [
        ('{"a": {"b": {{ task.compl‸}}', " }}"),
        ('{"a": {"b": {{ task.compl‸ }}\n{"c": {{ plan }}}', " }}"),
        ('{"a": {"b": {"c": {{ task.compl‸}}}', " }}"),
        ('{"a": {"b": {"c": {{ task.compl‸}}, "d": {"e": 1}}', " }}"),
        ("{% if plan %}{a: {b: {{ task.compl‸}}{% endif %}", " }}"),
        ('{"a": {"b": {{ task.compl‸ }}}}', ""),
        ('{"a": {"b": {{ task.compl‸}}, "c": 1}\n}', ""),
        ('{"a": {{ task.compl‸ }}', ""),
        ('{"a": {"b": 1}} {{ task.compl‸ }}', ""),
        ("A { and a { in prose: {{ task.compl‸ }}", ""),
    ],
)
def test_braces_that_end_some_json_are_not_the_tags(marked, closer, syntax):
    template = Template(marked.replace("‸", ""), "task_task", syntax)
    assert template.complete(marked.index("‸"), CATALOG, CONTEXT).closer == closer


@pytest.mark.parametrize(
    "marked",
    [
        "plain ‸",
        "{‸{ plan }}",
        "{{ plan }‸}",
        "{{ plan }} ‸",
        "{{ plan ‸",
        "\\{{ ‸",
        "{# {{ ‸ #}",
        "{% raw %}{{ ‸{% endraw %}",
        "{{ plan | default('a ‸",
        "{{ plan | default('{{ ‸') }}",
        "{{ plan | truncate(1‸",
        "{% for ‸",
        "{% else ‸",
    ],
)
def test_where_nothing_goes(marked):
    assert at_caret(marked) is None


def test_deeper_keys_come_from_values_and_schemas():
    assert values_at_caret("{{ project.metadata.‸") == {
        "project.metadata.stack": "Django",
        'project.metadata."on call"': "ops",
    }
    assert list(values_at_caret("{{ user.address.x‸")) == ["user.address.city"]


def test_a_secret_header_is_never_suggested():
    assert values_at_caret("{{ headers.x-‸") == {"headers.x-tenant": "t1"}


def test_a_loop_adds_its_names_until_it_ends():
    loop = "{% for agent in available.agents %}"
    inside = values_at_caret(loop + "{{ ‸")
    assert (inside["agent.name"], inside["loop.index"], inside["loop.last"]) == ("Ada", "1", "false")
    assert "agent.scopes" not in inside
    assert "loop.index" not in values_at_caret(loop + "{% endfor %}{{ ‸")


def test_filters():
    ends_tag = {suggestion.name: suggestion.ends_tag for suggestion in at_caret("{{ plan | up‸").suggestions}
    assert {name.rstrip("(") for name in ends_tag} == FILTERS.keys()
    assert (ends_tag["upper"], ends_tag["default("]) == (True, False)


@pytest.mark.parametrize(
    ("before", "first"),
    [
        ("", []),
        ("{% if plan %}", ["endif", "elif", "else"]),
        ("{% if plan %}{% else %}", ["endif"]),
        ("{% if plan %}{% for t in task.tags %}", ["endfor", "else"]),
        ("{% if plan %}{% endif %}", []),
    ],
)
def test_statements(before, first):
    assert list(values_at_caret(before + "{% e‸")) == [*first, "if", "for", "raw"]
