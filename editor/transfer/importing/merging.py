"""Merges what has changed here since an export into its folder, so that importing that folder undoes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from editor.models import MergeBase, Ordered, Template, Version
from editor.models.base import MODELS
from editor.models.merge_bases import Fingerprints, RecordBase, fingerprints_of
from editor.transfer.export import latest_records
from editor.transfer.importing.matching import Match, Matcher
from editor.transfer.importing.plan import Plan
from editor.transfer.merge_bases import bases_of, pks_of, remember
from galley.folders.package import SECTIONS, Item, key_field
from galley.records import RECORD_TYPES
from galley.records.record_type import Fields
from galley.records.templates import TEMPLATE_WITH_TEXT
from galley.records.versions import CONTENT
from galley.serving.labels import LATEST
from galley.text.merge import merge
from renderer import BUILTIN_BLOCKS

Rows = dict[str, dict[str, Any]]
# By section and old key, the new key.
Renames = dict[tuple[str, str], str]

# Stands for the fingerprint of a field that has no base. No value has it, so the field counts as changed on both sides.
_UNKNOWN = -1


class Merge:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._team, self._package = plan, plan.member.team, plan.package
        self._bases = bases_of(self._team, self._package)
        self._here: dict[str, Rows] = {}
        self._matches: dict[str, list[Match]] = {}
        matcher = Matcher(self._team, self._package, self._bases)
        for section in (section for section in SECTIONS if section in self._package.sections):
            self._here[section] = latest_records(self._team, section)
            self._matches[section] = list(matcher.matches(section, self._here[section]))
        # A record that was deleted here has a blank new key.
        self._renames: Renames = {
            (match.section, match.key): match.key_here
            for matches in self._matches.values()
            for match in matches
            if match.is_renamed_or_deleted_here and not plan.options.overwrite
        }

    def bring_up_to_date(self) -> None:
        """Leave in the package only what its import should store."""
        if self._plan.options.overwrite:
            return
        for section, matches in self._matches.items():
            left_out = {match.item for match in matches if not self._merge(match)}
            items = self._package.sections[section]
            items[:] = [item for item in items if item not in left_out]
            if items and matches and issubclass(MODELS[section], Ordered):
                self._merge_order(section, items)

    def _merge(self, match: Match) -> bool:
        """Merge one record, and tell whether it is to be imported at all."""
        item, section = match.item, match.section
        key = item.fields[key_field(section)] = self._renames.get((section, match.key), match.key)
        if key != match.key:
            is_edited = not key and match.base is not None and match.fingerprints != match.base.in_file
            fate = f"renamed {key}" if key else "deleted"
            self._plan.keep(item, f"{match.title}: it was {fate} here", is_edited=is_edited, has_base=bool(match.base))
        if not key:
            self._plan.deleted_here.add((section, match.key))
        item.fields = _relinked(section, item.fields, self._renames)
        if here := self._here[section].get(match.key_here):
            for field in self._changed_here(match, here):
                self._keep(match, here, field)
            for field in _kept_along(match) if section == "templates" else ():
                item.fields[field] = here[field]
                match.kept.add(field)
        return bool(key)

    def _changed_here(self, match: Match, here: Fields) -> Iterator[str]:
        """Yield the fields that have changed here since the base, to something else than the file has."""
        section, wanted = match.section, match.item.fields
        now, in_file = fingerprints_of(here), fingerprints_of(wanted)
        # A new key for the record that a field links to is no change to that field.
        by_old_keys = fingerprints_of(_relinked(section, here, self._old_keys)) if self._renames else now
        _, was = self._base_of(match)
        stated = here if self._package.is_complete else [field for field in here if field in wanted]
        for field in (field for field in stated if field not in ("id", key_field(section))):
            is_unchanged = was.get(field) in (now.get(field), by_old_keys.get(field))
            if is_unchanged or now.get(field) == in_file.get(field) or _comes_to(section, field, wanted, here[field]):
                continue
            # An export at a label has no text for a template that is not published.
            if _is_content(section, field) and wanted["source"] is None:
                continue
            if not (section == "templates" and field == "source" and self._builds_on(here, wanted, was.get(field))):
                yield field

    def _keep(self, match: Match, here: Fields, field: str) -> None:
        match.item.fields[field] = here[field]
        match.kept.add(field)
        word = "text" if (match.section, field) == ("templates", "source") else field
        was_in_file = self._base_of(match)[0].get(field)
        has_base, is_edited = was_in_file != _UNKNOWN, match.fingerprints.get(field) != was_in_file
        # People add examples and settings to a prompt here while its text goes on coming from its file.
        is_added_to = match.item.is_prompt_file and field != "source" and not is_edited
        if _is_content(match.section, field) and not is_added_to:
            self._plan.newer_here.add(here["name"])
        if has_base and _is_content(match.section, field) and (label := self._package.label) != LATEST:
            # That version may be older than the export.
            later = f"{match.title}: a later version than the one exported at {label} has changed its {word}"
            self._plan.lines["skipped"].append(later + (", and so has the file" if is_edited else ""))
            self._plan.note_kept(match.item, is_clash=is_edited)
            return
        what = f"{match.title}: its {word} {'changed' if has_base else 'differs'} here"
        self._plan.keep(match.item, what, is_edited=is_edited, has_base=has_base)

    def _base_of(self, match: Match) -> tuple[Fingerprints, Fingerprints]:
        """Return the fingerprints that the file and the stored record last agreed on."""
        if match.base:
            return match.base.in_file, match.base.here
        unknown = dict.fromkeys([*RECORD_TYPES[match.section].fields, *CONTENT], _UNKNOWN)
        if match.section == "templates" and (start := self._never_saved.get(match.key_here)):
            return unknown, fingerprints_of(start)
        return unknown, unknown

    @cached_property
    def _never_saved(self) -> Rows:
        """The initial fields of each template that has no version. A field that still matches was not edited here."""
        return {
            each.name: {
                "kind": each.kind if each.is_builtin else "",
                "description": BUILTIN_BLOCKS[each.name].description if each.is_builtin else "",
                "source": each.default_source,
            }
            for each in Template.of(self._team).filter(latest=None)
        }

    def _builds_on(self, here: Fields, wanted: Fields, base: int | None) -> bool:
        """Tell whether the file's text has each edit that was made here, as it does after a `git pull`."""
        versions = Version.objects.filter(template__team=self._team, template__name=here["name"])
        for source in versions.values_list("source", flat=True).iterator():
            if fingerprints_of({"source": source}).get("source") == base:
                return merge(source, wanted["source"], here["source"]) == (wanted["source"], 0)
        return False

    @cached_property
    def _old_keys(self) -> Renames:
        return {(section, new): old for (section, old), new in self._renames.items() if new}

    def _merge_order(self, section: str, items: list[Item]) -> None:
        here, parent = self._here[section], RECORD_TYPES[section].parent
        in_file = [item.fields["slug"] for item in items]
        was = [self._renames.get((section, base.key), base.key) for base in self._bases[items[0].home].records]
        shared = set(in_file) & set(was or in_file) & here.keys()

        def order(keys: Iterable[str]) -> list[str]:
            return sorted((key for key in keys if key in shared), key=lambda key: str(here[key][parent]))

        if order(here) not in (order(was), order(in_file)):
            place = {key: index for index, key in enumerate(here)}
            items.sort(key=lambda item: place.get(item.fields["slug"], len(place)))
            what = f"{section}: their order {'changed' if was else 'differs'} here"
            self._plan.keep(items[0], what, is_edited=order(in_file) != order(was), has_base=bool(was))

    def remember(self) -> None:
        """Store what each file and the team agree on after the import, as the base of the next."""
        package, by_file = self._package, defaultdict(list)
        for section, matches in self._matches.items():
            here, pks = latest_records(self._team, section), pks_of(self._team, section)
            for match in matches:
                key = self._renames.get((section, match.key), match.key)
                if key in here:
                    by_file[match.item.home].append(self._agreed(match, pks[key], fingerprints_of(here[key])))
                elif match.base or not key:
                    # No record has the primary key 0, so the next import also finds it deleted.
                    by_file[match.item.home].append(match.base or RecordBase(match.key, 0, {}, {}))
        bases = [
            MergeBase(
                team=self._team,
                file=file,
                checksum=package.checksums[file],
                checkout=package.checkout,
                origin=package.exported.get(file, ""),
                is_foreign=self._bases[file].is_foreign,
                is_whole=file not in self._plan.unsettled,
                packed_marks=MergeBase.pack(records),
            )
            for file, records in by_file.items()
            if len(file) <= 200 and file.isprintable()
        ]
        remember(self._team, bases)

    def _agreed(self, match: Match, pk: int, here: Fingerprints) -> RecordBase:
        """Keep the old fingerprint for a field that we did not overwrite, so the next import sees the clash too."""
        agreed = RecordBase(match.key, pk, match.fingerprints, here)
        return (
            agreed.with_fields_of(RecordBase(match.key, pk, *self._base_of(match)), match.kept)
            if match.kept
            else agreed
        )


