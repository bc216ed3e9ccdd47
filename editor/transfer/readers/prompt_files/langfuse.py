"""Langfuse's prompts as its API and its exports give them: one, or a list with any number of versions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from editor.transfer.readers.entries import Entry
from editor.transfer.readers.prompt_files.conversion import Conversion, as_number
from editor.transfer.readers.prompt_files.messages import history, message, unconverted
from editor.transfer.readers.prompt_files.naming import as_name
from editor.transfer.readers.prompt_files.placeholders import from_placeholders
from editor.transfer.readers.prompt_files.prompt_file import PromptFile
from galley.errors import BadInput
from renderer.conversion import from_handlebars
from renderer.conversion.writer import literal

_REFERENCE = re.compile(r"@@@langfusePrompt:name=([^|@]++)(?:\|(version|label)=([^@]*+))?@@@")
# Langfuse's JavaScript client renders Mustache, where its Python client only replaces names.
_MUSTACHE = re.compile(r"\{\{[#^{&][ \t]*+[\w.]++[ \t]*+\}\}")


def langfuse_prompts(name: str, value: Any) -> list[Entry]:
    """Return the prompts in a file's JSON, or none if it is not Langfuse's."""
    if _is_prompt(value):
        return [Entry(name, value)]
    key = next((key for key in ("data", "prompts") if isinstance(value, dict) and key in value), "")
    listed = value[key] if key else value
    if isinstance(listed, list) and any(map(_is_prompt, listed)):
        return [Entry(name, each, f"{key}[{position}]") for position, each in enumerate(listed)]
    return []


def _is_prompt(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("name"), str)
        and isinstance(value.get("prompt"), str | list)
        and (value.get("type") in ("text", "chat") or value.keys() >= {"config", "labels"})
    )


def read_langfuse(entries: Iterable[Entry]) -> Iterator[PromptFile]:
    """Yield one version of each prompt: the one at production, else the newest."""
    versions: dict[str, list[Entry]] = {}
    for entry in entries:
        versions.setdefault(entry.text("name"), []).append(entry)
    chosen = {name: max(reversed(own), key=_rank) for name, own in versions.items()}
    for name, entry in chosen.items():
        prompt = _Prompt(entry, chosen).read()
        prompt.other_files += [other.file for other in versions[name]]
        if len(versions[name]) > 1:
            which = "the one at production" if _rank(entry)[0] else "the newest"
            prompt.notes.append(f"{entry.origin}: Of {len(versions[name])} versions of {name}, this is {which}.")
        yield prompt


def _rank(entry: Entry) -> tuple[bool, int]:
    return "production" in entry.items("labels"), _version(entry)


def _version(entry: Entry) -> int:
    if not isinstance(number := as_number(entry.take("version") or 0), int | float):
        raise BadInput(f"{entry.at('version')}: This must be a number.")
    return int(number)


def _name_here(name: str, origin: str) -> str:
    return as_name(name.split("/"), origin)


class _Prompt:
    def __init__(self, entry: Entry, chosen: Mapping[str, Entry]) -> None:
        self._entry, self._chosen, self._conversion = entry, chosen, Conversion(entry.file)
        self._path = f"{entry.path}.prompt" if entry.path else "prompt"

    def read(self) -> PromptFile:
        entry = self._entry
        if not isinstance(prompt := entry.take("prompt", str | list, "a text or a list of messages"), list):
            jinja = self._text(entry.text("prompt"), self._path)
        else:
            messages = (Entry(entry.file, each, f"{self._path}[{position}]") for position, each in enumerate(prompt))
            jinja = "".join(map(self._message, messages))
        self._conversion.config = entry.take("config", dict, "a mapping") or {}
        name = _name_here(entry.text("name"), entry.origin)
        return self._conversion.finish(jinja, tags=entry.words("tags"), named_after=name, is_included_by_name=True)

    def _message(self, entry: Entry) -> str:
        if entry.text("type") == "placeholder" and entry.text("name").isidentifier():
            return history(entry.text("name")) + "\n"
        others = [key for key, value in entry.values.items() if value and key not in ("type", "role", "content", "id")]
        if others or not isinstance(entry.take("content"), str):
            reason = "A message here has only a role and a text, and a placeholder's name only letters, digits and _."
            self._conversion.name_unconverted(entry.path, "This message", reason)
            return f"{unconverted(literal(entry.values))}\n"
        return message(entry.text("role"), self._text(entry.text("content"), entry.path))

    def _text(self, text: str, path: str) -> str:
        converted = (from_handlebars if _MUSTACHE.search(text) else from_placeholders)(text)
        for each in converted.unconverted:
            self._conversion.name_unconverted(f"{path}, line {each.line}", each.written, each.reason)
        return _REFERENCE.sub(lambda reference: self._include(reference, text, path), converted.text)

    def _include(self, reference: re.Match[str], text: str, path: str) -> str:
        name, by, wanted = reference.groups()
        if other := self._chosen.get(name):
            held = [str(_version(other))] if by == "version" else other.items("labels")
            if by and wanted not in held:
                line = text.count("\n", 0, text.find(reference[0])) + 1
                reason = f"Another version of {name} was imported. Include that, or copy this one's text in."
                self._conversion.name_unconverted(f"{path}, line {line}", reference[0], reason)
                return unconverted(reference[0])
        return f"{{% include {literal(_name_here(name, self._entry.origin))} %}}"
