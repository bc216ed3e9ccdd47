"""Readers that turn each supported file format into a package."""

from pathlib import PurePosixPath

from editor.transfer.readers import inkeep, nenjo, task_json, task_sheets
from editor.transfer.readers.entries import Entry, Unusable
from editor.transfer.readers.prompts import read_prompt
from galley.errors import BadInput
from galley.folders.files import Files, checksum, text_of
from galley.folders.folder import INDEX, is_template_file, read_folder, read_template
from galley.folders.package import SECTIONS, Item, Package, key_field
from galley.text import json_text, yaml_text
from galley.text.tidying import with_lf

_PROMPT_ENDINGS = (".md", ".txt")


def read_package(files: Files, kind: str | None = None) -> Package:
    """Read files into a package. `kind` is the kind of template that plain text files become."""
    if INDEX in files:
        return read_folder(files)
    package = Package()
    # Text files come last: what they are depends on what is around them.
    names = sorted(files, key=lambda name: (_ending(name) in _PROMPT_ENDINGS, name))
    for name in names:
        try:
            _read_file(package, name, files[name], kind)
        except Unusable as why:
            package.skipped.append((name, str(why)))
    if not package.sections:
        reasons = [f"{where}: Nothing to import: {why}." for where, why in package.skipped[:10]]
        raise BadInput("\n".join(reasons) or "There are no files to import.")
    for section, items in package.sections.items():
        for field in (key_field(section), "id"):
            items[:] = _distinct(items, field)
    return package


def _ending(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _read_file(package: Package, name: str, data: bytes, kind: str | None) -> None:
    ending = _ending(name)
    if PurePosixPath(name).name.startswith("~$"):
        raise Unusable("it is Excel's lock on an open workbook")
    if ending in (".csv", ".tsv"):
        task_sheets.read_csv(package, name, text_of(name, data))
    elif ending == ".xlsx":
        task_sheets.read_workbook(package, name, data)
    elif ending == ".json":
        _read_json(package, name, text_of(name, data))
    elif ending == ".md" and is_template_file(text := with_lf(text_of(name, data))):
        # It may be one file of an old export, so it is merged as that would be.
        item = read_template(name, text)
        item.moved_from = f"templates/{item.fields['name']}.md"
        package.checksums[item.home] = checksum(data)
        package.sections.setdefault("templates", []).append(item)
    elif ending == ".yaml" and PurePosixPath(name).stem in SECTIONS:
        raise Unusable("it looks like one file of an export, so import the whole folder")
    elif ending in (".yaml", ".yml"):
        nenjo.read_module(package, name, yaml_text.load(name, text_of(name, data)))
    elif ending not in _PROMPT_ENDINGS:
        raise Unusable("Galley reads .csv, .tsv, .xlsx, .json, .yaml, .md and .txt files")
    elif package.sections and PurePosixPath(name).stem.lower() in ("readme", "changelog", "license"):
        raise Unusable("it describes the folder")
    elif package.sections and kind is None:
        raise Unusable("it would be a prompt, but no kind of template was chosen")
    else:
        read_prompt(package, name, text_of(name, data), kind)


def _read_json(package: Package, name: str, text: str) -> None:
    try:
        value = json_text.parse(text)
    except ValueError as error:
        raise BadInput(f"{name}: {error}") from None
    keys = value.keys() if isinstance(value, dict) else set()
    if "subAgents" in keys:
        inkeep.read_agent(package, Entry(name, value))
    elif "manifest" in keys and "schema" in keys:
        nenjo.read_module(package, name, value)
    elif keys & {"prompt_config", "system_prompt", "developer_prompt", "templates"}:
        nenjo.read_role(package, Entry(name, value))
    else:
        task_json.read_json(package, name, value)


def _distinct(items: list[Item], field: str) -> list[Item]:
    """Drop repeats, such as a header that two agents share. Raise BadInput if two records with one key differ."""
    first: dict[object, Item] = {}
    for position, item in enumerate(items):
        key = item.fields.get(field, position)
        if (other := first.setdefault(key, item)).fields != item.fields:
            raise BadInput(f"{item.origin}: The {field} {key} is also at {other.origin}.")
    return list(first.values())
