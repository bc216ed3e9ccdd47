"""A value that is reached through a loop's item, a set name or an argument may be empty, but not missing."""

import pytest

from galley.serving.holes import holes_in
from renderer import SYNTAXES, RenderContext, Template

INPUTS = {"docs": [{"title": "T", "note": "", "parts": [{"n": 1}]}], "user": {"name": "Ada", "nick": ""}, "blank": ""}
SCHEMA = {"properties": {name: {} for name in (*INPUTS, "name")}}
MACRO = "{% macro f(a) %}{{ a }}{% endmacro %}"


def trace(source, syntax="jinja", inputs=INPUTS, blocks=None):
    context = RenderContext({"available": {"agents": [{"name": "Bo"}]}}, blocks, inputs=inputs)
    return Template(source, "system", syntax, SCHEMA).trace(context)


def reported(*arguments):
    traced = trace(*arguments)
    holes = [piece.name for piece in holes_in(traced.pieces)]
    assert [problem.name for problem in traced.problems] == holes
    return holes


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize(
    ("body", "holes"),
    [
        ("- {{ d.titel }}", ["d.titel"]),
        ("{{ d.titel | upper }}", ["d.titel"]),
        ("{{ d.note or d.titel }}", ["d.titel"]),
        ("{{ d.parts[1] }}", ["d.parts.1"]),
        ("{% if d.title %}{{ d.titel }}{% endif %}", ["d.titel"]),
        ("{% for part in d.parts %}{{ part.n }}{{ part.m }}{% endfor %}", ["part.m"]),
        ("{{ d.note }}{{ d.note | upper }}", []),
        ("{{ d.titel | default('') }}{{ d.titel or '' }}{{ d.titel or d.note }}", []),
        ("{% if d.titel %}{{ d.titel }}{% endif %}", []),
    ],
)
def test_in_a_loop_over_an_input(syntax, body, holes):
    assert reported(f"{{% for d in docs %}}{body}{{% endfor %}}", syntax) == holes


@pytest.mark.parametrize(
    ("source", "holes"),
    [
        ("{% set u = user %}{{ u.nmae }}{{ u.nick }}", ["u.nmae"]),
        ("{% set u = name %}{{ u }}", ["u"]),
        ("{% set u = user | default({}) %}{{ u.nmae }}", ["u.nmae"]),
        ("{% with u = user %}{{ u.nmae }}{% endwith %}", ["u.nmae"]),
        ("{% if blank %}{% set u = 1 %}{% endif %}{{ u }}", ["u"]),
        ("{% for key, value in user.items() %}{{ value }}{% endfor %}", []),
        ("{% for d in docs | reverse %}{{ d.titel }}{{ loop.previtem }}{% endfor %}", ["d.titel"]),
        (MACRO + "{{ f(name) }}", ["a"]),
        (MACRO + "{{ f() }}", ["a"]),
        (MACRO + "{{ f(blank) }}{{ f(name | default('')) }}{{ f(name or '') }}{{ f(name) if name }}", []),
        ("{% set u = name if name %}{{ u }}", []),
    ],
)
def test_in_jinja(source, holes):
    assert reported(source) == holes


def test_it_says_what_is_missing():
    problems = trace("{% set u = user %}{{ u.nmae }}" + MACRO + "{{ f(name) }}").problems
    assert [each.message for each in problems] == [
        "u.nmae is empty: u has no nmae.",
        "a is empty: it was given no value.",
    ]


def test_in_an_imported_macro():
    traced = trace("{% from 'parts' import f %}{{ f(name) }}", blocks={"parts": Template(MACRO, "text_block", "jinja")})
    assert [(piece.block, piece.name) for piece in holes_in(traced.pieces)] == [("parts", "a")]
    assert [problem.name for problem in traced.block_problems["parts"]] == ["a"]


def test_in_galleys_syntax_null_is_there_and_a_built_in_list_may_lack_fields():
    assert reported("{% for d in docs %}{{ d.title }}{% endfor %}", "galley", {"docs": [{"title": None}]}) == []
    assert reported("{% for each in available.agents %}{{ each.model }}{% endfor %}", "galley") == []
