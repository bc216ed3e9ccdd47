"""Records what each exported or imported file held, as the base that a later import merges against."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Q

from editor.models import MergeBase, Team
from editor.models.base import MODELS
from editor.models.merge_bases import RecordBase, fingerprints_of
from galley.folders.files import Files, checksum
from galley.folders.folder import template_files
from galley.folders.package import Item, Package, key_field

KEPT_PER_FILE = 30


def bases_for_export(team: Team, package: Package, files: Files) -> list[MergeBase]:
    bases = []
    for section, items in package.sections.items():
        pks = pks_of(team, section)
        by_file = {f"{section}.yaml": items}
        if section == "templates":
            by_file = {file: [item] for file, item in template_files(package).items()}
        for file, held in by_file.items():
            marks = MergeBase.pack(_as_exported(item, key_field(section), pks) for item in held)
            bases.append(MergeBase(team=team, file=file, checksum=checksum(files[file]), packed_marks=marks))
    return bases


def _as_exported(item: Item, field: str, pks: dict[str, int]) -> RecordBase:
    prints = fingerprints_of(item.fields)
    return RecordBase(item.fields[field], pks.get(item.fields[field], 0), prints, prints)


def pks_of(team: Team, section: str) -> dict[str, int]:
    return dict(MODELS[section].of(team).values_list(key_field(section), "pk"))


def remember(team: Team, bases: Collection[MergeBase]) -> None:
    """Store these bases, each in the place of an older one for the same export or the same checkout."""
    earlier, replaced, surplus = _by_file(team), [], []
    for new in bases:
        alike = [old.pk for old in earlier[new.file] if _kind(old) == _kind(new)]
        replaced += alike
        # Exports and imports are counted apart, so that someone who may only export cannot push out an import's base.
        same_way = [old.pk for old in earlier[new.file] if bool(old.checkout) == bool(new.checkout)]
        surplus += [] if alike else same_way[-KEPT_PER_FILE : 1 - KEPT_PER_FILE]
    MergeBase.objects.filter(Q(pk__in=replaced) | Q(~Q(checkout=""), pk__in=surplus)).delete()
    # An old export keeps its checksum, so that its files are never taken for another team's.
    MergeBase.objects.filter(pk__in=surplus).update(packed_marks=MergeBase.pack([]))
    MergeBase.objects.bulk_create(bases, batch_size=500)


def _kind(base: MergeBase) -> tuple[str, str]:
    return base.checkout, base.origin if base.checkout else base.checksum


def _by_file(team: Team) -> dict[str, list[MergeBase]]:
    found = defaultdict(list)
    for base in MergeBase.objects.filter(team=team).defer("packed_marks"):
        found[base.file].append(base)
    return found


class Bases(NamedTuple):
    """What is known of where one file of a folder came from."""

    records: list[RecordBase]
    # The records of other imports of the same export, whose edits the file may still hold.
    imported_before: list[RecordBase]
    is_foreign: bool


def bases_of(team: Team, package: Package) -> dict[str, Bases]:
    earlier, chosen = _by_file(team), {}
    for file, current in package.checksums.items():
        chosen[file] = _choose(earlier[file], package.checkout, package.exported.get(file, ""), current)
    loaded = MergeBase.objects.in_bulk([each.pk for base, others, _ in chosen.values() for each in (*base, *others)])

    def records(bases: Iterable[MergeBase]) -> list[RecordBase]:
        return [record for base in bases for record in loaded[base.pk].records]

    return {file: Bases(records(base), records(others), foreign) for file, (base, others, foreign) in chosen.items()}


def _choose(
    earlier: list[MergeBase], checkout: str, origin: str, current: str
) -> tuple[list[MergeBase], list[MergeBase], bool]:
    """Return a file's base if it has one, other imports of its export, and whether another team exported it."""
    exports = [each for each in earlier if not each.checkout]
    own = [each for each in exports if each.checksum == (origin or current)][-1:]
    # A file with no origin could be any of our exports, edited. Only its own checkout's imports say anything of it.
    is_foreign = not own and bool(origin or not exports)
    for each in reversed(earlier):
        if each.is_foreign:
            # Another team's file can have the same bytes as one of our exports. Its checkout tells the two apart.
            if is_foreign or (each.checkout == checkout and (not own or each.pk > own[0].pk)):
                return [each], [], True
        elif _kind(each) == (checkout, origin) and not each.is_superseded:
            return [each], [], False
    imports = [each for each in earlier if each.checkout and each.origin == origin and not each.is_foreign]
    return own, imports if own and origin not in ("", current) else [], is_foreign


def imported_whole(team: Team, checkout: str) -> dict[str, str]:
    """Return, by file, the checksum last imported in full from a checkout. An export may overwrite such a file."""
    imports = MergeBase.objects.filter(team=team, checkout=checkout, is_superseded=False).defer("packed_marks")
    return {each.file: each.checksum if each.is_whole else "" for each in imports}