def _kept_along(match: Match) -> set[str]:
    """Return the settings that make sense only together with what was kept of a template."""
    was_in_file = match.base.in_file.get("source") if match.base else _UNKNOWN
    if "source" in match.kept and match.fingerprints.get("source") != was_in_file:
        # The file's settings were written for its own text, which is not imported.
        return {"syntax", "options", "inputs"}
    return {"syntax", "options"} if match.kept & {"syntax", "options"} else set()


def _is_content(section: str, field: str) -> bool:
    return section == "templates" and field in CONTENT


def _comes_to(section: str, field: str, in_file: Fields, stored: Any) -> bool:
    """Tell whether a file only spells a stored value in another way, such as by leaving out a default."""
    row, errors = (TEMPLATE_WITH_TEXT if section == "templates" else RECORD_TYPES[section]).clean_fields(
        {field: in_file.get(field)}
    )
    is_set = field in RECORD_TYPES[section].links and isinstance(stored, list)
    return not errors and repr(sorted(row[field]) if is_set else row[field]) == repr(stored)


def _relinked(section: str, fields: Fields, renames: Renames) -> dict[str, Any]:
    relinked = dict(fields)
    for field, link in RECORD_TYPES[section].links.items() if renames else ():
        if isinstance(value := fields.get(field), list):
            relinked[field] = sorted((renames.get((link.section, str(key))) or key for key in value), key=str)
        elif value:
            relinked[field] = renames.get((link.section, str(value))) or value
    return relinked
