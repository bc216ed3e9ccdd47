"""The names that a team adds to the language: its own variables, request headers and context variables."""

import re
from functools import partial
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from galley.records.endpoints import check_credential_place, check_url
from galley.records.fields import Chars, Choice, Flag, HeaderLines, Line, Number, Text, VariableNames
from galley.records.json_fields import Json, JsonObject, PlainSample, Sample
from galley.records.levels import Level
from galley.records.record_type import Carrier, Faults, Fields, Records, RecordType, faults_of
from galley.text import json_text, schemas
from galley.text.headers import check_holds_no_key, looks_like_a_credential
from renderer import variable_name_error

DEFAULT_TIMEOUT, LONGEST_TIMEOUT = 10, 60
METHODS = {method: method for method in ("GET", "POST", "PUT", "PATCH")}
TRIGGERS = {"initialization": "Once per conversation", "invocation": "On every render"}

_DESCRIPTION = Text(help="Shown to writers in completion and on hover.")
_SAMPLE = Sample(help="What previews show: plain text, or JSON if the schema asks for another type.")
_SCHEMA = JsonObject(
    help="A JSON Schema. With its properties, mistyped fields are caught.",
    check=schemas.check_schema,
    is_essential=True,
)


def _check_variable_name(name: str) -> None:
    if error := variable_name_error(name):
        raise ValueError(error)


def _check_header_name(name: str) -> None:
    if not re.fullmatch(r"[a-z_]([a-z0-9_-]*[a-z0-9_])?", name):
        raise ValueError("Use only a to z, digits, - and _, as in x-tenant-id.")


def _check_identifier(name: str) -> None:
    if not name.isidentifier():
        raise ValueError("Use only letters, digits and _, and start with a letter.")


def _check_transform(expression: str) -> None:
    try:
        jmespath.compile(expression)
    except (JMESPathError, RecursionError):
        raise ValueError("This is not a JMESPath expression, such as data.user.") from None


def _check_body(body: Any) -> None:
    for name, source in re.findall(r'"([\w-]+)"\s*:\s*"([^"]*)', json_text.dump(body)):
        check_holds_no_key(name, source)


def _lower_header_names(names: list[str]) -> list[str]:
    return [name.lower() if name.startswith("headers.") else name for name in names]


def _given_values(declared: Fields) -> dict[str, Any]:
    return {name: declared[name] for name in ("sample", "default") if declared.get(name) is not None}


def _values_as_text(declared: Fields) -> Fields:
    """Turn a sample or default into text where the schema describes text, as a form would have given it."""
    if not _SAMPLE.is_text(declared["schema"]):
        return {}
    return {name: PlainSample().dump(value) or None for name, value in _given_values(declared).items()}


def _check_values(declared: Fields) -> Faults:
    # A sample or a default may be a stand-in, such as "unknown" for a date.
    check = partial(schemas.check_value, checks_formats=False)
    for name, value in _given_values(declared).items():
        yield from faults_of(name, check, value, declared["schema"] or {})


def _check_header(header: Fields) -> Faults:
    if header["secret"] and header["sample"] is not None:
        yield "sample", "A secret header has no sample: Galley never stores its value."
    yield from _check_values(header)


def _check_context_variable(variable: Fields) -> Faults:
    if variable["body"] is not None and variable["method"] == "GET":
        yield "body", "A GET request has no body. Use POST."
    yield from _check_values(variable)


def _overlap(name: str, other: str) -> bool:
    return f"{name}.".startswith(f"{other}.") or other.startswith(f"{name}.")


def _check_variable_among(variable: Fields, records: Records) -> Faults:
    name = variable["name"]
    for other in (row["name"] for row in records.rows("team-variables")):
        if other != name and _overlap(name, other):
            yield "name", f"{other} is declared, and one variable cannot be a part of another."
    if records.rows("context-variables", "name", (root := name.partition(".")[0],)):
        yield "name", f"{root} is a context variable, and this would hide it."


