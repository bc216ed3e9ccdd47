"""A plain render writes long stretches in bulk, and a trace one node at a time. They must agree."""

import random

import pytest

from renderer import SYNTAXES, PastLimit, RenderContext, Template

INPUTS = {
    "a": "A<",
    "b": "",
    "n": 3,
    "nil": None,
    "rows": ["x", "y"],
    "user": {"name": "Ada", "age": 0, "to": {"x": "X"}},
}
SCHEMA = {"properties": {name: {} for name in (*INPUTS, "absent", "big")}}
TEXTS = ["a", "b", "user.name", "team_name", "task.title"]
OTHERS = ["n", "nil", "rows", "absent", "user.age", "user.to.x", "user.nope", "a | upper", "b or a", "n == 3", "'lit'"]
CONDITIONS = [*TEXTS, *OTHERS, "not b", "a == 'A<'", "user.name != 'Ada'", "nil == none", "rows | length", "a and b"]


def random_body(chance, tags, length, depth=0):
    parts = []
    for _ in range(length):
        if depth < 2 and chance.random() < 0.3:
            first, second = chance.choices(CONDITIONS, k=2)
            bodies = [random_body(chance, tags, chance.randrange(3), depth + 1) for _ in range(3)]
            rest = chance.choice(["", f"{{% else %}}{bodies[1]}", f"{{% elif {second} %}}{bodies[2]}"])
            parts.append(f"{{% if {first} %}}{bodies[0]}{rest}{{% endif %}}")
        else:
            parts.append(chance.choice(["", "-", "text "]) + chance.choice(["", f"{{{{ {chance.choice(tags)} }}}}"]))
    return "".join(parts)


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("kind", ["task_task", "xml_block"])
@pytest.mark.parametrize("tags", [TEXTS, TEXTS * 3 + OTHERS], ids=["texts", "any values"])
def test_a_render_and_a_trace_agree(syntax, kind, tags):
    chance, context = random.Random(0), RenderContext({"team_name": "T", "task": {"title": "Fix"}}, inputs=INPUTS)
    for _ in range(40):
        template = Template(random_body(chance, tags, 40), kind, syntax, SCHEMA)
        assert template.render(context) == template.trace(context).text, template.source


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_only_what_is_printed_counts_as_characters(syntax):
    source = "{% if a %}{{ big }}{% else %}{{ big }}{{ big }}no{% endif %}" * 10
    context = RenderContext(INPUTS | {"big": "x" * 1_000_000})
    assert len(Template(source, "system", syntax, SCHEMA).render(context)) == 10_000_000
    with pytest.raises(PastLimit, match="characters"):
        Template(source + "{% if a %}.{% endif %}", "system", syntax, SCHEMA).render(context)


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("after", ["-", "-" * 500], ids=["short text", "long text"])
def test_the_texts_around_branches_count_as_characters_once(syntax, after):
    source = "{% for r in rows %}<{% if b %}no{% elif a %}{{ r }}!{% else %}no{% endif %}" + after + "{% endfor %}"
    template, room = Template(source + "{{ big }}", "system", syntax, SCHEMA), 10_000_000 - 2 * len("<x!" + after)
    assert len(template.render(RenderContext(INPUTS | {"big": "x" * room}))) == 10_000_000
    with pytest.raises(PastLimit, match="characters"):
        template.render(RenderContext(INPUTS | {"big": "x" * (room + 1)}))


def test_a_branch_that_is_not_taken_cannot_fail():
    source = "{{ a }}" * 20 + "{% if b %}{{ a.upper }}{% if n.real %}.{% endif %}{% endif %}"
    assert Template(source, "system", "jinja", SCHEMA).render(RenderContext(INPUTS)) == "A<" * 20


def test_a_trace_of_a_block_has_the_name_that_it_is_used_by():
    block = Template("Hi {{ team_name }}", "text_block")
    context = RenderContext({"team_name": "T"}, {"one": block, "two": block})
    pieces = Template("{{ context.one }}{{ context.two }}", "system").trace(context).pieces
    assert [inner.block for piece in pieces for inner in piece.children] == ["one", "one", "two", "two"]


def test_conditions_with_no_text_print_nothing():
    assert Template("{% if a %}{% endif %}" * 20, "system", inputs=SCHEMA).render(RenderContext(INPUTS)) == ""
