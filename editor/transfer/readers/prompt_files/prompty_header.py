"""The header of a Prompty file, in its first edition (`model.configuration`, `sample`) or its second (`model.id`)."""

import posixpath
import re
from typing import Any

from editor.transfer.readers.entries import Entry, given
from editor.transfer.readers.prompt_files.conversion import (
    Conversion,
    function_tool,
    in_openai_names,
    json_schema_format,
)
from editor.transfer.readers.prompt_files.includes import Folder
from editor.transfer.readers.prompt_files.messages import ONLY_TEXT
from galley.errors import BadInput
from galley.folders.files import text_of
from galley.text import json_text, yaml_text

_REFERENCE = re.compile(r"\$\{(env|file):([^:}]*)(?::(.*))?\}", re.IGNORECASE)
_JSON_TYPES = {
    **{name: name for name in ("string", "number", "integer", "boolean", "array", "object")},
    **{"str": "string", "int": "integer", "float": "number", "double": "number", "bool": "boolean"},
    **{"list": "array", "thread": "array", "dict": "object"},
}
# These say where the model is, and may hold a key. They are never read.
_CONNECTION = ("connection", "api_key", "azure_endpoint", "base_url")
Keys = tuple[str | int, ...]


class PromptyHeader:
    """Reads a header's inputs, examples and model settings into a conversion."""

    def __init__(self, conversion: Conversion, yaml: str, folder: Folder) -> None:
        self._conversion, self._folder, self._file = conversion, folder, conversion.file
        self.other_files: list[str] = []
        # The inputs that hold a list of messages.
        self.threads: list[str] = []
        header = Entry(self._file, self._resolved(yaml_text.load(self._file, yaml) or {}, ()))
        header.take("name")
        self.description, self.tags = header.text("description"), list(map(str, header.items("tags")))
        if isinstance(header.values.get("model"), str):
            header.values["model"] = {"id": header.values["model"]}
        model = header.entry("model")
        self.is_second_edition = bool(model.values.keys() & {"id", "options", "provider", "connection"})
        self.is_chat = (model.text("api") or model.text("apiType") or "chat") not in (
            "completion",
            "embedding",
            "image",
        )
        self.is_mustache = self._engine(header.take("template")) == "mustache"
        if base := header.text("base"):
            self._give_up(("base",), f"base: {base}", "Copy that file's settings and text into this one.")
        self._read_inputs(header)
        self._read_config(header, model)
        conversion.notes += header.unread_notes()

    def _give_up(self, keys: Keys, written: str, reason: str) -> None:
        self._conversion.give_up(self._conversion.lines.of_key(*keys), written, reason)

    def _resolved(self, value: Any, keys: Keys) -> Any:
        """Return a value with the files that it refers to read in. Galley's own environment is never read."""
        if isinstance(value, dict):
            return {
                key: part if key in _CONNECTION else self._resolved(part, (*keys, key)) for key, part in value.items()
            }
        if isinstance(value, list):
            return [self._resolved(part, (*keys, position)) for position, part in enumerate(value)]
        reference = _REFERENCE.fullmatch(value.strip()) if isinstance(value, str) else None
        if not reference:
            return self._from_file(value, keys) if keys == ("sample",) and isinstance(value, str) else value
        if reference[1].lower() == "file":
            return self._from_file(reference[2], keys)
        if not reference[3]:
            self._note(keys, f"{'.'.join(map(str, keys))} is left out, since it comes from your environment.")
            return None
        return reference[3]

    def _note(self, keys: Keys, message: str) -> None:
        self._conversion.notes.append(f"{self._file}:{self._conversion.lines.of_key(*keys)}: {message}")

    def _from_file(self, written: str, keys: Keys) -> Any:
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self._file), written))
        if name not in self._folder.files:
            if keys[:1] == ("sample",):
                self._note(keys, f"The examples are left out, since {written} is not in the import.")
            else:
                self._give_up(keys, f"${{file:{written}}}", "That file is not in the import. Import the whole folder.")
            return None
        self.other_files.append(name)
        text = text_of(name, self._folder.files[name])
        if name.lower().endswith((".yaml", ".yml")):
            return yaml_text.load(name, text)
        try:
            return json_text.parse(text) if name.lower().endswith(".json") else text
        except ValueError as error:
            raise BadInput(f"{name}: {error}") from None

    def _engine(self, template: Any) -> Any:
        while isinstance(template, dict):
            template = template.get("format") or template.get("type") or template.get("kind")
        if template not in (None, "jinja2", "mustache"):
            self._give_up(("template",), f"template: {template}", "Galley reads jinja2 and mustache.")
        return template

    def _read_inputs(self, header: Entry) -> None:
        declared = self._named(header.take("inputs"), "inputs")
        for name, own in declared.items():
            if own.get("kind") == "thread":
                self.threads.append(name)
            elif own.get("kind") in ("image", "file", "audio"):
                self._give_up(("inputs", name), f"The {own['kind']} {name}", ONLY_TEXT)
            if (example := own.get("example", own.get("sample"))) is not None:
                self._conversion.examples[name] = [example]
        schema = self._conversion.inputs = self._object(declared, "inputs", is_strict=False)
        for name, own in declared.items():
            if own.get("default") is not None:
                schema["properties"][name]["default"] = own["default"]
        sample = header.take("sample", dict, "a mapping") or {}
        self._conversion.examples |= {name: [value] for name, value in sample.items() if value is not None}

    def _read_config(self, header: Entry, model: Entry) -> None:
        where = model.entry("configuration")
        names = [model.text("id"), *(where.text(key) for key in ("name", "model", "azure_deployment"))]
        options = dict(model.take("options", dict, "a mapping") or {})
        more = Entry(self._file, options.pop("additionalProperties", None) or {}, "model.options.additionalProperties")
        parameters = model.take("parameters", dict, "a mapping") or {}
        config = given(model=next(filter(None, names), None)) | in_openai_names(parameters | more.values | options)
        tools = [self._tool(name, own) for name, own in self._named(header.take("tools"), "tools").items()]
        config |= given(tools=[tool for tool in tools if tool])
        # In the first edition, outputs only describe the reply, and the model is not told of them.
        if self.is_second_edition and (outputs := self._named(header.take("outputs"), "outputs")):
            schema = self._object(outputs, "outputs", is_strict=True)
            config["response_format"] = json_schema_format(schema, "structured_output", strict=True)
        self._conversion.config = config

    def _tool(self, name: str, tool: dict[str, Any]) -> dict[str, Any] | None:
        if tool.get("kind", tool.get("type", "function")) != "function" or tool.get("bindings"):
            self._give_up(("tools",), f"The tool {name}", "Prompty runs a part of it. Add it to the config's tools.")
            return None
        strict = tool.get("strict") is True
        declared = self._named(tool.get("parameters"), "tools")
        parameters = self._object(declared, "tools", is_strict=strict) if declared else None
        return function_tool(name, tool.get("description") or "", parameters, strict=strict or None)

    def _named(self, value: Any, key: str) -> dict[str, dict[str, Any]]:
        """Read declarations, which are a list of mappings with a name each, or a mapping by name."""
        if isinstance(value, dict) and value.keys() - {"strict"} == {"properties"}:
            value = value["properties"]
        if isinstance(value, list) and all(isinstance(each, dict) and "name" in each for each in value):
            return {str(each["name"]): each for each in value}
        if not isinstance(value, dict | None):
            place = f"{self._file}:{self._conversion.lines.of_key(key)}"
            raise BadInput(f"{place}: {key} must be a mapping by name, or a list whose items each have a name.")
        return {name: own if isinstance(own, dict) else {"example": own} for name, own in (value or {}).items()}

    def _object(self, declared: dict[str, dict[str, Any]], key: str, *, is_strict: bool) -> dict[str, Any]:
        """In a strict schema, as OpenAI has it, each property is required, and an optional one may be null."""
        required = [name for name, own in declared.items() if is_strict or own.get("required") is True]
        properties = {
            name: self._schema(own, key, is_strict=is_strict, is_nullable=is_strict and not own.get("required"))
            for name, own in declared.items()
        }
        closed = {"additionalProperties": False} if is_strict else {}
        return {"type": "object", "properties": properties, **given(required=required), **closed}

    def _schema(self, own: dict[str, Any], key: str, *, is_strict: bool, is_nullable: bool = False) -> dict[str, Any]:
        kind = _JSON_TYPES.get(str(own.get("kind", own.get("type"))))
        schema = given(type=kind, description=own.get("description"), enum=own.get("enumValues", own.get("enum")))
        if kind == "array" and (isinstance(items := own.get("items"), dict) or key != "inputs"):
            schema["items"] = self._schema(
                items if isinstance(items, dict) else {"kind": "string"}, key, is_strict=is_strict
            )
        if kind == "object" and (own.get("properties") or is_strict):
            schema |= self._object(self._named(own.get("properties"), key), key, is_strict=is_strict)
        for word in ("anyOf", "oneOf"):
            if isinstance(choices := own.get(word), list):
                schema[word] = [
                    self._schema(each, key, is_strict=is_strict) for each in choices if isinstance(each, dict)
                ]
        if is_nullable or own.get("nullable") is True:
            schema |= given(type=kind and [kind, "null"])
            for word, null in (("enum", None), ("anyOf", {"type": "null"}), ("oneOf", {"type": "null"})):
                if isinstance(schema.get(word), list):
                    schema[word] = [*schema[word], null]
        return schema