def _check_context_variable_among(variable: Fields, records: Records) -> Faults:
    for other in (row["name"] for row in records.rows("team-variables")):
        if _overlap(variable["name"], other):
            yield "name", f"{other} is a team variable, which would hide this."


VARIABLE = RecordType(
    noun="team variable",
    about="A team variable is a name of your own, such as customer_name, whose value each run brings.",
    fields={
        "name": Line(required=True, max_length=100, check=_check_variable_name, is_essential=True),
        "description": _DESCRIPTION,
        "sample": _SAMPLE,
        "schema": _SCHEMA,
        "default": Sample(is_essential=True, help="What a real run gets when it brings no value."),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    bundled_fields=("name", "description", "schema", "default"),
    tidy=_values_as_text,
    check=_check_values,
    check_among=_check_variable_among,
    searched=("name", "description"),
    columns=("description", "sample"),
    form_order=("name", "description", "sample", "default"),
    group="context",
)

HEADER = RecordType(
    noun="header",
    about="A declared request header can be used as {{ headers.name }}.",
    fields={
        "name": Line(required=True, max_length=100, tidy=str.lower, check=_check_header_name, is_essential=True),
        "description": _DESCRIPTION,
        "sample": _SAMPLE,
        "schema": _SCHEMA,
        "required": Flag(help="A render that uses it fails without it."),
        "secret": Flag(help="It works in fields only: it never enters a prompt, and is never stored."),
    },
    read_by=Level.VIEWER,
    changed_by=Level.ADMIN,
    carried_by=Carrier.ALL,
    bundled_fields=("name", "description", "schema", "required", "secret"),
    defaults=lambda header: {"secret": looks_like_a_credential(str(header.get("name")))},
    tidy=_values_as_text,
    check=_check_header,
    searched=("name", "description"),
    columns=("description", "required", "secret", "sample"),
    form_order=("name", "description", "secret", "required"),
    group="context",
)

CONTEXT_VARIABLE = RecordType(
    noun="context variable",
    about="A context variable is JSON that Galley fetches for a request, used as {{ contextVariable.name }}.",
    fields={
        "name": Line(required=True, max_length=100, check=_check_identifier),
        "description": _DESCRIPTION,
        "schema": _SCHEMA,
        "sample": Sample(is_always_json=True, help="What previews show, as JSON."),
        "default": Sample(
            is_always_json=True, is_essential=True, help="JSON for a render whose fetch fails or is skipped."
        ),
        "url": Chars(
            label="URL",
            max_length=2000,
            help="Leave it blank if callers bring the value.",
            check=check_url,
            template_kind="fetcher_url",
        ),
        "method": Choice(options=METHODS, max_length=6, default="GET"),
        "request_headers": HeaderLines(template_kind="fetcher_header"),
        "body": Json(help="JSON. Each string in it is a template.", check=_check_body, template_kind="fetcher_body"),
        "transform": Chars(
            max_length=2000, help="JMESPath, run on the reply before the schema.", check=_check_transform
        ),
        "timeout": Number(
            label="timeout in seconds", required=True, default=DEFAULT_TIMEOUT, least=0.01, most=LONGEST_TIMEOUT
        ),
        "only_with": VariableNames(
            label="skip it without",
            help="Variables such as headers.x-user-id, with commas between.",
            tidy=_lower_header_names,
            template_kind="fetcher_body",
        ),
        "trigger": Choice(options=TRIGGERS, default="initialization"),
        "credential_header": Line(
            required=True,
            default="Authorization",
            help="Or a query parameter, as ?api_key.",
            check=check_credential_place,
        ),
    },
    read_by=Level.VIEWER,
    changed_by=Level.ADMIN,
    carried_by=Carrier.ALL,
    bundled_fields=("name", "description", "schema", "default", "only_with"),
    check=_check_context_variable,
    check_among=_check_context_variable_among,
    searched=("name", "description"),
    columns=("description", "url"),
    form_order=(
        *("name", "description", "url", "method", "request_headers", "body", "credential_header"),
        *("transform", "schema", "sample", "default", "only_with", "trigger"),
    ),
    group="context",
)
