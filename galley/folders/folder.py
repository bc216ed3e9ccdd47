"""A package as a folder for git: a file for each template, and a YAML list for each type of record."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from galley.errors import BadInput
from galley.folders.files import CHECKSUMS, Files, checksum, text_of
from galley.folders.package import FORMAT, SECTIONS, Item, Package, key_field
from galley.records import RECORD_TYPES
from galley.records.json_fields import Sample
from galley.serving.labels import LATEST
from galley.text import yaml_text
from galley.text.tidying import with_lf
from renderer import GALLEY, KINDS, MAX_SOURCE_LENGTH

INDEX = "galley.yaml"
_TEMPLATE_FILE = re.compile(r"\s*?---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)


class Unread(NamedTuple):
    """A file or a record that could not be read."""

    section: str
    # None if any record of the section may be missing.
    key: str | None
    message: str


def write_folder(package: Package) -> Files:
    texts = {
        INDEX: yaml_text.dump(
            {"format": package.format} | ({} if package.label == LATEST else {"label": package.label})
        )
    }
    for file, item in template_files(package).items():
        header = dict(item.fields)
        if (source := header.pop("source")) is None:
            header["published"] = False
        texts[file] = f"---\n{yaml_text.dump(header)}---\n{source or ''}"
    for section, items in package.sections.items():
        if items and section != "templates":
            texts[f"{section}.yaml"] = yaml_text.dump([item.fields for item in items])
    return {name: text.encode() for name, text in texts.items()}


def template_files(package: Package) -> dict[str, Item]:
    files = {}
    taken: Counter[str] = Counter()
    for item in package.sections.get("templates", ()):
        name = item.fields["name"]
        # Some file systems cannot tell Triage from triage.
        taken[name.lower()] += 1
        suffix = f".{taken[name.lower()]}" if taken[name.lower()] > 1 else ""
        files[f"templates/{name}{suffix}.md"] = item
    return files


def with_checksums(files: Files) -> Files:
    sums = {name: checksum(data) for name, data in sorted(files.items())}
    return files | {CHECKSUMS: json.dumps(sums, indent=1, ensure_ascii=False).encode() + b"\n"}


def read_checksums(name: str, data: bytes) -> dict[str, str]:
    try:
        return {str(file): mark for file, mark in json.loads(data).items() if re.fullmatch("[0-9a-f]{16}", mark)}
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise BadInput(f"{name}: This is damaged, perhaps by a merge. Restore an earlier copy.") from None


def read_folder(files: Files) -> Package:
    package, unreadable = read_what_can_be_read(files)
    if unreadable:
        raise BadInput("\n".join(each.message for each in unreadable))
    return package


def read_what_can_be_read(files: Files) -> tuple[Package, list[Unread]]:
    """Return a folder's package, and what had to be left out of it."""
    package, unreadable = Package(label=_read_index(files), is_complete=True), []
    package.checksums = {name: checksum(data) for name, data in files.items()}
    for name, data in sorted(files.items()):
        try:
            _read_file(package, name, data)
        except BadInput as error:
            path = PurePosixPath(name)
            section, key = ("templates", path.stem) if path.suffix == ".md" else (path.stem, None)
            unreadable.append(Unread(section, key, str(error)))
    for section, items in package.sections.items():
        by_key: dict[str, Item] = {}
        for item in items:
            if reason := _why_unusable(section, item, by_key):
                unreadable.append(Unread(section, None, f"{item.origin}: {reason}"))
            else:
                by_key[item.fields[key_field(section)]] = item
        items[:] = by_key.values()
    for item in package.sections.get("templates", ()):
        if (home := f"templates/{item.fields['name']}.md") not in files and item.file not in package.exported:
            item.moved_from, package.checksums[home] = home, package.checksums.pop(item.file)
    return package, unreadable


