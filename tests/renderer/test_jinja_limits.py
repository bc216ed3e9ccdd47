import pytest

from renderer import Catalog, RenderContext, RenderError, Template

VALUES = {"big": "x" * 1_000_000, "items": [1, 2], "data": {"a": 1}}
MANY = "{% for i in range(100000) %}BODY{% endfor %}"
# A list that holds the one before it twice, sixty times over.
DOUBLED = "{% set ns = namespace(v=[1]) %}{% for i in range(60) %}{% set ns.v = [ns.v, ns.v] %}{% endfor %}"
DEEP = "{% set ns = namespace(v=()) %}{% for i in range(150000) %}{% set ns.v = (ns.v,) %}{% endfor %}"

HOSTILE = [
    "{{ 'a' * 10**12 }}",
    "{{ 10**12 * [1] }}",
    "{{ 9 ** 9 ** 9 ** 9 ** 9 }}",
    "{{ 9 ** (9 ** 9) }}",
    "{{ range(10**12) | list }}",
    "{{ range(0, 2**80, 2**61 - 1) | unique | list }}",
    "{{ '%999999999999d' % 1 }}",
    "{{ '%*d' | format(10**12, 1) }}",
    "{{ '%((a)b)999999999999s' % {'(a)b': 1} }}",
    "{{ ('%(a)s' * 10000) % {'a': big} }}",
    "{{ '%999999999999d' is odd }}",
    "{{ '{:999999999999}'.format(1) }}",
    "{{ '{:٩٩٩٩٩٩٩٩٩٩٩٩}'.format(1) }}",
    "{{ '{:{}}'.format(1, 10**12) }}",
    "{{ ('{0}' * 10000).format(big) }}",
    "{{ 'a' | center(10**12) }}",
    "{{ 'a'.zfill(10**12) }}",
    "{{ '\t'.expandtabs(10**9) }}",
    "{{ 'a\nb' | indent(10**12) }}",
    "{{ items | tojson(10**12) }}",
    "{{ items | batch(10**12, 0) | list }}",
    "{{ items | slice(10**12) | list }}",
    "{{ 1 | round(-10**12) }}",
    "{{ big | replace('', big) }}",
    "{{ big.join(big) }}",
    "{{ big | wordwrap(1) }}",
    "{{ (')' * 200000 ~ 'a)') | urlize }}",
    "{{ ('<>' * 500000) | striptags }}",
    "{{ big.rfind('xy' ~ big[:500000]) }}",
    "{{ big.strip('y' * 500000 ~ 'x') }}",
    "{{ ([[1] * 100] * 5000) | sum(start=[]) }}",
    "{{ range(100000) | map(attribute='a.' * 100000) | list }}",
    "{{ items | map('center', 10**12) | list }}",
    "{{ (big ~ 'a') in [big ~ 'b'] * 1000000 }}",
    "{% set ns = namespace(v=big) %}{{ ([ns] * 100000) | join(attribute='v') }}",
    "{% set ns = namespace(v='a') %}" + MANY.replace("BODY", "{% set ns.v = ns.v ~ ns.v %}"),
    "{% set ns = namespace(v=3) %}" + MANY.replace("BODY", "{% set ns.v = ns.v * ns.v %}"),
    "{% set l = [1] %}" + MANY.replace("BODY", "{{ l.extend(l) }}"),
    "{% set l = [] %}{{ l.append(l) }}{{ l }}",
    *(DOUBLED + use for use in ("{{ ns.v }}", "{{ ns.v == ns.v[:] }}", "{{ [ns] | join(attribute='v') }}")),
    *(DEEP + use for use in ("{{ {ns.v: 1} }}", "{{ dict([[ns.v, 1] | select]) }}")),
    "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
    "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}",
    "{% for a in [1] recursive %}{{ loop([1, 2]) if loop.depth < 60 }}{% endfor %}",
    *(
        MANY.replace("BODY", MANY.replace("BODY", body))
        for body in ("", "{{ big }}", "{{ i + 1 }}", "{% with %}{% endwith %}", "{{ items | sort | first }}")
    ),
    *(MANY.replace("BODY", f"{{% set a = {value} %}}") for value in ("big[1:]", "big | title", "'y' in big")),
    "{% set n = 2 ** 4000 %}{% for i in range(900000) %}{{ n }}{% endfor %}",
]


def render(source, values=VALUES, kind="system"):
    return Template(source, kind, "jinja").render(RenderContext(values))


