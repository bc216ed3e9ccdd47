"""Writes random Jinja templates, and compares what Galley and Jinja2 make of them. `benchmarks.fuzz` uses it too."""

import copy
import re
import warnings

import jinja2

from renderer import JINJA_OPTIONS, Catalog, RenderContext, RenderError, Template
from renderer.lexer import highlight_tokens

VALUES = {
    "task": " Fix <the> login & 'more'\n\n  é line two",
    "message": "a,b c",
    "context": {"b": 2, "a": "x", "items": [1], "inner": {"a": None}},
    "agent": [{"a": "Zed", "b": 2}, {"a": "amy", "b": 1}, {"a": "amy"}],
    "headers": ["b", "A", "b"],
    "loop": {"index": "outer"},
    "x": 3,
    "y": [3, 1, 2],
    "z": -2.5,
    "nothing": None,
    "empty": "",
    "yes": True,
}
# In a rule, <name> stands for one of the choices of the rule of that name. The first choices lead to no other rule.
RULES = {
    "own": "x ¦ y ¦ z ¦ task ¦ fresh",
    "name": " ¦ ".join([*VALUES.keys() - {"loop"}, "missing", "fresh", "(loop.index)", "ns.n"]),
    "literal": r"""0 ¦ 1_0 ¦ 0x1f ¦ 1.50 ¦ 1e3 ¦ 'a' ¦ "b\n" ¦ 'é\u2022' "}}" ¦ '%}' ¦ none ¦ True ¦ [] ¦ {} ¦ ()""",
    "text": """task ¦ message ¦ empty ¦ 'a b' ¦ context.a ¦ agent[0].a ¦ <text>|<text_filter> ¦ (<any> ~ <any>)
        ¦ (<text>).<text_method> ¦ (<text>)[<slice>] ¦ <list>|join ¦ <list>|join(<text>) ¦ (<any>)|tojson
        ¦ (<any>)|tojson(indent=2) ¦ (<any>)|string ¦ (<text> + <text>) ¦ (<text> * 2) ¦ (<any>)|pprint
        ¦ '%s: %5.1f'|format(<any>, <number>) ¦ ('%s %r' % (<any>, <any>)) ¦ '{} {a!r:>9}'.format(<any>, a=<any>)
        ¦ '{a}{b}'.format(**context) ¦ '{0[a]}'.format(context) ¦ '-'.join(headers) ¦ <mapping>|urlencode
        ¦ <mapping>|xmlattr ¦ <number>|filesizeformat ¦ m(<any>) ¦ m(b=<any>) ¦ m(*y)""",
    "text_filter": """upper ¦ lower ¦ title ¦ capitalize ¦ trim ¦ trim('a ') ¦ e ¦ safe ¦ forceescape ¦ striptags
        ¦ center(12) ¦ indent ¦ indent(2, true) ¦ indent('> ', blank=true) ¦ truncate(9) ¦ truncate(5, true, '!', 0)
        ¦ wordwrap(7) ¦ replace('a', 'bb') ¦ replace('a', 1, 1) ¦ reverse ¦ urlencode ¦ urlize ¦ d('-', true)""",
    "text_method": """strip() ¦ lstrip(' F') ¦ upper() ¦ title() ¦ replace('a', '<') ¦ zfill(9) ¦ ljust(9, '.')
        ¦ removeprefix('a') ¦ split(',')[0] ¦ rsplit(' ', 1)[-1] ¦ partition('b')[2] ¦ expandtabs()""",
    "number": """x ¦ z ¦ 2 ¦ 0 ¦ y.0 ¦ y[-1] ¦ context['b'] ¦ (<number> <sign> <number>) ¦ x <sign> 2 <sign> z
        ¦ (-<number>) ¦ (x ** 2) ¦ <list>|length ¦ <text>|count ¦ <text>|wordcount ¦ (<any>)|int ¦ (<any>)|float(1)
        ¦ <number>|round(1) ¦ <number>|round(0, 'ceil') ¦ <number>|abs ¦ y|sum ¦ <list>|min ¦ <list>|max
        ¦ (<text>).find('a') ¦ y.index(1) ¦ agent[:2]|sum(attribute='b')""",
    "sign": "+ ¦ - ¦ * ¦ / ¦ // ¦ %",
    "slice": ": ¦ 1: ¦ :2 ¦ ::-1 ¦ -2: ¦ 1:x:2",
    "list": """y ¦ agent ¦ headers ¦ [] ¦ [<any>, <any>,] ¦ (<any>, <any>) ¦ <items>|list ¦ (<list>)[<slice>]
        ¦ <list>|sort ¦ <list>|sort(true) ¦ agent|sort(attribute='a') ¦ (<list> + <list>) ¦ (<text>).split()
        ¦ (<text>).splitlines() ¦ <mapping>|dictsort ¦ agent|groupby('a') ¦ range(x) ¦ range(5, 0, -2)""",
    "items": """y ¦ context ¦ message ¦ missing ¦ <list> ¦ <list> ¦ <list>|reverse ¦ <list>|unique ¦ <list>|select
        ¦ <list>|reject('<simple_test>') ¦ <list>|select('gt', 1) ¦ <list>|map('string')|map('upper')
        ¦ <list>|map(attribute='b') ¦ <list>|map(attribute='b', default=0) ¦ <list>|selectattr('b')
        ¦ <list>|rejectattr('a', 'eq', 'amy') ¦ <list>|selectattr('b', 'gt', 1) ¦ <list>|batch(2, '-')
        ¦ <list>|slice(2) ¦ <mapping>|items ¦ (<mapping>).items() ¦ (<mapping>).values() ¦ (<mapping>).keys()""",
    "mapping": "context ¦ context.inner ¦ agent[1] ¦ {'k': <any>, 'a': {'b': 1}} ¦ dict(a=<any>) ¦ dict(context, b=0)",
    "simple_test": """defined ¦ undefined ¦ none ¦ string ¦ number ¦ integer ¦ float ¦ mapping ¦ sequence ¦ iterable
        ¦ boolean ¦ true ¦ false ¦ callable ¦ lower ¦ escaped ¦ odd""",
    "truth": """yes ¦ nothing ¦ missing ¦ <name> ¦ (<any>) is <simple_test> ¦ <name> is not <simple_test> ¦ not <truth>
        ¦ <truth> and <truth> ¦ <truth> or <truth> ¦ (<any>) == (<any>) ¦ <name> != <literal> ¦ (<any>) in <items>
        ¦ <text> not in <text> ¦ <number> < <number> <= x ¦ <number> is divisibleby 3 ¦ (<any>) is in(<list>)
        ¦ (<any>) is sameas false ¦ (<text>).startswith(('a', ' ')) ¦ <items>""",
    "any": """x ¦ task ¦ nothing ¦ <name> ¦ <name> ¦ <own> ¦ <own> ¦ <literal> ¦ <text> ¦ <text> ¦ <number> ¦ <list>
        ¦ <mapping> ¦ (<truth>) ¦ (<any> if <truth> else <any>) ¦ (<any> if <truth>) ¦ (<any> or <any>)
        ¦ <name>|default(<any>) ¦ <name>.a ¦ <name>['items'] ¦ <name>[<any>] ¦ <items>|first ¦ <list>|last
        ¦ (<mapping>).get('a') ¦ (<mapping>).get('q', <any>) ¦ <mapping>|attr('a')""",
    "of_loop": """index ¦ index0 ¦ revindex ¦ revindex0 ¦ first ¦ last ¦ length ¦ depth ¦ previtem ¦ nextitem
        ¦ cycle(1, 2) ¦ changed(<own>)""",
    "body": """. ¦ {{ x }} ¦ {{task}} ¦ <space>word<space> ¦ <body><body> ¦ <body><space><body> ¦ <body><body><body>
        ¦ {{ <own> }} ¦ {{ <any> }} ¦ {{ <any> }} ¦ {{ <any>, <any> }} ¦ {# {{ x }}<space> #} ¦ { } % # }}
        ¦ {% raw %}<space>{{ x }}{% if<space>{% endraw %} ¦ {% if <truth> %}<body>{% endif %}
        ¦ {% if <truth> %}<body>{% elif <truth> %}<body>{% else %}<body>{% endif %}
        ¦ {% for <own> in <items> %}<body>{{ loop.<of_loop> }}{% endfor %}
        ¦ {% for <own> in <items> if <truth> %}{{ loop.<of_loop> }}<body>{% else %}<body>{% endfor %}
        ¦ {% for x, y in (<mapping>).items() %}<body>{% endfor %}
        ¦ {% for g in agent|groupby('a') %}{{ g.grouper }}{{ g.list }}{% endfor %}
        ¦ {% for x in [[1, [2]], 3] recursive %}{{ loop(x) if x is iterable else loop.depth }}<body>{% endfor %}
        ¦ {% set <own> = <any> %}<body> ¦ <body>{% set <own> = <any> %} ¦ {% set x, (y, z) = <any>, 'ab' %}
        ¦ {% set <own> %}<body>{% endset %} ¦ {% set <own> | <text_filter> %}<body>{% endset %}
        ¦ {% set ns.n = <any> %}{{ ns.n }} ¦ {% with <own> = <any>, fresh = x %}<body>{% endwith %}
        ¦ {% filter <text_filter>|trim %}<body>{% endfilter %}
        ¦ {% macro n(<own>, b=x) %}<body>{{ b }}{% endmacro %}<body>{{ n(<any>) }}
        ¦ {% macro c() %}{{ caller(<any>) }}{% endmacro %}{% call(<own>) c() %}<body>{% endcall %}
        ¦ {% set l = [1] %}{% for x in y %}{% set _ = l.append(<any>) %}{% endfor %}{{ l }}
        ¦ {% set d = {} %}{{ d.update({'k': <any>}) }}{{ d }}{{ d.pop('k') }}
        ¦ {% set j = joiner() %}{% set c = cycler(1, 2) %}{{ j() }}{{ c.next() }}{{ j() }}{{ c.current }}
        ¦ {{task}}{{ message }}.{{ context.a }}{{ <own> }}{{ task }}{{ empty }}{{ message }}{{ context.a }}
        ¦ <use_of_a_block>""",
    "use_of_a_block": """{% include "part.j2" %}
        ¦ {% include "absent.j2" ignore missing %} ¦ {% import "part.j2" as p %}{{ p.m(1) }}{{ p.x }}{{ p.task }}
        ¦ {% from "part.j2" import m as o, y with context %}{{ o() }}""",
}
_CHOICES = {name: [each.strip() for each in choices.split("¦")] for name, choices in RULES.items()}
_CHOICES["name"].sort()
_CHOICES["space"] = ["", " ", "\n", "\n  ", " \n\n\t", "\r\n", "\r", "\xa0\n"]
_PREAMBLE = "{% set ns = namespace(n=0) %}{% macro m(a, b=2) %}{{ a }}{{ b }}{{ varargs }}{{ x }}{% endmacro %}"


