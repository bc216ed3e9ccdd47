import contextlib
import json
import re
from unittest.mock import Mock
from uuid import uuid4

import jsonschema_rs
import pytest

from galley.text import patterns
from galley.text.schemas import check_schema, check_value

DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def fault(value, schema, **options):
    check_schema(schema)
    try:
        check_value(value, schema, **options)
    except ValueError as error:
        return str(error)
    return ""


@pytest.mark.parametrize(
    ("pattern", "fits", "misfits"),
    [
        ("^[a-z]+$", "a", "a\n"),
        (r"^\p{L}+$", "é", "1"),
        (r"^(?!0)\d\w$", "1a", "٣a"),
        (r"^[\w-.]+$", "a-.", "é"),
        (r"^[^\W\d]$", "a", "1"),
        (r"^\s$", "\ufeff", "\x85"),
        (r"a\b", "aé", "ab"),
        ("^.$", "😀", "\r"),
        (r"^[^]\u{1F600}\uD83D\uDE00\cJ$", "\n😀😀\n", "a"),
        (r"^(?<a>.)\k<a>$", "xx", "xy"),
        (r"^[[a&&b$.]{2}{e}#$", "&[{e}#", "ab"),
        (r"^[+--]\$\.$", ",$.", "a$."),
        # As the first release read them.
        (r"(?i)\A(?P<a>x{,2})-(?P=a)\Z", "X-x", "x-"),
        (r"(?s)^a.b$", "a\nb", "ab"),
    ],
)
def test_a_pattern_is_ecma_262(pattern, fits, misfits):
    assert fault(fits, {"pattern": pattern}) == ""
    assert fault(misfits, {"pattern": pattern}).endswith(f"does not match {pattern}.")


@pytest.mark.parametrize(
    ("value", "schema"),
    [
        ("a" * 60 + "!", {"pattern": "^(a|aa)+$"}),
        ("a" * 60 + "!", {"not": {"pattern": "^(a|aa)+$"}}),
        ("a" * 1_000_000, {"pattern": r"(?=.*\d)(?=.*x)."}),
        (["a" * 22] * 100_000, {"items": {"pattern": r"^(?:(a|aa)+\d|a+)$"}}),
    ],
    ids=["nested", "under not", "look-ahead", "many"],
)
def test_a_slow_pattern_is_given_up(value, schema):
    assert "takes too long" in fault(value, schema)
    assert fault("a", {"pattern": "a"}) == ""


def test_long_values_are_checked():
    assert fault("word " * 100_000, {"pattern": r"^(?!\s)[\w ]+$"}) == ""
    assert fault("a" * 5000 + "!", {"maxLength": 20, "pattern": r"^([a-zA-Z0-9]+\s?)*$"})
    assert fault({"a" * 5000 + "!": 1}, {"patternProperties": {r"^([a-z]+\s?)*$": False}}) == ""
    assert fault([{"id": 10**30 + number} for number in range(20_000)], {"uniqueItems": True}) == ""


def test_items_are_the_same_as_json_has_it():
    assert "same item twice" in fault([{"a": 1, "b": [2]}, {"b": [2.0], "a": 1}], {"uniqueItems": True})
    assert fault([1, True, "1", 0, False, None], {"uniqueItems": True}) == fault([1, 1], {"uniqueItems": False}) == ""


@pytest.mark.parametrize(
    ("schema", "fits", "misfits"),
    [
        ({"$schema": DRAFT_7, "items": [{"type": "string"}]}, ["a", 1], [1]),
        ({"$schema": DRAFT_7, "dependencies": {"a": ["b"], "c": {"required": ["d"]}}}, {"b": 1}, {"a": 1}),
        ({"$schema": DRAFT_7, "$ref": "#/$defs/a", "$defs": {"a": {"type": "string"}}}, "a", 1),
        ({"$schema": "http://json-schema.org/draft-04/schema#", "exclusiveMinimum": 1}, 2, 1),
        ({"$schema": "urn:sample:unknown", "prefixItems": [{"type": "string"}]}, ["a"], [1]),
        ({"$schema": DRAFT_7, "items": [{"pattern": r"^(?!-)[\p{L}-]+$"}]}, ["a-"], ["!"]),
        ({"format": "email"}, "a@example.com", "a"),
        ({"format": "postcode", "type": "string"}, "a", 1),
        ({"type": "array", "items": {"$ref": "#"}}, [[[]]], [[1]]),
        ({"$id": "urn:sample:a", "$ref": "#b", "$defs": {"b": {"$anchor": "b", "type": "null"}}}, None, 1),
    ],
)
def test_drafts_formats_and_references(schema, fits, misfits):
    assert fault(fits, schema) == ""
    assert "does not fit the schema" in fault(misfits, schema)


