"""What every reader of a prompt's file returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from editor.transfer.readers.prompts import check_source
from galley.serving.snapshots import TemplateSnapshot
from renderer import JINJA, Template
from renderer.conversion import Converted


def not_converted(place: str, written: str, reason: str) -> str:
    return f"{place}: {written} was not converted. {reason}"


@dataclass(eq=False)
class PromptFile:
    """A template before it has a name, and before its includes lead to blocks."""

    file: str
    source: str
    # The template's other fields that the file states, such as its `config`.
    stated: dict[str, Any] = field(default_factory=dict)
    kind: str = "prompt"
    # How many lines of the file come before the source. None if the source's lines are not the file's.
    header_lines: int | None = 0
    # The path that it is named after, if that is not its file's.
    named_after: str = ""
    # Whether others include it by that name, as they do a prompt that shares its file.
    is_included_by_name: bool = False
    # What an include in it may leave out of a file's name, each as a pattern such as "_{}.prompt".
    include_patterns: Sequence[str] = ("{}",)
    # The files that it took values from, such as its examples.
    other_files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # A message for each thing that could not be converted. The source has an error for each.
    unconverted: list[str] = field(default_factory=list)

    @classmethod
    def converted(cls, file: str, converted: Converted, **fields: Any) -> "PromptFile":
        prompt = cls(file, converted.text, {"options": []}, header_lines=None, **fields)
        prompt.unconverted += [not_converted(f"{file}:{each.line}", *each[1:]) for each in converted.unconverted]
        return prompt

    def __post_init__(self) -> None:
        check_source(self.file, self.source)

    @cached_property
    def parsed(self) -> Template:
        # Through the cache, where the import looks for the same text.
        return TemplateSnapshot(self.file, "prompt", 0, self.source, syntax=JINJA).parsed