def written(rule, random, depth):
    choice = random.choice(_CHOICES[rule] if depth > 0 else _CHOICES[rule][:3])
    return re.sub(r"<([a-z_]+)>", lambda inner: written(inner[1], random, depth - 1), choice)


def _with_whitespace_control(source, random):
    def varied(delimiter):
        sign = random.choice(["", "", "", "-", "" if delimiter[0] in ("{{ ", " }}") else "+"])
        space = random.choice(_CHOICES["space"][:4] * 2 + _CHOICES["space"])
        return f"{space}{delimiter[1]}{sign} " if delimiter[1] else f" {sign}{delimiter[2]}{space}"

    return re.sub(r"(\{[{%#]) | ([}%#]\})", varied, source)


def random_case(random):
    """Return a source, that of the block which it may use, and the options."""
    source, part = (_PREAMBLE + written("body", random, depth) + written("body", random, depth) for depth in (4, 2))
    # Jinja2 hands `loop` on to an include only where the loop itself reads it.
    part = re.sub(r"\{% (include|import|from) .*?%\}|\{\{ [po][.(].*?\}\}", "", part).replace("(loop.index)", "x")
    if random.random() < 0.4:
        source, part = _with_whitespace_control(source, random), _with_whitespace_control(part, random)
    return source, part, [option for option in JINJA_OPTIONS if random.random() < 0.4]


