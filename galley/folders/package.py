"""Records outside the database: what is read from files, and what an export or a bundle holds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from galley.errors import NotFound
from galley.records import RECORD_TYPES, carried_by
from galley.records.record_type import Carrier, Fields
from galley.records.versions import dumped_settings
from galley.serving.labels import LATEST, PRODUCTION, LabelIndex
from galley.serving.snapshots import TemplateSnapshot
from galley.serving.store import MemoryStore

# The newest format of folders and bundles. Format 2 adds the kind `prompt`, and `syntax`, `options` and `inputs`,
# and the variable `routine.steps`.
FORMAT = 2
SECTIONS = tuple(carried_by(Carrier.EXPORT))


def key_field(section: str) -> str:
    return RECORD_TYPES[section].key


@dataclass(eq=False)
class Item:
    """One record in its plain shape. A template also has `source` (None if it is not published) and its settings."""

    fields: dict[str, Any]
    # Where it was read, as a message would name it: "tasks.yaml:12".
    origin: str = ""
    # For a template: how many lines of its file come before its source, if the source's lines are the file's.
    header_lines: int | None = None
    # For a record from a folder: its place in its file's list.
    position: int = 0
    # Where the export put its file, if that has been moved.
    moved_from: str = ""
    # For a prompt that was written for another tool: the names in its text that are to be inputs.
    free_names: list[str] | None = None
    # For such a prompt: a message for each thing in its file that could not be converted.
    unconverted: Sequence[str] = ()
    # For such a prompt: whether it has no name of its own, and so takes its file's.
    is_named_after_file: bool = False

    @property
    def is_prompt_file(self) -> bool:
        return self.free_names is not None

    @property
    def file(self) -> str:
        return re.sub(r":\d+$", "", self.origin)

    @property
    def home(self) -> str:
        """The file name under which its merge base is stored."""
        return self.moved_from or self.file


@dataclass
class Package:
    sections: dict[str, list[Item]] = field(default_factory=dict)
    # The label that its templates were taken at.
    label: str = LATEST
    # The templates that lack that label, and so were taken at production. Only a bundle says which they are.
    borrowed: Collection[str] = ()
    # Whether a field that a record leaves out is blank, rather than not mentioned.
    is_complete: bool = False
    # For a folder, each file's checksum: as it is now, and as it was exported.
    checksums: dict[str, str] = field(default_factory=dict)
    exported: dict[str, str] = field(default_factory=dict)
    # A short name for where it was read from, which tells one copy of an export from another.
    checkout: str = "unknown"
    # The name of the folder that it was read from, if that is known.
    folder: str = ""
    # What was left out: where, and why.
    skipped: list[tuple[str, str]] = field(default_factory=list)
    # What its reader wants the importer to know, such as columns that were not used.
    notes: list[str] = field(default_factory=list)

    @property
    def format(self) -> int:
        """The oldest format that holds it, so that an older Galley reads what it can, and misreads nothing."""
        rows = (item.fields for section in ("templates", "scenarios") for item in self.sections.get(section, ()))
        has_new_fields = any(row.get("kind") == "prompt" or row.get("syntax") or row.get("inputs") for row in rows)
        return 2 if has_new_fields or self._reads_unlisted() else 1

    def _reads_unlisted(self) -> bool:
        store = PackageStore(self)
        members = [name.rpartition(".")[2] for name in store.declarations.unlisted]
        # Parsing every template would slow an export.
        likely = (each for each in store.snapshots.values() if any(name in each.source for name in members))
        return any(store.declarations.unlisted_in(each.parsed.uses) for each in likely)

    def add(self, section: str, fields: dict[str, Any], origin: str = "") -> None:
        self.sections.setdefault(section, []).append(Item(fields, origin))

    def take(self, other: "Package") -> None:
        """Add all that was read into another package."""
        for section, items in other.sections.items():
            self.sections.setdefault(section, []).extend(items)
        self.checksums |= other.checksums
        self.skipped += other.skipped
        self.notes += other.notes


class PackageStore(MemoryStore):
    """A store that serves a package's templates, under the package's label and as production."""

    def __init__(self, package: Package) -> None:
        super().__init__(lambda section: [item.fields for item in package.sections.get(section, ())])
        self.package = package

    def label_index(self, label: str, names: Collection[str]) -> LabelIndex:
        if label not in (self.package.label, PRODUCTION):
            raise NotFound(f"These templates were taken at {self.package.label}, not at {label}.")
        return self._label_index if label == self.package.label else LabelIndex({PRODUCTION: self.snapshots})

    @cached_property
    def _label_index(self) -> LabelIndex:
        index, borrowed = LabelIndex(), set(self.package.borrowed)
        for name, snapshot in self.snapshots.items():
            index.put(PRODUCTION if name in borrowed else self.package.label, name, snapshot)
        return index

    @cached_property
    def snapshots(self) -> dict[str, TemplateSnapshot]:
        return {row["name"]: _snapshot(row) for row in self.rows("templates") if row.get("source") is not None}


def _snapshot(row: Fields) -> TemplateSnapshot:
    return TemplateSnapshot(
        row["name"],
        row["kind"],
        row.get("version", 0),
        row["source"],
        row.get("description") or "",
        **dumped_settings(row),
    )
