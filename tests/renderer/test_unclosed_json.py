import pytest

from renderer import SYNTAXES, Template

INPUTS = {"properties": {"x": {}}}


def problems(source, syntax):
    return Template(source, "system", syntax, INPUTS).check()


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize(
    "marked",
    [
        '{"a": {"b": {{ x }}^',
        'Reply with {"a": {"b": {{ x | tojson }}^ and stop.\n{"c": {"d": {{ x }}}}',
        '{"a": "{{ x }}", "b": {"c": {"d": {{ x }}^, "e": 1}\nThanks.',
        '{% if x %}\n{\n  "a": [{"b": {"c": {{ x }}^]\n}\n{% endif %}',
        '{% if x %}{"a": {"b": {{ x }}^{% endif %}',
    ],
)
def test_a_tag_that_took_the_braces_of_json_gets_a_fix(marked, syntax):
    source = marked.replace("^", "")
    (problem,) = problems(source, syntax)
    assert (problem.code, problem.severity, problem.end) == ("unclosed-json", "warning", marked.index("^"))
    assert problem.fixes[0].apply(source) == marked.replace("^", "}}")
    assert problems(marked.replace("^", "}}"), syntax) == []


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("elsewhere", ["", " if (a) { if (b) {"])
@pytest.mark.parametrize(
    "source",
    [
        '{"a": {"b": {{ x }}}}',
        '{"a": {"b": {{ x }} } }',
        '{"a": {"b": {{ x }}, ...}}',
        '{"a": {"b": {{ x }} or null}}',
        '{"a": {"b": {{ x }}{% if x %}, "c": 1{% endif %}}}',
        '{% if x %}{"a": {"b": {% else %}{"c": {"d": {% endif %}{{ x }}}}',
        'Start with {"a": {"b": "{{ x }}',
        'Start with {"a": {"b": {{ x }}, "c":',
        'Start with {"a": {{ x }}',
        '{"a": ' * 5000 + "{{ x }}",
    ],
    ids=lambda source: source[:50],
)
def test_other_json_gets_no_warning(source, elsewhere, syntax):
    assert problems(source + elsewhere, syntax) == []