def as_imported(source, kind="prompt", options=()):
    """Return the template with an untyped input for each free name."""
    names = Template(source, kind, "jinja", options=options).free_names
    return Template(source, kind, "jinja", {"properties": {name: {} for name in names}}, options)


def from_jinja2(source, part, options):
    environment = jinja2.Environment(loader=jinja2.DictLoader({"part.j2": part}), **dict.fromkeys(options, True))
    with warnings.catch_warnings(action="ignore"):
        try:
            return environment.from_string(source).render(copy.deepcopy(VALUES))
        except Exception:
            return None


def compare(source, part, options):
    """Check that Galley gives Jinja2's text, with no error. Return whether Jinja2 had a text to compare with."""
    expected = from_jinja2(source, part, options)
    template = as_imported(source, options=options)
    blocks = {"part": as_imported(part, "text_block", options)}
    context, catalog = RenderContext({}, blocks, inputs=VALUES), Catalog(blocks)
    analysis, case = template.analyse(catalog), (source, part, options)
    assert "".join(text for *_, text in highlight_tokens(template, analysis)) == source, case
    try:
        text, trace = template.render(context), template.trace(context)
    except RenderError as error:
        refusal = str(error)
    else:
        assert "".join(piece.text for piece in trace.pieces) == text, case
        assert all(problem.code == "empty-value" for problem in trace.problems), case
        if expected is not None:
            errors = [each.message for each in analysis.problems if each.severity == "error"]
            assert (text, errors) == (expected, []), (case, text, expected, errors)
        return expected is not None
    # Jinja2 prints a method or a generator as Python does, with its address in memory.
    assert expected is None or "cannot be printed" in refusal, (case, refusal)
    return False