@pytest.mark.parametrize("source", HOSTILE, ids=lambda source: source[-50:])
def test_a_hostile_template_is_refused(source):
    with pytest.raises(RenderError, match=r"more than|too much work|at most|nested too deeply"):
        render(source)


def test_a_large_honest_prompt_is_within_the_limits():
    rows = [{"name": f" row {at} ", "tags": ["a", "b"]} for at in range(10_000)]
    source = "{% for row in rows | sort(attribute='name') %}{{ row.name | trim }}: {{ row.tags | join }}\n{% endfor %}"
    assert Template(source, "system", "jinja").trace(RenderContext({"rows": rows})).text.count("ab\n") == 10_000


@pytest.mark.parametrize(
    "expression",
    [
        "big.__class__",
        "data['__class__']",
        "items | attr('__class__')",
        "[big] | map(attribute='__class__') | list",
        "'{0.__class__}'.format(big)",
        "(1).real",
        "big.upper",
    ],
)
def test_an_attribute_of_pythons_is_an_error(expression):
    with pytest.raises(RenderError, match=r"attribute of Python's|is a method"):
        render(f"{{{{ {expression} }}}}")


@pytest.mark.parametrize(
    "subject", ["m", "loop", "namespace()", "cycler(1)", "joiner()", "items | select", "big.upper"]
)
@pytest.mark.parametrize("name", ["__class__", "__init__", "_closure", "held", "seen", "values", "gi_frame"])
def test_what_a_template_makes_has_no_attribute_of_pythons(subject, name):
    source = f"{{% macro m() %}}{{% endmacro %}}{{% for a in [1] %}}{{{{ ({subject}).{name} }}}}{{% endfor %}}"
    assert render(source) == ""


def test_a_callers_value_never_changes():
    [problem] = Template("{{ items.append(3) }}", "system", "jinja").check()
    assert "can only read" in problem.message
    with pytest.raises(RenderError, match="only a list or a mapping that the template has written out"):
        render("{% set own = items %}{{ own.append(3) }}")
    assert VALUES["items"] == [1, 2]


@pytest.mark.parametrize(
    "source",
    [
        "{{ headers }}",
        "{{ headers | tojson }}",
        "{{ headers.key }}",
        "{{ headers['KEY'][0] }}",
        "{{ headers.get('key') }}",
        "{{ headers['k' ~ 'ey'] }}",
        "{{ 'key' in headers }}",
        "{{ headers.key is defined }}",
        "{{ [headers] | map(attribute='key') | list }}",
        "{{ '{0[key]}'.format(headers) }}",
        "{% for name, value in headers.items() %}{{ value }}{% endfor %}",
        "{% set all = headers %}{{ all.key }}",
        "{% if false %}{% set headers = 1 %}{% endif %}{{ headers.key }}",
        "{% macro m() %}{{ headers.key }}{% endmacro %}{% if 0 %}{% macro headers() %}{% endmacro %}{% endif %}",
    ],
)
def test_a_secret_header_cannot_be_reached(source):
    catalog = Catalog(headers={"properties": {"key": {"writeOnly": True}}})
    codes = {each.code for each in Template(source, "prompt", "jinja").check(catalog) if each.severity == "error"}
    assert codes
    if codes != {"secret-in-prompt"}:
        assert render(source, {"headers": {"key": "hunter2"}}) == render(source, {})


def test_an_input_hides_the_headers_in_an_imported_macro_too():
    source = "{% macro m(a=headers.key) %}{{ a }}{{ headers.key }}{% endmacro %}"
    blocks = {"part": Template(source, "text_block", "jinja", {"properties": {"headers": {}}})}
    template = Template("{% import 'part' as part with context %}{{ part.m() }}", "prompt", "jinja")
    assert template.render(RenderContext({"headers": {"key": "hunter2"}}, blocks, inputs={})) == ""


@pytest.mark.parametrize(
    "unit", ["{{", '{{ "', "{#", "{% raw %}", "{% if a %}", "{% if ", "{{ {", "{% set a %}", "{{ a.b.c(1) }}"]
)
def test_a_flood_stays_as_typed(unit):
    source = unit * (30_000 // len(unit))
    assert render(source) == source


@pytest.mark.parametrize("step", [" + 1", " | abs", ".a", "[0]", " if 1 else 1", " and 1", " < 1"])
def test_a_long_chain_in_one_tag_does_not_overflow_the_stack(step):
    template = Template("{{ n" + step * 3000 + " }}", "system", "jinja", {"properties": {"n": {}}})
    if not template.check():
        assert template.render(RenderContext({"n": 1})) in ("", "1", "False")
