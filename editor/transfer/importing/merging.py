"""An exported folder grows old. Before it is imported, what has changed here since is merged into it."""

from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from editor.models import MergeBase, Ordered, Version
from editor.models.merge_bases import Fingerprints, Mark, fingerprints_of
from editor.models.serialization import record_models
from editor.transfer.export import latest_records
from editor.transfer.importing.plan import Plan
from editor.transfer.merge_bases import bases_of, pks_of, remember
from galley.folders.package import Item, key_field
from galley.records.shapes import SHAPES, Link
from galley.text.merge import merge

Records = dict[str, dict[str, Any]]
Keys = dict[tuple[str, str], str]


class _Read(NamedTuple):
    """A record as its file has it, and the names of the fields that are kept as they are here."""

    section: str
    item: Item
    key: str
    prints: Fingerprints
    base: Mark | None
    # The key that its base's record has here by now.
    key_here: str
    kept: set[str]

    @property
    def title(self) -> str:
        return f"{record_models()[self.section].noun()} {self.key}"


class Merge:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._team, self._package = plan, plan.member.team, plan.package
        bases, self._foreign = bases_of(self._team, self._package)
        self._marks = {} if plan.options.overwrite else {file: base.marks for file, base in bases.items()}
        # By section and the key in the files: the key here, which is blank for what has been deleted.
        self._keys_now: Keys = {}
        self._read = {section: self._matched(section, items) for section, items in self._package.sections.items()}

    def bring_up_to_date(self) -> None:
        """Leave in the package only what its import should store."""
        for section, items in self._package.sections.items():
            has_base = any(item.home in self._marks for item in items)
            here = latest_records(self._team, section) if has_base else {}
            items[:] = [each.item for each in self._read[section] if self._merge(each, here)]
            if items and has_base and issubclass(record_models()[section], Ordered):
                self._merge_order(section, items, here)

    def _matched(self, section: str, items: list[Item]) -> list[_Read]:
        marks = [mark for file in {item.home for item in items} for mark in self._marks.get(file, ())]
        pks = pks_of(self._team, section) if marks else {}
        keys = {pk: key for key, pk in pks.items()}
        by_key = {mark.key: mark for mark in marks}
        by_id = {mark.in_file["id"]: mark for mark in marks if "id" in mark.in_file}
        found = []
        for item in items:
            key, prints = item.fields[key_field(section)], fingerprints_of(item.fields)
            base = by_id.get(prints.get("id", 0)) or by_key.get(key)
            now = keys.get(base.pk, key if key in pks else "") if base else key
            # Unless the file gives it a new key itself.
            if base and base.key == key != now:
                self._keys_now[section, key] = now
            found.append(_Read(section, item, key, prints, base, now, set()))
        return found

    def _merge(self, read: _Read, records: Records) -> bool:
        """Whether the record is to be imported at all."""
        section, item, key, prints, base, *_ = read
        now = item.fields[key_field(section)] = self._keys_now.get((section, key), key)
        if base and now != key:
            fate = f"renamed {now}" if now else "deleted"
            self._plan.keep(item, f"{read.title}: it was {fate} here", is_edited=not now and prints != base.in_file)
        item.fields = _relinked(section, item.fields, self._keys_now)
        if read.key_here in records and item.home in self._marks:
            self._keep_newer_fields(read, records[read.key_here])
        return bool(now)

    def _keep_newer_fields(self, read: _Read, here: dict[str, Any]) -> None:
        section, item, _, in_file, base, _, kept = read
        was_in_file, was_here = (base.in_file, base.here) if base else ({}, {})
        wanted, is_here = fingerprints_of(item.fields), fingerprints_of(here)
        # A new name for what a field points at is no change to that field.
        by_old_keys = fingerprints_of(_relinked(section, here, self._keys_then)) if self._keys_now else is_here
        for field in (field for field in here if field not in ("id", key_field(section))):
            was, is_edited = was_here.get(field), in_file.get(field) != was_in_file.get(field)
            if was in (is_here.get(field), by_old_keys.get(field)) or is_here.get(field) == wanted.get(field):
                continue
            is_content = section == "templates" and field in ("source", "config")
            # An export at a label has no content for a template that is not published.
            if is_content and (
                item.fields["source"] is None or (field == "source" and self._builds_on(here, item, was))
            ):
                continue
            item.fields[field] = here[field]
            kept.add(field)
            if is_content:
                self._plan.newer_here.add(here["name"])
            word = "text" if is_content and field == "source" else field
            self._plan.keep(item, f"{read.title}: its {word} changed here", is_edited=is_edited)

    def _builds_on(self, here: dict[str, Any], item: Item, base: int | None) -> bool:
        """Whether the file's text has each edit that was made here, as after a `git pull`."""
        versions = Version.objects.filter(template__team=self._team, template__name=here["name"])
        for source in versions.values_list("source", flat=True).iterator():
            if fingerprints_of({"source": source}).get("source") == base:
                return merge(source, item.fields["source"], here["source"]) == (item.fields["source"], 0)
        return False

    @cached_property
    def _keys_then(self) -> Keys:
        return {(section, now): key for (section, key), now in self._keys_now.items() if now}

    def _merge_order(self, section: str, items: list[Item], records: Records) -> None:
        in_file = [item.fields["slug"] for item in items]
        was = [self._keys_now.get((section, mark.key), mark.key) for mark in self._marks[items[0].home]]
        shared, parent = set(in_file) & set(was) & records.keys(), record_models()[section].parent_field

        def order(keys: list[str]) -> list[str]:
            return sorted((key for key in keys if key in shared), key=lambda key: str(records[key][parent]))

        if order(list(records)) not in (order(was), order(in_file)):
            place = {key: index for index, key in enumerate(records)}
            items.sort(key=lambda item: place.get(item.fields["slug"], len(place)))
            self._plan.keep(items[0], f"{section}: their order changed here", is_edited=order(in_file) != order(was))

    def remember(self) -> None:
        """After the import: what each file and the team now agree on."""
        package, marks = self._package, defaultdict(list)
        for section in package.sections:
            records, pks = latest_records(self._team, section), pks_of(self._team, section)
            for read in self._read[section]:
                now = self._keys_now.get((section, read.key), read.key)
                if mark := _agreed(read, pks[now], fingerprints_of(records[now])) if now in records else read.base:
                    marks[read.item.home].append(mark)
        bases = [
            MergeBase(
                team=self._team,
                file=file,
                checksum=package.checksums[file],
                checkout=package.checkout,
                origin=package.exported.get(file, ""),
                is_foreign=file in self._foreign,
                is_whole=file not in self._plan.unsettled,
                packed_marks=MergeBase.pack(held),
            )
            for file, held in marks.items()
            if len(file) <= 200 and file.isprintable()
        ]
        remember(self._team, bases)


def _relinked(section: str, fields: dict[str, Any], keys: Keys) -> dict[str, Any]:
    relinked = dict(fields)
    for field, value in fields.items() if keys else ():
        if isinstance(link := SHAPES[section].get(field), Link):
            named = [
                keys.get((link.section, str(key))) or key for key in (value if isinstance(value, list) else [value])
            ]
            relinked[field] = sorted(named, key=str) if isinstance(value, list) else named[0]
    return relinked


def _agreed(read: _Read, pk: int, here: Fingerprints) -> Mark:
    """What was kept here is still news to the file, so there the old fingerprints stay."""
    olds = (read.base.in_file, read.base.here) if read.base else ({}, {})
    sides = (
        {name: mark for name, mark in new.items() if name not in read.kept}
        | {name: mark for name, mark in old.items() if name in read.kept}
        for new, old in zip((read.prints, here), olds, strict=True)
    )
    return Mark(read.key, pk, *sides)
