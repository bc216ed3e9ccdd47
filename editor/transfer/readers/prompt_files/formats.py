"""Tells which files are prompts, and in which format."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from editor.transfer.readers.prompt_files.dotprompt import read_dotprompt
from editor.transfer.readers.prompt_files.github import is_github_prompt, read_github_prompt
from editor.transfer.readers.prompt_files.includes import Folder
from editor.transfer.readers.prompt_files.langfuse import langfuse_prompts, read_langfuse
from editor.transfer.readers.prompt_files.linking import Links, follow_includes
from editor.transfer.readers.prompt_files.prompt_file import PromptFile
from editor.transfer.readers.prompt_files.prompty import read_prompty
from editor.transfer.readers.prompt_files.texts import read_format_string, read_jinja, read_mustache
from editor.transfer.readers.prompts import PLAIN_ENDINGS, describes_the_folder, require_kind
from editor.transfer.syntaxes import MUSTACHE, PYTHON, TEXT_SYNTAXES
from galley.errors import BadInput
from galley.folders.files import Files, text_of
from galley.folders.folder import is_template_file
from galley.text import json_text, yaml_text
from renderer import GALLEY, JINJA, JINJA_OPTIONS

_SYNTAX_OF_ENDING = {
    **dict.fromkeys((".j2", ".jinja", ".jinja2"), JINJA),
    **dict.fromkeys((".mustache", ".hbs", ".handlebars"), MUSTACHE),
}
_READERS = {".prompty": read_prompty, ".prompt": read_dotprompt}


@dataclass
class PromptReader:
    files: Files
    # What was chosen for the import: the kind of template, and the syntax of .md and .txt files.
    kind: str | None
    syntax: str | None
    jinja_options: Collection[str]

    def __post_init__(self) -> None:
        if self.syntax and self.syntax not in TEXT_SYNTAXES:
            raise BadInput(f"There is no syntax {self.syntax}. Choose one of {', '.join(TEXT_SYNTAXES)}.")
        if unknown := [each for each in self.jinja_options if each not in JINJA_OPTIONS]:
            raise BadInput(f"There is no Jinja option {unknown[0]}. The options are {', '.join(JINJA_OPTIONS)}.")
        self._folder = Folder(self.files)
        self._syntaxes = {name: syntax for name in sorted(self.files) if (syntax := self._syntax_of(name))}

    def read(self) -> Links:
        """Return each prompt among the files, with the files that it includes."""
        prompts = [self._read_text(name, syntax) for name, syntax in self._syntaxes.items()]
        for prompt in prompts:
            prompt.kind = require_kind(prompt.file, self.kind or "prompt")
        langfuse = []
        for name in sorted(self.files.keys() - self._syntaxes.keys()):
            if (ending := PurePosixPath(name).suffix.lower()) in _READERS:
                prompts.append(_READERS[ending](name, self._folder))
            elif ending in (".yml", ".yaml") and self._is_githubs(name):
                prompts.append(read_github_prompt(name, self._folder.text(name)))
            elif ending == ".json" and b'"prompt"' in self.files[name]:
                with suppress(BadInput, ValueError):  # The reader of other JSON says what is wrong with it.
                    langfuse += langfuse_prompts(name, json_text.parse(text_of(name, self.files[name])))
        return follow_includes([*prompts, *read_langfuse(langfuse)], self._folder, self._read_included)

    def _is_githubs(self, name: str) -> bool:
        if PurePosixPath(name.lower()).stem.endswith(".prompt"):
            return True
        with suppress(BadInput):
            return b"messages" in self.files[name] and is_github_prompt(yaml_text.load(name, self._folder.text(name)))
        return False

    def _syntax_of(self, name: str) -> str | None:
        path = PurePosixPath(name.lower())
        # Both review.md.j2 and review.j2.md are in Jinja.
        endings = path.suffixes[-2:] if path.suffix in PLAIN_ENDINGS else [path.suffix]
        if stated := next(filter(None, map(_SYNTAX_OF_ENDING.get, endings)), None):
            return stated
        if path.suffix not in PLAIN_ENDINGS or self.syntax in (None, GALLEY):
            return None
        is_about_others = len(self.files) > 1 and describes_the_folder(name)
        return None if is_about_others or is_template_file(self._folder.text(name)) else self.syntax

    def _read_text(self, name: str, syntax: str) -> PromptFile:
        text = self._folder.text(name)
        if syntax == MUSTACHE:
            return read_mustache(name, self._folder)
        return read_format_string(name, text) if syntax == PYTHON else read_jinja(name, text, self.jinja_options)

    def _read_included(self, name: str, by: PromptFile) -> PromptFile:
        return self._read_text(name, self._syntaxes.setdefault(name, self._syntaxes.get(by.file, JINJA)))
