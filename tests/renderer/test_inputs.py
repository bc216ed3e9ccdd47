import pytest

from renderer import SYNTAXES, RenderContext, RenderError, Template


def with_inputs(source, kind, syntax, names):
    return Template(source, kind, syntax, {"properties": {name: {} for name in names}})


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize(
    ("kind", "source", "name"),
    [
        ("prompt", "{{ ticket }}", "ticket"),
        ("prompt", "{{ customer.name }}", "customer"),
        ("prompt", "{{ task }}", "task"),
        ("prompt", "{{ task.title }}", "task"),
        ("prompt", "{{ message }}", "message"),
        ("prompt", "{{ context }}", "context"),
        ("prompt", "{{ context.passages }}", "context"),
        ("system", "{% for each in examples %}{% endfor %}", "examples"),
        ("text_block", "{{ tone }}", "tone"),
    ],
)
def test_the_first_fix_makes_a_new_name_an_input(syntax, kind, source, name):
    [problem] = Template(source, kind, syntax).check()
    fix = problem.fixes[0]
    assert (fix.title, fix.inputs, fix.apply(source)) == ("Make it an input", (name,), source)
    assert with_inputs(source, kind, syntax, fix.inputs).check() == []


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_near_name_comes_before_a_new_input(syntax):
    [problem] = with_inputs("{{ tikcet }}", "prompt", syntax, ["ticket"]).check()
    assert [fix.title for fix in problem.fixes[:2]] == ["Use ticket", "Make it an input"]


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("fetcher_url", "{{ ticket }}"),
        ("task_task", "{{ task.titel }}"),
        ("chat_task", "{{ task.title }}"),
        ("prompt", "{{ agent.nmae }}"),
        ("prompt", "{{ $env.HOME }}"),
        ("prompt", "{% for each in available.agents %}{{ each.age }}{% endfor %}"),
    ],
)
def test_no_input_is_offered_where_it_would_not_help(syntax, kind, source):
    [problem] = Template(source, kind, syntax).check()
    assert not any(fix.inputs for fix in problem.fixes)


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("kind", ["prompt", "chat_task", "task_task", "xml_block", "fetcher_body"])
@pytest.mark.parametrize("inputs", [[], ["task", "tone"], ["absent"]])
@pytest.mark.parametrize("path", ["task.title", "task.tags", "tone", "absent", "user.name", "headers.H", "message"])
def test_many_tags_print_as_one_does(syntax, kind, inputs, path):
    values = {
        "task": {"title": "<a>", "tags": ["b"]},
        "tone": "warm",
        "absent": "the team's",
        "message": "no variable",
        "contextVariable": {"user": {"name": "Ada"}},
        "headers": {"h": "c"},
    }

    def text(count):
        template = with_inputs(f"{{{{ {path} }}}}." * count, kind, syntax, inputs)
        try:
            return template.render(RenderContext(values, inputs={"task": {"title": "mine"}, "tone": "curt"}))
        except RenderError as error:
            return str(error) * count

    assert text(20) == text(1) * 20
