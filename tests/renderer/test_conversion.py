"""Other tools' templates, converted. The expected texts are those of Handlebars 4 and mustache.js, unescaped."""

import pytest

from renderer import RenderContext, Template
from renderer.conversion import Helper, Unconvertible, from_format_string, from_handlebars

VALUES = {
    "name": "Ada",
    "title": "Dr",
    "on": True,
    "off": False,
    "nothing": None,
    "price": 1234.5,
    "width": 8,
    "tags": ["a", "b"],
    "empty": [],
    "order": {"id": 7, "items": ["pen"], "ship-to": "Oslo"},
    "people": [{"name": "Bo", "pets": ["cat", "dog"]}, {"name": "Cy", "title": "Sir", "pets": []}],
    "sizes": {"s": 1, "m": 2},
}
HANDLEBARS = [
    ("Hi {{name}}, {{{ name }}} {{&name}}{{missing.x}}\n", "Hi Ada, Ada Ada\n"),
    ("{{order.items.[0]}} {{order/id}} {{order.ship-to}} {{tags.length}}", "pen 7 Oslo 2"),
    ("{{#if off}}a{{else if empty}}b{{else unless off}}c{{else}}d{{/if}}", "c"),
    ("{{#each tags}}{{@index}}:{{this}}{{#unless @last}}, {{/unless}}{{/each}}", "0:a, 1:b"),
    ("{{#each sizes}}{{@key}}={{.}};{{/each}}{{#each sizes}}{{this}}{{/each}}", "s=1;m=2;12"),
    ("{{#each tags as |tag i|}}{{i}}{{tag}}{{/each}}", "0a1b"),
    ("{{#each nothing}}x{{else}}none{{/each}}{{#each empty}}x{{else if on}}!{{/each}}", "none!"),
    (
        "{{#each people}}{{#each pets}}{{../name}}'s {{.}} ({{@root.name}}) {{/each}}{{/each}}",
        "Bo's cat (Ada) Bo's dog (Ada) ",
    ),
    ("{{#with order}}{{id}} {{../name}}{{/with}}{{#with nothing}}x{{^}}.{{/with}}", "7 Ada."),
    ("{{#each people}}[{{title}}]{{/each}} {{lookup tags 1}}", "[][Sir] b"),
    ("A\n  {{#each tags}}\n  - {{.}}\n  {{/each}}\n{{! note }}\nB\n", "A\n  - a\n  - b\nB\n"),
    ("{{#if on}}\nyes\n\n{{else}}\nno\n{{/if}}\n", "yes\n\n"),
    ("a \n {{~name~}} \n b {{~#if on~}} c {{~/if}} {{!-- }} #} --}}d", "aAdabc d"),
    ('\\{{name}} \\\\{{name}} {% x %} {# y #} {"a": {{price}} }', '{{name}} \\Ada {% x %} {# y #} {"a": 1234.5 }'),
]
MUSTACHE = [
    ("{{#people}}{{title}} {{name}}, {{price}};{{/people}}", "Dr Bo, 1234.5;Sir Cy, 1234.5;"),
    ("{{#on}}{{name}}{{/on}}{{#off}}x{{/off}}{{#name}} {{title}} {{.}}{{/name}}", "Ada Dr Ada"),
    ("{{#order}}{{id}}{{#items}}{{.}}{{/items}}{{/order}}{{#missing}}x{{/missing}}", "7pen"),
    ("{{^empty}}\nNone.\n{{/empty}}\n{{^tags}}x{{/tags}}{{#name}}Hi {{name}}{{/name}}", "None.\nHi Ada"),
    ("{{=<% %>=}}\n{{name}} {<% name %>}", "{{name}} {Ada}"),
]


def as_template(converted):
    return Template(converted.text, "prompt", "jinja", {"properties": {name: {} for name in converted.names}})


def rendered(converted, values=VALUES, **blocks):
    assert converted.unconverted == []
    return as_template(converted).render(RenderContext({}, blocks, inputs=values))


