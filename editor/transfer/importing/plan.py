import copy
import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from editor.common.actions import all_or_nothing
from editor.common.refusals import described
from editor.models import Member, Record, Release, Task
from editor.models.base import MODELS
from editor.publishing.affected import AffectedTemplates
from editor.transfer.task_mapping import TaskMapping
from editor.transfer.task_rows import TaskRow
from galley.errors import BadInput
from galley.folders.package import Item, Package
from galley.records import RECORD_TYPES

OUTCOMES = ("new", "changed", "unchanged", "skipped")
OVERWRITING = "What is here was kept. If the files are right, import them again with overwrite."


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    # The project of tasks whose file names none.
    project: str = ""
    # Declare the unknown variables that the templates use.
    declare: bool = False
    # The label to publish the templates under.
    publish: str = ""
    # Why to publish although expectations fail.
    reason: str = ""
    # Let the files undo what has been changed here since.
    overwrite: bool = False
    # The `fingerprint` of the plan that someone has agreed to. If the import would do anything else, it does nothing.
    agreed: str = ""
    # What the columns and words of tasks were read as.
    mapping: TaskMapping = field(default_factory=TaskMapping)


@dataclass
class Plan:
    """What an import did, or in a dry run would do."""

    member: Member
    package: Package
    options: Options
    advance: Callable[[], None] | None
    lines: dict[str, list[str]] = field(default_factory=lambda: {outcome: [] for outcome in OUTCOMES})
    notes: list[str] = field(default_factory=list)
    # Unknown variables that could be declared, and were not.
    declarable: list[str] = field(default_factory=list)
    # What was published, or sent for review.
    release: Release | None = None
    # The templates that a published release touches.
    affected: AffectedTemplates | None = None
    # The files that hold something which was not imported.
    unsettled: set[str] = field(default_factory=set)
    has_clash: bool = False
    # Whether the team's remembered mapping changes.
    changes_choices: bool = False
    # By section and key, the files' records that are not here: new ones that were skipped, and ones deleted here.
    not_created: set[tuple[str, str]] = field(default_factory=set)
    deleted_here: set[tuple[str, str]] = field(default_factory=set)
    # The templates whose text or config here was kept, and so is not the file's to publish.
    newer_here: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.lines["skipped"] += [f"{origin}: {why}" for origin, why in self.package.skipped]
        self.notes += self.package.notes

    def report(self, outcome: str, record: Record, detail: str = "") -> None:
        self.lines[outcome].append(f"{record.noun()} {record.key}" + (f": {detail}" if detail else ""))
        if self.advance:
            self.advance()

    def report_changes(self, record: Record, *, is_new: bool, changed: list[str]) -> None:
        outcome = "new" if is_new else "changed" if changed else "unchanged"
        added = f"“{record}”, in {record.parent}" if isinstance(record, Task) else ""
        self.report(outcome, record, added if is_new else ", ".join(changed))

    def storing_many(self) -> AbstractContextManager[None]:
        """Below an admin, a record may be refused and skipped, so each must be able to roll back alone."""
        return all_or_nothing() if self.member.is_admin else nullcontext()

    def fields_for(self, model: type[Record], item: Item) -> dict[str, Any]:
        """Return what an item says of its record. In a whole export, a field that is left out is blank."""
        blanks = (
            dict.fromkeys(name for name in model.declaration.fields if name != "id") if self.package.is_complete else {}
        )
        return blanks | item.fields

    def skip(self, item: Item, record: Record, why: str) -> None:
        self.unsettled.add(item.home)
        self.report("skipped", record, why)

    def skip_if_orphaned(self, section: str, item: Item) -> bool:
        """Skip a record that links to one which is in the files but not here, and tell whether it does."""
        declaration = RECORD_TYPES[section]
        for name, link in declaration.links.items() if self.not_created or self.deleted_here else ():
            value = item.fields.get(name)
            for key in map(str, value if isinstance(value, list) else [value]):
                if (is_deleted := (link.section, key) in self.deleted_here) or (link.section, key) in self.not_created:
                    own_key, fate = str(item.fields.get(declaration.key)), "deleted here" if is_deleted else "skipped"
                    needed = f"{RECORD_TYPES[link.section].noun} {key}"
                    self.lines["skipped"].append(
                        f"{declaration.noun} {own_key}: it needs the {needed}, which was {fate}"
                    )
                    self.unsettled.add(item.home)
                    self.has_clash |= is_deleted
                    if not MODELS[section].find(self.member.team, own_key):
                        self.not_created.add((section, own_key))
                    return True
        return False

    def keep(self, item: Item, what: str, *, is_edited: bool = False, has_base: bool = True) -> None:
        """Report that Galley's value was kept. It is a clash if the file was edited too, or has no base to tell by."""
        if has_base:
            was_exported = bool(item.exported) if isinstance(item, TaskRow) else not item.is_prompt_file
            since = "the export" if was_exported else "the last import"
            self.lines["skipped"].append(f"{what} since {since}{', and in the file too' if is_edited else ''}")
        else:
            self.lines["skipped"].append(f"{what}, and no export or import on record shows that the file is newer")
        self.note_kept(item, is_clash=is_edited or not has_base)

    def note_kept(self, item: Item, *, is_clash: bool) -> None:
        if OVERWRITING not in self.notes:
            self.notes.append(OVERWRITING)
        if is_clash:
            self.unsettled.add(item.home)
            self.has_clash = True

    @property
    def outcome(self) -> "Plan":
        """A copy without the package's records, to hand to another process."""
        light = copy.copy(self)
        light.package, light.advance = Package({section: [] for section in self.package.sections}), None
        light.affected = None
        return light

    @property
    def summary(self) -> str:
        return ", ".join(f"{len(lines):,} {outcome}" for outcome, lines in self.lines.items())

    @property
    def fingerprint(self) -> str:
        done = [self.lines["new"], self.lines["changed"], str(self.release)]
        return hashlib.sha256(json.dumps(done).encode()).hexdigest()

    @property
    def is_outdated(self) -> bool:
        return not self.options.dry_run and self.options.agreed not in ("", self.fingerprint)

    @property
    def changes_anything(self) -> bool:
        return bool(self.lines["new"] or self.lines["changed"] or self.release or self.changes_choices)


@contextmanager
def blamed_on(origin: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise BadInput(f"{origin}: {described(error)}") from None
