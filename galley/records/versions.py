"""What one version of a template holds: its text, and the settings that go with it."""

from collections.abc import Mapping
from typing import Any, TypedDict

from galley.records.base_field import Field
from galley.records.fields import Choice, Text
from galley.records.json_fields import JsonObject
from galley.records.record_type import Faults, Fields
from galley.text import schemas
from renderer import GALLEY, JINJA, JINJA_OPTIONS, SYNTAXES, Inputs


class Settings(TypedDict, total=False):
    """Each is a text, as the database and the editor page hold it."""

    syntax: str
    options: str
    inputs: str
    config: str


class Options(Field):
    """The Jinja options that are turned on. They are stored with spaces between."""

    json_type, blank = "array", list[str]()

    def _cleaned(self, value: list[str]) -> list[str]:
        if unknown := [option for option in value if option not in JINJA_OPTIONS]:
            raise ValueError(f"There is no option {unknown[0]}. The options are {', '.join(JINJA_OPTIONS)}.")
        return [option for option in JINJA_OPTIONS if option in value]

    def load(self, stored: str) -> list[str]:
        return stored.split()

    def dump(self, value: list[str]) -> str:
        return " ".join(value)


def check_inputs(given: Fields, inputs: Inputs) -> None:
    """Raise ValueError if one of these values does not fit its input. Other keys, and missing ones, are let be."""
    if own := {name: value for name, value in given.items() if name in inputs.properties}:
        schemas.check_value(own, {key: part for key, part in inputs.schema.items() if key != "required"})


def _check_inputs_schema(schema: Fields) -> None:
    schemas.check_schema(schema)
    if schema.get("type", "object") != "object" or (schema and not schema.keys() & {"type", "properties"}):
        raise ValueError('This must be the schema of an object: {"type": "object", "properties": {"name": {}}}.')
    inputs = Inputs(schema)
    if "" in inputs.properties:
        raise ValueError("An input has no name. Give it one, or remove it.")
    if undeclared := [name for name in schema.get("required", ()) if name not in inputs.properties]:
        raise ValueError(f"{undeclared[0]} is required, but is not among the properties.")
    for what, values in (("A default", inputs.defaults), ("An example", inputs.examples)):
        try:
            check_inputs(values, inputs)
        except ValueError as error:
            raise ValueError(str(error).replace("This", what, 1)) from None


SETTINGS: Mapping[str, Field] = {
    "syntax": Choice(options=SYNTAXES, default=GALLEY, is_essential=True),
    "options": Options(is_essential=True),
    "inputs": JsonObject(check=_check_inputs_schema, is_essential=True),
    "config": JsonObject(),
}
CONTENT: Mapping[str, Field] = {"source": Text(is_essential=True), **SETTINGS}


def options_faults(version: Fields) -> Faults:
    if version.get("options") and version.get("syntax") != JINJA:
        yield "options", "These are Jinja's options, so the syntax must be jinja."


def loaded_settings(holder: object) -> dict[str, Any]:
    """Return a version's or a snapshot's settings as JSON values, without those that are blank or the default."""
    loaded = {name: field.load(getattr(holder, name)) for name, field in SETTINGS.items()}
    return {name: value for name, value in loaded.items() if value and value != SETTINGS[name].default}


def dumped_settings(given: Fields, last: object = None) -> Any:
    """Return the `Settings` for these JSON values. One that means the same as in `last` keeps its formatting."""
    before = loaded_settings(last) if last else {}
    return {
        name: getattr(last, name)
        if last and repr(before.get(name)) == repr(given[name] or None)
        else field.dump(given[name] or field.default or field.blank)
        for name, field in SETTINGS.items()
        if name in given
    }
