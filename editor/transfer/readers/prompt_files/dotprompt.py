"""Dotprompt's .prompt files: a YAML header, and a Handlebars text in which helpers start the messages."""

import json
import posixpath
from typing import Any

from editor.transfer.readers.entries import Entry, given
from editor.transfer.readers.prompt_files.conversion import (
    Conversion,
    function_tool,
    in_openai_names,
    json_schema_format,
    split_header,
)
from editor.transfer.readers.prompt_files.includes import Folder
from editor.transfer.readers.prompt_files.messages import ONLY_TEXT, history, marker
from editor.transfer.readers.prompt_files.picoschema import Keys, json_schema
from editor.transfer.readers.prompt_files.prompt_file import PromptFile
from galley.text import yaml_text
from renderer.conversion import Call, Helper, Unconvertible, from_handlebars

_PARTIAL_PATTERNS = ("_{}.prompt",)


def read_dotprompt(name: str, folder: Folder) -> PromptFile:
    text = folder.text(name)
    yaml, body = split_header(name, text)
    conversion, header = Conversion(name, yaml), Entry(name, yaml_text.load(name, yaml) or {})
    header.take("name")  # Genkit, too, goes by the file's name.
    _read_inputs(conversion, header.entry("input"))
    _read_config(conversion, header)

    parent, file = posixpath.split(name)
    is_partial = file.startswith("_")
    if yaml and not is_partial:
        body = body.strip()
    lines_before, helpers = text.count("\n", 0, text.rfind(body)), _Helpers(conversion)
    partials = folder.partials(name, _PARTIAL_PATTERNS)
    jinja = conversion.text_of(from_handlebars(body, helpers.by_name, conversion.inputs, partials), lines_before)
    if helpers.has_messages:
        jinja = conversion.with_messages(jinja, body, lines_before, "user", "assistant")
    description = header.text("description")
    conversion.notes += header.unread_notes()
    as_included = posixpath.join(parent, file.removeprefix("_"))
    return conversion.finish(
        jinja,
        description,
        kind="text_block" if is_partial else "prompt",
        named_after="" if as_included in folder.files else as_included,
        include_patterns=_PARTIAL_PATTERNS,
    )


def _schema(conversion: Conversion, short: Any, *keys: str) -> dict[str, Any]:
    def give_up(at: Keys, written: str) -> None:
        reason = "It is not Picoschema, or it names a schema in your code. Write that as JSON Schema."
        conversion.give_up(conversion.lines.of_key(*at), written, reason)

    return json_schema(short, keys, give_up) if short else {}


def _read_inputs(conversion: Conversion, given_input: Entry) -> None:
    schema = _schema(conversion, given_input.take("schema"), "input", "schema")
    properties = dict(Entry(conversion.file, schema.get("properties", {}), "input.schema.properties").values)
    for name, default in (given_input.take("default", dict, "a mapping") or {}).items():
        if isinstance(own := properties.get(name, {}), dict):
            properties[name] = own | {"default": default}
    # Galley ignores a value that nothing uses, so that callers outlive a rollback.
    conversion.inputs = {key: part for key, part in schema.items() if key != "additionalProperties"}
    conversion.inputs["properties"] = properties


def _read_config(conversion: Conversion, header: Entry) -> None:
    config = given(model=header.text("model")) | in_openai_names(header.take("config", dict, "a mapping") or {})
    tools = []
    for position, value in enumerate(header.items("toolDefs")):
        tool = Entry(conversion.file, value, f"toolDefs[{position}]")
        parameters = _schema(conversion, tool.take("inputSchema"), "toolDefs")
        tools.append(function_tool(tool.text("name"), tool.text("description"), parameters))
    defined = [tool["function"].get("name") for tool in tools]
    for position, name in enumerate(header.items("tools")):
        if name not in defined:
            reason = "Its definition is in your code. Add it to the config's tools."
            conversion.give_up(conversion.lines.of_key("tools", position), f"The tool {name}", reason)
    output = header.entry("output")
    form, schema = output.text("format"), _schema(conversion, output.take("schema"), "output", "schema")
    if form not in ("", "json", "text"):
        reason = "A response format is JSON or text. Ask for this one in the prompt."
        conversion.give_up(conversion.lines.of_key("output", "format"), f"format: {form}", reason)
    elif form != "text" and (schema or form):
        config["response_format"] = json_schema_format(schema) if schema else {"type": "json_object"}
    conversion.config = config | given(tools=tools)


class _Helpers:
    def __init__(self, conversion: Conversion) -> None:
        self._conversion = conversion
        self.has_messages = False
        self.by_name = {
            "role": Helper("statement", self._role),
            "history": Helper("statement", self._history),
            "media": Helper("statement", _media),
            "json": Helper("value", self._json),
            "ifEquals": Helper("condition", lambda call: " == ".join(_arguments(call, 2))),
            "unlessEquals": Helper("condition", lambda call: " != ".join(_arguments(call, 2))),
        }

    def _role(self, call: Call) -> str:
        (role,) = _arguments(call, 1)
        self.has_messages = True
        if role.startswith('"'):
            return marker('"assistant"' if json.loads(role) == "model" else role)
        return marker(f'("assistant" if {role} == "model" else {role})')

    def _history(self, call: Call) -> str:
        self.has_messages = True
        return history("earlier_messages" if "history" in self._conversion.inputs["properties"] else "history")

    def _json(self, call: Call) -> str:
        (value,) = _arguments(call, 1)
        note = f"{self._conversion.file}: json became tojson, which sorts keys, and spaces and escapes in its own way."
        if note not in self._conversion.notes:
            self._conversion.notes.append(note)
        indent = call.named.get("indent", "0").strip('"')
        return f"{value} | tojson" + ("" if indent == "0" else f"({indent})")


def _media(call: Call) -> str:
    raise Unconvertible(ONLY_TEXT)


def _arguments(call: Call, count: int) -> list[str]:
    if len(call.arguments) != count:
        raise Unconvertible(f"It takes {count} value{'s' * (count > 1)}.")
    return list(call.arguments)