def _read_file(package: Package, name: str, data: bytes) -> None:
    path = PurePosixPath(name)
    if path.parts[0] == "templates" and path.suffix == ".md":
        package.sections.setdefault("templates", []).append(read_template(name, with_lf(text_of(name, data))))
    elif name == f"{path.stem}.yaml" and path.stem in SECTIONS and path.stem != "templates":
        package.sections[path.stem] = _read_records(name, text_of(name, data))
    elif name == CHECKSUMS:
        try:
            package.exported = read_checksums(name, data)
        except BadInput as damage:
            package.notes.append(f"{damage} Until then, Galley cannot tell which export an edited file came from.")
    elif name != INDEX:
        package.skipped.append((name, "it is not a file of Galley's"))


def _read_index(files: Files) -> str:
    if INDEX not in files:
        raise BadInput(f"{INDEX}: There is none here, so this is not a folder that Galley exported.")
    index = yaml_text.load(INDEX, text_of(INDEX, files[INDEX]))
    if not isinstance(index, dict) or type(index.get("format")) is not int:
        raise BadInput(f"{INDEX}:1: It must start with its format, as in format: {FORMAT}.")
    if index["format"] > FORMAT:
        raise BadInput(f"{INDEX}:1: Format {index['format']} is newer than this Galley's {FORMAT}. Upgrade Galley.")
    return str(index.get("label", LATEST))


def is_template_file(text: str) -> bool:
    match = _TEMPLATE_FILE.match(text)
    return bool(match and re.search(rf"^kind: *({'|'.join(KINDS)}) *$", match[1], re.MULTILINE))


def read_template(name: str, text: str) -> Item:
    if not (match := _TEMPLATE_FILE.match(text)):
        raise BadInput(f"{name}:1: A template's file starts with its name and kind, between two lines of ---.")
    header = yaml_text.load(name, text[: match.end(1)])
    kinds = [kind for kind in KINDS if not KINDS[kind].is_field]
    if not isinstance(header, dict) or header.get("kind") not in kinds:
        raise BadInput(f"{name}:2: The header needs a kind: one of {', '.join(kinds)}.")
    if not isinstance(header.get("config") or {}, dict):
        raise BadInput(f"{name}:2: config must be a mapping.")
    source = text[match.end() :]
    if len(source) > MAX_SOURCE_LENGTH:
        raise BadInput(f"{name}: A template holds at most {MAX_SOURCE_LENGTH:,} characters.")
    # An export leaves the default out, and spelling it out is no edit.
    if header.get("syntax") == GALLEY:
        del header["syntax"]
    is_placeholder = header.pop("published", True) is False and not source.strip()
    fields = {"name": PurePosixPath(name).stem, **header, "source": None if is_placeholder else source}
    return Item(fields, name, match[0].count("\n"))


def _read_records(name: str, text: str) -> list[Item]:
    rows, lines = yaml_text.load_with_lines(name, text)
    if rows is not None and not isinstance(rows, list):
        raise BadInput(f"{name}:1: This must be a list of records, each starting with a dash.")
    return [Item(row, f"{name}:{lines[position]}", position=position) for position, row in enumerate(rows or ())]


def _why_unusable(section: str, item: Item, earlier: Mapping[str, Item]) -> str:
    if not isinstance(item.fields, dict):
        return "A record is a mapping of fields."
    key, schema = item.fields.get(field := key_field(section)), item.fields.get("schema") or {}
    if not key or not isinstance(key, str):
        return f"This record needs a {field}, as text."
    if key in earlier:
        return f"The {field} {key} is also at {earlier[key].origin}."
    for name, value in item.fields.items() if isinstance(schema, dict) else ():
        declared = RECORD_TYPES[section].fields.get(name)
        # Read as a number, the version 1.10 would reach a prompt as 1.1.
        if isinstance(value, float) and isinstance(declared, Sample) and declared.is_text(schema):
            return f"Put this {name} in quotes, or give the schema the type number."
    return ""
