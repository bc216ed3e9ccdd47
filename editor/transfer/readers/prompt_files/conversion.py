"""Gathers what a file in another tool's format says, and what of it cannot be converted."""

import re
from collections.abc import Mapping
from typing import Any

from editor.transfer.readers.entries import given
from editor.transfer.readers.prompt_files.messages import MarkedText, unconverted
from editor.transfer.readers.prompt_files.prompt_file import PromptFile, not_converted
from editor.transfer.readers.prompt_files.yaml_lines import YamlLines
from galley.errors import BadInput
from galley.text import json_text, schemas
from galley.text.tidying import shorten
from renderer import JINJA, MAX_SOURCE_LENGTH, Template
from renderer.conversion import Converted

_HEADER = re.compile(r"(?:[ \t]*+(?:#.*+)?\n)*+---[ \t]*+\n")
_HEADER_END = re.compile(r"^---[ \t]*+(?:\n|\Z)", re.MULTILINE)
_OPENAI_NAMES = {
    "maxTokens": "max_tokens",
    "maxOutputTokens": "max_tokens",
    "maxCompletionTokens": "max_completion_tokens",
    "topP": "top_p",
    "topK": "top_k",
    "stopSequences": "stop",
    "frequencyPenalty": "frequency_penalty",
    "presencePenalty": "presence_penalty",
    "reasoningEffort": "reasoning_effort",
    "allowMultipleToolCalls": "parallel_tool_calls",
}
_NUMERIC = {"temperature", "max_tokens", "max_completion_tokens", "top_p", "top_k", "seed", "n"}
_NUMERIC |= {"frequency_penalty", "presence_penalty"}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")
_ABOUT_AN_INPUT = ("description", "default", "examples")


def split_header(name: str, text: str) -> tuple[str, str]:
    """Return a file's YAML header with the lines before it, and the text after it."""
    if not (start := _HEADER.match(text)):
        return "", text
    if not (end := _HEADER_END.search(text, start.end())):
        raise BadInput(f"{name}:{start[0].count(chr(10))}: This header is never closed. End it with a line of ---.")
    return text[: end.start()], text[end.end() :]


def in_openai_names(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {_OPENAI_NAMES.get(name, name): value for name, value in settings.items() if value is not None}


def as_number(value: Any) -> Any:
    """Return the number that a text spells, or else the value as it is."""
    return json_text.parse(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value


def json_schema_format(schema: Any, name: str = "response", **more: Any) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": name, **more, "schema": schema}}


def function_tool(name: str, description: str, parameters: Any, **more: Any) -> dict[str, Any]:
    return {"type": "function", "function": given(name=name, description=description, parameters=parameters, **more)}


class Conversion:
    def __init__(self, file: str, yaml: str = "") -> None:
        """`yaml` is the file's text as far as it is YAML, in which the lines of keys are looked up."""
        self.file, self.lines = file, YamlLines(yaml)
        self.config: dict[str, Any] = {}
        self.inputs: dict[str, Any] = {}
        # By name, sample values, whether or not the input is declared.
        self.examples: dict[str, list[Any]] = {}
        self.notes: list[str] = []
        self._unconverted: list[str] = []
        self._marks: list[str] = []

    def give_up(self, place: int | str, written: str, reason: str) -> None:
        """Note a thing outside the text that has no counterpart, and put an error for it at the top of the text."""
        self.name_unconverted(place, written, reason)
        self._marks.append(f"{unconverted(written)}\n")

    def name_unconverted(self, place: int | str, written: str, reason: str) -> None:
        """Note a thing that has an error in the text already. `place` is a line, or a path in the file."""
        where = f"{self.file}:{place}" if isinstance(place, int) else f"{self.file}, {place}"
        self._unconverted.append(not_converted(where, shorten(" ".join(written.split()), 200), reason))

    def text_of(self, converted: Converted, lines_before: int) -> str:
        for each in converted.unconverted:
            self.name_unconverted(lines_before + each.line, each.written, each.reason)
        return converted.text

    def with_messages(self, marked: str, body: str, lines_before: int, *roles: str) -> str:
        """End the messages of a `MarkedText` that was made from `body`."""
        self._check_length(marked)
        text = MarkedText(marked, *roles)
        for stray in text.strays:
            start = stray.partition("\n")[0]
            line = lines_before + body.count("\n", 0, max(body.rfind(start.partition("{")[0] or start), 0)) + 1
            reason = "It goes on with a message from before a loop or a condition starts or ends. Give it a role."
            self.name_unconverted(line, start, reason)
        return text.jinja

    def finish(self, jinja: str, description: str = "", tags: Any = None, **fields: Any) -> PromptFile:
        self._check_length(source := "".join([*self._marks, jinja]))
        inputs = self._checked_inputs(Template(source, "prompt", JINJA).free_names if self.examples else [])
        config = {name: as_number(value) if name in _NUMERIC else value for name, value in self.config.items()}
        stated = {"options": [], "inputs": inputs, "config": config, **given(description=description, tags=tags)}
        return PromptFile(
            self.file, source, stated, header_lines=None, notes=self.notes, unconverted=self._unconverted, **fields
        )

    def _check_length(self, source: str) -> None:
        if len(source) > MAX_SOURCE_LENGTH:
            raise BadInput(f"{self.file}: A template holds at most {MAX_SOURCE_LENGTH:,} characters.")

    def _checked_inputs(self, free_names: list[str]) -> dict[str, Any]:
        properties = dict(self.inputs.get("properties", {}))
        for name, examples in self.examples.items():
            if isinstance(own := properties.get(name, {} if name in free_names else None), dict):
                properties[name] = own | {"examples": examples}
        for name, own in properties.items():
            if isinstance(own, dict) and not self._fits(name, own):
                properties[name] = {key: value for key, value in own.items() if key in _ABOUT_AN_INPUT}
                self.notes.append(f"{self.file}: The input {name} has no type here, since its own value does not fit.")
        return {"type": "object", **self.inputs, "properties": properties} if properties else {}

    def _fits(self, name: str, own: dict[str, Any]) -> bool:
        """Tell whether an input takes its own default and examples. Other tools do not check that."""
        schema = {**self.inputs, "properties": {name: own}, "required": []}
        try:
            schemas.check_schema(schema)
        except ValueError:
            return True  # Storing it says what is wrong with the schema.
        try:
            for value in [*own.get("examples", ()), *([own["default"]] if "default" in own else [])]:
                schemas.check_value({name: value}, schema)
        except ValueError:
            return False
        return True
