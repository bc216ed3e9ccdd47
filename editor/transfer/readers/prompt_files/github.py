"""GitHub Models' .prompt.yml: a list of messages, with model settings and test data."""

from typing import Any

from editor.transfer.readers.entries import Entry, given
from editor.transfer.readers.prompt_files.conversion import Conversion, in_openai_names, json_schema_format
from editor.transfer.readers.prompt_files.messages import message
from editor.transfer.readers.prompt_files.placeholders import from_placeholders
from editor.transfer.readers.prompt_files.prompt_file import PromptFile
from galley.errors import BadInput
from galley.text import json_text, yaml_text

_MOST_EXAMPLES = 20


def is_github_prompt(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("messages"), list) and isinstance(value.get("model"), str)


def read_github_prompt(name: str, text: str) -> PromptFile:
    conversion, file = Conversion(name, text), Entry(name, yaml_text.load(name, text))
    file.take("name")
    if not file.items("messages"):
        raise BadInput(f"{name}: This needs a list of messages.")
    jinja = ""
    for position, value in enumerate(file.items("messages")):
        entry = Entry(name, value, f"messages[{position}]")
        converted = from_placeholders(entry.text("content"))
        lines_before = conversion.lines.before_text("messages", position, "content")
        jinja += message(entry.text("role").lower(), conversion.text_of(converted, lines_before))
        conversion.notes += entry.unread_notes()
    for position, row in enumerate(file.items("testData")[:_MOST_EXAMPLES]):
        for key, value in Entry(name, row, f"testData[{position}]").values.items():
            conversion.examples.setdefault(key, []).append(value)
    parameters = in_openai_names(file.take("modelParameters", dict, "a mapping") or {})
    conversion.config = given(model=file.text("model"), response_format=_response_format(file)) | parameters
    description = file.text("description")
    conversion.notes += file.unread_notes()
    return conversion.finish(jinja, description)


def _response_format(file: Entry) -> dict[str, Any] | None:
    if (form := file.text("responseFormat")) != "json_schema":
        return given(type=form)
    try:
        schema = json_text.parse(text) if isinstance(text := file.take("jsonSchema"), str) else text
    except ValueError as error:
        raise BadInput(f"{file.at('jsonSchema')}: {error}") from None
    if not isinstance(schema, dict):
        raise BadInput(f"{file.at('jsonSchema')}: The format json_schema needs a schema here.")
    return {"type": form, "json_schema": schema} if "schema" in schema else json_schema_format(schema)
