from random import Random

import pytest

from tests.renderer.jinja_oracle import compare, random_case

CASES_PER_SEED = 200


@pytest.mark.parametrize("seed", range(5))
def test_random_templates_give_the_text_of_jinja2(seed):
    random = Random(seed)
    compared = sum(compare(*random_case(random)) for _ in range(CASES_PER_SEED))
    assert compared > 0.8 * CASES_PER_SEED


@pytest.mark.parametrize(
    "source",
    [
        "{% for a in y %}[{{ x }}]{% endfor %}{% set x = 1 %}",
        "{% set x %}[{{ x }}]{% endset %}{{ x }}",
        "{% if nothing %}{% set x = 1 %}{% endif %}{{ x }}",
        "{% macro a() %}{{ b() }}{{ z }}{% endmacro %}{% macro b() %}b{% endmacro %}{% set z = 1 %}{{ a() }}",
        "{% for a in y %}{{ x }}{% endfor %}{% include 'part.j2' %}{% set x = 1 %}",
        "{% for x in y %}{% include 'part.j2' %}{% endfor %}{% include 'part.j2' without context %}",
        "{% for a in y if loop.index == 'outer' %}{{ loop.index }}{% endfor %}{{ loop.index }}",
        "{{ agent | selectattr('b', 'gt', 1) | first }}",
        "{{ '<' + task | tojson }} {{ context['items'] }} {{ context.items is defined }}",
        "{% block a %}{% set x = 1 %}{% endblock a %}{{ x }}",
        "{% for x in y %}{% block b scoped %}{{ x }}{% endblock %}{% endfor %}",
        r"{{ '\d \\d \é \101 \x41' }}",
        "{% macro add(to) %}{{ to.append(4) }}{% endmacro %}{% set own = y | list %}{{ add(own) }}{{ own }}{{ y }}",
        "{{ [task | safe] }}",
        "{% for a in y %}{% if a > 1 %}+{% elif a %}-{% endif %}" + "long " * 50 + "{{ a }}{% endfor %}",
        "{% for a in y %}{{ loop.index0 }}{{ ', ' if not loop.last }}{{ none if loop.first else 0 }}{% endfor %}",
        "{% for a in range(998, 1002) %}{{ a }}{{ -a }}{{ a >= 1000 }}{% endfor %}",
        "{% set a = {'b': {'c': ' d ', 'items': 1} } %}{{ a.b.c | trim | upper }}{{ a.b.c.strip() }}{{ a.b.e }}",
        "{% set a = {'b': {'items': 0} } %}{{ 'method' if a.b.items else 'key' }}{{ a.b['items'] }}{{ a.b.keys() }}",
        "{% set a = 'word ' * 60 %}{{ a | trim }}|{{ a | trim | trim }}|{{ a | truncate(300) }}|{{ a | truncate(9) }}",
        "{% macro n(a, b=a, c=x) %}{{ [a, b, c, varargs, kwargs] }}{% endmacro %}{{ n(1, c=2, d=3) }}{{ n(*y) }}",
        "a\r\nb\rc\n\n",
    ],
)
def test_the_corners_of_jinja2(source):
    assert compare(source, "({{ x }})\n", [])