@pytest.mark.parametrize(("source", "expected"), HANDLEBARS + MUSTACHE)
def test_handlebars_and_mustache_give_the_same_text(source, expected):
    converted = from_handlebars(source)
    assert rendered(converted) == expected
    assert as_template(converted).check() == []


def test_a_schema_makes_the_jinja_plain_and_values_print_as_in_handlebars():
    types = {"tags": "array", "on": "boolean", "nothing": ["string", "null"]}
    inputs = {"properties": {name: {"type": type} for name, type in types.items()}}
    converted = from_handlebars("{{#on}}\n{{#each tags}}\n- {{this}}\n{{/each}}\n{{/on}}", inputs=inputs)
    assert converted.text == "{% if on -%}\n{% for item in tags -%}\n- {{ item }}\n{% endfor -%}\n{% endif %}"
    assert rendered(from_handlebars("{{on}} {{tags}} [{{nothing}}]", inputs=inputs)) == "true a,b []"


def test_partials_become_includes_that_see_their_context():
    partials = {"card": "{{name}}\n{{> sign}}", "sign": "by {{by}}\n"}
    blocks = {name: Template(from_handlebars(text).text, "text_block", "jinja") for name, text in partials.items()}
    source = '{{> sign by=name}}\n{{#each people}}\n  {{> card by="me"}}\n{{/each}}'
    converted = from_handlebars(source, partials=partials)
    assert rendered(converted, **blocks) == "by Ada\n  Bo\n  by me\n  Cy\n  by me\n"


def test_an_importer_brings_its_own_helpers():
    def refuse(call):
        raise Unconvertible("Send it as a message.")

    helpers = {
        "json": Helper("value", lambda call: f"{call.arguments[0]} | tojson"),
        "same": Helper("condition", lambda call: " == ".join(call.arguments)),
        "rule": Helper("statement", lambda call: "-" * (call.depth + 1)),
        "media": Helper("statement", refuse),
    }
    source = "{{rule}}{{#same (lookup tags 0) 'a'}}{{rule}}{{json tags}}{{else}}no{{/same}}"
    assert rendered(from_handlebars(source, helpers)) == '---["a", "b"]'
    [left] = from_handlebars("\n{{media url=photo}}", helpers).unconverted
    assert str(left) == "Line 2: {{media url=photo}} was not converted. Send it as a message."


@pytest.mark.parametrize(
    "source",
    [
        "Hi {name}.\n",
        '{{"id": {order[id]}, "to": "{order[ship-to]}"}} {{{name}}} {{{{x}}}} {{% {{#',
        "{tags[0]} {order[items]} {people[1][name]} {on} {nothing} {tags!s}\n\n",
        "{name!r} {price:,.2f} {name!r:>10} {price:{width}.1f} {name:*^9} {width:03d}",
    ],
)
def test_format_strings_give_what_python_gives(source):
    assert rendered(from_format_string(source)) == source.format(**VALUES)


def test_a_format_string_reads_attributes_as_keys():
    assert rendered(from_format_string("{order.id} {order.items[0]}")) == "7 pen"


@pytest.mark.parametrize(
    ("convert", "tag"),
    [
        *((from_handlebars, tag) for tag in ("{{shout name}}", "{{#if a}}", "{{/if}}", "{{else}}", "{{first-name}}")),
        *((from_handlebars, tag) for tag in ("{{this}}", "{{@index}}", "{{../a}}", "{{> (which)}}", "{{", "{{}}")),
        (from_handlebars, "{{#repeat 3}}x{{/repeat}}"),
        (from_handlebars, "{{#each a}}{{> unknown}}{{/each}}"),
        *((from_format_string, tag) for tag in ("{}", "{0}", '{"a": 1}', "}", "{", "{day:%Y}", "{a b}")),
    ],
)
def test_what_is_left_is_named_with_its_line_and_is_an_error(convert, tag):
    converted = convert(f"One\n{tag}\nthree")
    assert [each.line for each in converted.unconverted] == [2]
    assert [(each.code, each.line) for each in as_template(converted).check()] == [("syntax", 2)]
    assert converted.text.endswith("three")
