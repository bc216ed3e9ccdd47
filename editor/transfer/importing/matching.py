"""Finds the stored record that each of a folder's records stands for, though either may have been renamed since."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from editor.models import Entry, Team
from editor.models.merge_bases import Fingerprints, RecordBase, fingerprints_of
from editor.transfer.merge_bases import Bases, pks_of
from galley.folders.package import Item, Package, key_field
from galley.records import RECORD_TYPES
from galley.records.record_type import Fields


class Match(NamedTuple):
    section: str
    item: Item
    # The key and the fingerprints of the record as its file has it.
    key: str
    fingerprints: Fingerprints
    base: RecordBase | None
    # The key that the stored record has by now; blank if it was deleted.
    key_here: str
    # The fields in which the stored record's value is kept.
    kept: set[str]

    @property
    def title(self) -> str:
        return f"{RECORD_TYPES[self.section].noun} {self.key}"

    @property
    def is_renamed_or_deleted_here(self) -> bool:
        """Whether Galley renamed or deleted the record. False if it is the file that gives it a new key."""
        return self.key != self.key_here and (not self.base or self.base.key == self.key)


class Matcher:
    def __init__(self, team: Team, package: Package, bases: Mapping[str, Bases]) -> None:
        self._team, self._package, self._bases = team, package, bases
        self._deleted: set[tuple[str, str]] = set()

    def matches(self, section: str, here: Mapping[str, Fields]) -> Iterator[Match]:
        """Match a section's records. Call it for a parent's section before that of its parts."""
        items = [item for item in self._package.sections[section] if item.home in self._bases]
        pks, files = pks_of(self._team, section), [self._bases[file] for file in {item.home for item in items}]
        bases = [base for file in files for base in file.records]
        imported_before = defaultdict(list)
        for imported in (each for file in files for each in file.imported_before):
            imported_before[imported.key].append(imported)
        by_key = {base.key: base for base in bases}
        by_id = {base.in_file["id"]: base for base in bases if "id" in base.in_file}
        keys_by_pk = {pk: key for key, pk in pks.items()}
        keys_by_id = {row["id"]: key for key, row in here.items() if "id" in row}
        for item in items:
            key, fingerprints = item.fields[key_field(section)], fingerprints_of(item.fields)
            base = by_id.get(fingerprints.get("id", 0)) or by_key.get(key)
            for imported in imported_before[key]:
                base = _with_edits_of(imported, base, fingerprints)
            if base:
                key_here = keys_by_pk.get(base.pk, key if key in pks else "")
            elif str(item.fields.get("id")) in keys_by_id:
                key_here = keys_by_id[item.fields["id"]]
            else:
                key_here = self._by_the_log(section, item, pks) if key not in pks and self._may_be_old(item) else key
            if not key_here:
                self._deleted.add((section, key))
            yield Match(section, item, key, fingerprints, base, key_here, set())

    def _may_be_old(self, item: Item) -> bool:
        """Tell whether a record may be from an export whose base is gone, rather than newly written."""
        exported = self._package.exported
        return not self._bases[item.home].records and (not exported or item.home in exported)

    def _by_the_log(self, section: str, item: Item, stored: Container[str]) -> str:
        """Return what became of a key that no record here has: a new key, "" for deleted, or itself if it is new."""
        declaration = RECORD_TYPES[section]
        if (parent := declaration.parent) and (
            (declaration.links[parent].section, str(item.fields.get(parent))) in self._deleted
        ):
            return ""
        key = item.fields[declaration.key]
        for old, new in self._key_changes[declaration.noun]:
            if old == key:
                key = new
        return key if key in stored or key == item.fields[declaration.key] else ""

    @cached_property
    def _key_changes(self) -> Mapping[str, list[tuple[str, str]]]:
        """By noun and oldest first, each key that was changed or deleted, with what it became."""
        keys = {each.noun: each.key for each in RECORD_TYPES.values()}
        entries = self._team.activity.filter(verb__in=[Entry.Verb.CHANGED, Entry.Verb.DELETED]).order_by("pk")
        found: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for noun, changes in entries.values_list("noun", "changes").iterator():
            found[noun] += [(old, new) for label, old, new in changes if label == keys.get(noun)]
        return found


def _with_edits_of(imported: RecordBase, base: RecordBase | None, in_file: Fingerprints) -> RecordBase:
    """Move a base up to an earlier import wherever the file still has that import's edit, so as not to repeat it."""
    if not base:
        return imported
    fields = {field for field in in_file | base.in_file if base.in_file.get(field) != in_file.get(field)}
    return base.with_fields_of(
        imported, {field for field in fields if imported.in_file.get(field) == in_file.get(field)}
    )