def chain(length, width):
    links = {str(at): {"allOf": [{"$ref": f"#/$defs/{at + 1}"}] * width} for at in range(length)}
    return {"$ref": "#/$defs/0", "$defs": links | {str(length): {}}}


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"properties": {"a": {"type": "text"}}}, 'At $.properties.a.type: "text" is not one of ["array", '),
        ({"pattern": "("}, "not a regular expression"),
        ({"pattern": "((a{1000}){1000}){1000}"}, "over 20,000 parts"),
        ({"allOf": [{"pattern": "a{15000}"}, {"pattern": "b{15000}"}]}, "over 20,000 parts"),
        ({"$ref": "#"}, "leads back to itself"),
        ({"$defs": {"unused": {"$ref": "#/nowhere"}}}, "must point at a part"),
        (chain(1000, 1), "through more than 64"),
        (chain(30, 2), "more than 10,000"),
    ],
)
def test_a_bad_schema_is_refused_with_its_cause(schema, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        check_schema(schema)
    with pytest.raises(ValueError, match="until its schema is corrected"):
        check_value(1, schema)


def test_nothing_is_fetched(upstream, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({}))
    for address in (upstream.url, (tmp_path / "a.json").as_uri()):
        with pytest.raises(ValueError, match="must point at a part"):
            check_schema({"$ref": address})
    assert fault(1, {"$schema": upstream.url, "$id": upstream.url}) == ""
    for schema in ({"items": {"$id": "urn:sample:a", "$schema": upstream.url}}, {"sample": {"$ref": upstream.url}}):
        with contextlib.suppress(ValueError):
            check_value([1], schema)
    assert upstream.requests == []


@pytest.mark.parametrize(
    ("value", "schema", "said"),
    [
        ("hush", {"pattern": "^x"}, ": it breaks the rule pattern."),
        ({"a": ["hush"]}, {"properties": {"a": {"items": {"enum": [1]}}}}, " at $.a[0]: it breaks the rule enum."),
        ({"hush": 1}, {"additionalProperties": {"type": "string"}}, ": it breaks the rule type."),
        ({"123": 1}, {"additionalProperties": {"type": "string"}}, ": it breaks the rule type."),
    ],
)
def test_a_discreet_message_holds_nothing_of_the_value(value, schema, said):
    assert fault(value, schema, discreet=True) == f"This does not fit the schema{said}"


def test_a_format_holds_for_callers_but_not_for_a_default(api):
    api.ok("PUT", "team-variables/due", {"schema": {"type": "string", "format": "date"}, "default": "unknown"})
    api.publish("due", "{{ due }}")
    assert api.render(template="due")["text"] == "unknown"
    refused = api("POST", "render", {"template": "due", "values": {"due": "soon"}})
    assert refused.json()["detail"] == 'values.due does not fit the schema: "soon" does not have the format date.'


@pytest.mark.parametrize(
    "large",
    [
        {"pattern": "a{19000}"},
        {"patternProperties": {r"\p{L}{50}": {}}},
        {"properties": {f"name{number}": {"type": "string"} for number in range(2000)}},
    ],
    ids=["pattern", "patternProperties", "properties"],
)
def test_a_few_large_schemas_push_out_an_old_one_and_many_small_ones_do_not(monkeypatch, large):
    compiled = Mock(wraps=jsonschema_rs.validator_for)
    monkeypatch.setattr(jsonschema_rs, "validator_for", compiled)

    def is_kept_after(schema, count):
        check_schema(old := {"title": str(uuid4())})
        for number in range(count):
            check_schema(schema | {"title": str(number)})
        compiled.reset_mock()
        check_schema(old)
        return not compiled.called

    assert is_kept_after({"type": "string"}, 600)
    assert not is_kept_after(large, 15)


def test_a_few_large_patterns_push_out_an_old_one():
    old = patterns.compiled("sample")
    assert patterns.compiled("sample") is old
    for number in range(5):
        patterns.compiled(f"{number}a{{19000}}")
    assert patterns.compiled("sample") is not old
