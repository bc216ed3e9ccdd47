import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from renderer import KINDS, Catalog, RenderContext, RenderError, Template, complete
from renderer.lexer import highlight_tokens

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

BLOCKS = {
    "tone": Template(" {{ task.title }} {{ context.tone }}{{ context.memory }}\n{{ git.branch }}\n", "text_block"),
    "memory": Template("<m>{{ task.title }}</m>\n", "xml_block"),
}
VALUES = {
    "task": {"title": "A & B", "tags": ["a", "b"], "complexity": 0},
    "chat": {"message": "hi"},
    "project": {"metadata": {"a": "<"}},
    "memories": [{"content": "x"}],
    "headers": {"X-Id": "7"},
    "contextVariable": {"user": {"name": "Kim", "roles": ["r"]}},
    "$conversation": {"id": "default"},
    "$env": {"A": "secret"},
    "plan": "pro",
}
CATALOG = Catalog(BLOCKS, context_variables={"user": {}}, variables={"plan": {}})

NAMES = """task.title task.titel task.tags task.tags[0] task.complexity task message git.branch project.metadata plan x
    x.key loop.index context.tone context.memory context.current_task headers.x-ID user.name user.roles[*] memories
    contextVariable.user.name $conversation.id $env.A $env""".split()  # noqa: SIM905
FILTERS = ["", "", " | upper", " | uper", " | default('d')", " | indent", " | safe", " or plan", " == 1"]
SCRAPS = [*"{}%#-\\\"'`|.,()[]*?@ \n\r1é", "{{", "}}", "{%", "%}", "{# ", "#}", "if ", "for ", " in ", "length(", "||"]

expressions = st.builds(str.__add__, st.sampled_from(NAMES), st.sampled_from(FILTERS))
tags = expressions.map("{{{{ {} }}}}".format)
fragments = st.one_of(
    st.sampled_from(SCRAPS + NAMES),
    tags,
    st.builds("{{% {} {} %}}".format, st.sampled_from(["if", "elif", "for x in"]), expressions),
    st.sampled_from(["else", "endif", "endfor", "raw", "endraw", "endfi"]).map("{{% {} %}}".format),
    st.lists(st.sampled_from(SCRAPS + NAMES), max_size=6).map(lambda inside: "{{ " + "".join(inside) + " }}"),
)
runs = st.lists(fragments, max_size=12).map("".join)
groups = st.builds("{0}{{% for x in task.tags %}}{1}{{% if x %}}{0}{{% endif %}}{{% endfor %}}".format, runs, runs)
sources = runs | groups | st.text()
kinds = st.sampled_from(list(KINDS))
prompt_kinds = st.sampled_from([name for name, kind in KINDS.items() if not kind.is_field])


def context():
    return RenderContext(VALUES, BLOCKS)


def joined(pieces):
    assert all(joined(piece.children) == piece.text for piece in pieces if piece.children)
    return "".join(piece.text for piece in pieces)


@seeded
@given(sources, kinds)
def test_any_text_parses_and_checks(source, kind):
    template = Template(source, kind)
    problems = template.check(CATALOG)
    assert [problem.start for problem in problems] == sorted({problem.start for problem in problems})
    for problem in problems:
        assert 0 <= problem.start < problem.end <= len(source)
        assert source.split("\n")[problem.line - 1][problem.column - 1] == source[problem.start]
    with suppress(RenderError):
        template.render(context())


@seeded
@given(sources, kinds)
def test_text_with_no_tag_renders_unchanged(source, kind):
    without_closers_or_escapes = re.sub(r"(?<=[}%#])(?=\})|(?<=\\)(?=\{)", " ", source)
    assert Template(without_closers_or_escapes, kind).render(context()) == without_closers_or_escapes


@seeded
@given(sources, prompt_kinds)
def test_traced_pieces_join_to_the_render(source, kind):
    template = Template(source, kind)
    trace = template.trace(context(), CATALOG)
    assert joined(trace.pieces) == trace.text == template.render(context())


@seeded
@given(st.lists(tags, min_size=8, max_size=20), prompt_kinds)
def test_many_tags_render_as_each_does_alone(many, kind):
    alone = [Template(tag, kind).render(context()) for tag in many]
    assert Template("/".join(many), kind).render(context()) == "/".join(alone)


@seeded
@given(sources, kinds)
def test_tokens_join_to_the_source_and_each_reference_is_one(source, kind):
    template = Template(source, kind)
    analysis = template.analyse(CATALOG)
    tokens = {start: text for start, _, text in highlight_tokens(template, analysis)}
    assert "".join(tokens.values()) == source
    assert all(source.startswith(text, start) for start, text in tokens.items())
    assert all(tokens[reference.start] == reference.name for reference in analysis.references)


@seeded
@given(sources, kinds)
def test_a_fix_removes_its_problem(source, kind):
    problems = Template(source, kind).check(CATALOG)
    for problem in problems:
        for fix in problem.fixes:
            start = problem.start + (len(fix.text) if fix.end <= problem.start else 0)
            inputs = {"properties": {name: {} for name in fix.inputs}}
            remaining = Template(fix.apply(source), kind, fix.syntax or "galley", inputs).check(CATALOG)
            same = [each.start for each in remaining if each.message == problem.message]
            if fix.text:
                assert start not in same
            else:  # an equal problem may have moved into its place
                assert len(same) < sum(each.message == problem.message for each in problems)


@seeded
@given(runs, st.data())
def test_completion_works_at_any_offset(source, data):
    offset = data.draw(st.integers(0, len(source)))
    completion = complete(source, offset, "task_task", CATALOG, context())
    assert completion is None or 2 <= completion.start <= offset
