"""Readers that turn each supported file format into a package."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from editor.transfer.readers import inkeep, nenjo, nenjo_linking, task_json, task_sheets
from editor.transfer.readers.entries import Entry, Unusable
from editor.transfer.readers.prompt_files.formats import PromptReader
from editor.transfer.readers.prompt_files.linking import add_templates
from editor.transfer.readers.prompts import PLAIN_ENDINGS, describes_the_folder, read_prompt
from editor.transfer.task_mapping import TaskMapping
from galley.errors import BadInput
from galley.folders.files import Files, checksum, text_of
from galley.folders.folder import INDEX, is_template_file, read_folder, read_template
from galley.folders.package import SECTIONS, Item, Package, key_field
from galley.text import json_text, yaml_text
from galley.text.tidying import with_lf

_NENJO_KEYS = {"system_prompt", "developer_prompt", "templates"}


def read_package(
    files: Files,
    kind: str | None = None,
    *,
    syntax: str | None = None,
    jinja_options: Collection[str] = (),
    project: str = "",
    mapping: TaskMapping | None = None,
) -> Package:
    """Read files into a package. `kind` is what plain text files become, and `syntax` how .md and .txt are read.

    `mapping` says what the columns and words of tasks mean, and is given those that are found.
    """
    if INDEX in files:
        return read_folder(files)
    prompts = PromptReader(files, kind, syntax, jinja_options).read()
    mapping = mapping or TaskMapping()
    reader = _Reader(kind or ("prompt" if syntax else None), syntax, project, mapping, is_beside_prompts=bool(prompts))
    package, used = Package(), {file for prompt in prompts for file in (prompt.file, *prompt.other_files)}
    # Text files come last: what they are depends on what is around them.
    for name in sorted(files.keys() - used, key=lambda name: (_ending(name) in PLAIN_ENDINGS, name)):
        try:
            (reader.read_beside_prompts if prompts else reader.read)(package, name, files[name])
        except Unusable as why:
            package.skipped.append((name, str(why)))
    mapping.require_meanings()
    nenjo_linking.link(package)
    add_templates(package, prompts, files)
    if not package.sections:
        reasons = [f"{where}: Nothing to import: {why}." for where, why in package.skipped[:10]]
        raise BadInput("\n".join(reasons) or "There are no files to import.")
    for section, items in package.sections.items():
        for field in (key_field(section), "id"):
            items[:] = _distinct(items, field)
    return package


def _ending(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


@dataclass
class _Reader:
    """Reads the files that are not another tool's prompts."""

    kind: str | None
    syntax: str | None
    project: str
    mapping: TaskMapping
    is_beside_prompts: bool

    def read_beside_prompts(self, package: Package, name: str, data: bytes) -> None:
        """Read a file only if it is plainly meant for Galley. Settings and test data lie beside prompts too."""
        alone, trial = Package(), replace(self.mapping, found={})
        try:
            replace(self, mapping=trial).read(alone, name, data)
            trial.require_meanings()
        except BadInput as error:
            reason = re.sub(rf"^{re.escape(name)}[:,] ?", "", str(error))
            raise Unusable(f"it is no prompt, and cannot be read as anything else ({reason})") from None
        if not self.project and not all(each.fields.get("project") for each in alone.sections.get("tasks", ())):
            raise Unusable("it is no prompt. If it holds tasks, choose their project")
        package.take(alone)
        self.mapping.found |= trial.found

    def read(self, package: Package, name: str, data: bytes) -> None:
        ending, has_company = _ending(name), bool(package.sections) or self.is_beside_prompts
        if PurePosixPath(name).name.startswith("~$"):
            raise Unusable("it is Excel's lock on an open workbook")
        if ending in (".csv", ".tsv"):
            task_sheets.read_csv(package, name, data, self.mapping)
        elif ending == ".xlsx":
            task_sheets.read_workbook(package, name, data, self.mapping)
        elif ending == ".json":
            self._read_json(package, name, text_of(name, data))
        elif ending == ".md" and is_template_file(text := with_lf(text_of(name, data))):
            _read_exported_template(package, name, text, checksum(data))
        elif ending == ".yaml" and PurePosixPath(name).stem in SECTIONS:
            raise Unusable("it looks like one file of an export, so import the whole folder")
        elif ending in (".yaml", ".yml"):
            nenjo.read_module(package, name, yaml_text.load(name, text_of(name, data)))
        elif ending not in PLAIN_ENDINGS:
            raise Unusable(f"Galley does not read {f'{ending} files' if ending else 'a file with no ending'}")
        elif has_company and describes_the_folder(name):
            raise Unusable("it describes the folder")
        elif has_company and self.kind is None:
            raise Unusable("it would be a prompt, but no syntax or kind of template was chosen")
        else:
            read_prompt(package, name, text_of(name, data), self.kind, self.syntax)

    def _read_json(self, package: Package, name: str, text: str) -> None:
        try:
            value = json_text.parse(text)
        except ValueError as error:
            raise BadInput(f"{name}: {error}") from None
        keys = value.keys() if isinstance(value, dict) else set()
        if inkeep.holds_agents(value):
            inkeep.read_agents(package, Entry(name, value))
        elif "manifest" in keys and "schema" in keys:
            nenjo.read_module(package, name, value)
        elif "prompt_config" not in keys and not keys & _NENJO_KEYS:
            task_json.read_json(package, name, value, self.mapping)
        elif self.is_beside_prompts and "prompt_config" not in keys and not keys >= _NENJO_KEYS:
            raise Unusable("it is no prompt. If it is a Nenjo prompt_config, import it by itself")
        else:
            nenjo.read_role(package, Entry(name, value))


def _read_exported_template(package: Package, name: str, text: str, mark: str) -> None:
    """Read a template's file by itself. It may be from an old export, so it is merged as that would be."""
    item = read_template(name, text)
    # These say what its text means, so a header that leaves them out has the defaults.
    item.fields |= {setting: item.fields.get(setting) for setting in ("syntax", "options", "inputs")}
    item.moved_from = f"templates/{item.fields['name']}.md"
    package.checksums[item.home] = mark
    package.sections.setdefault("templates", []).append(item)


def _distinct(items: list[Item], field: str) -> list[Item]:
    """Drop repeats, such as a header that two agents share. Raise BadInput if two records with one key differ."""
    first: dict[object, Item] = {}
    for position, item in enumerate(items):
        key = item.fields.get(field, position)
        if (other := first.setdefault(key, item)).fields != item.fields:
            raise BadInput(f"{item.origin}: The {field} {key} is also at {other.origin}.")
    return list(first.values())
