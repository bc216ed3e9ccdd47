"""Files that hold one template's text, and nothing else."""

from collections.abc import Collection

from editor.transfer.readers.entries import given
from editor.transfer.readers.prompt_files.includes import Folder
from editor.transfer.readers.prompt_files.prompt_file import PromptFile
from renderer import JINJA_OPTIONS
from renderer.conversion import from_format_string, from_handlebars

PARTIAL_PATTERNS = ("{}.mustache", "{}.hbs", "{}.handlebars", "{}", "{}.md", "{}.txt")


def read_jinja(name: str, text: str, options: Collection[str]) -> PromptFile:
    return PromptFile(name, text, given(options=[each for each in JINJA_OPTIONS if each in options]))


def read_mustache(name: str, folder: Folder) -> PromptFile:
    converted = from_handlebars(folder.text(name), partials=folder.partials(name, PARTIAL_PATTERNS))
    return PromptFile.converted(name, converted, include_patterns=PARTIAL_PATTERNS)


def read_format_string(name: str, text: str) -> PromptFile:
    return PromptFile.converted(name, from_format_string(text))
