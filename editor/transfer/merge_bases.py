"""Records what each exported or imported file held, as the base that a later import merges against."""

from collections import defaultdict
from collections.abc import Collection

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


def bases_of(team: Team, package: Package) -> tuple[dict[str, MergeBase], set[str]]:
    """Return the base of each of a folder's files that has one, and the files that this team did not export."""
    earlier, chosen, foreign = _by_file(team), [], set()
    for file, current in package.checksums.items():
        origin = package.exported.get(file, "")
        exports = [each for each in earlier[file] if not each.checkout]
        own = [each for each in exports if each.checksum == (origin or current)]
        base = _base_among(earlier[file], own[-1] if own else None, package.checkout, origin)
        chosen += [base.pk] if base else []
        if not own or (base and base.is_foreign):
            foreign.add(file)
    return {each.file: each for each in MergeBase.objects.in_bulk(chosen).values()}, foreign


def _base_among(earlier: list[MergeBase], export: MergeBase | None, checkout: str, origin: str) -> MergeBase | None:
    for each in reversed(earlier):
        # Another team's file can have the same bytes as one of our exports. Its checkout tells the two apart.
        is_from_other_team = each.is_foreign and (not export or (each.checkout == checkout and each.pk > export.pk))
        if is_from_other_team or (_kind(each) == (checkout, origin) and not each.is_foreign):
            return each
    return export


def imported_whole(team: Team, checkout: str) -> dict[str, str]:
    """Return, by file, the checksum last imported in full from a checkout. An export may overwrite such a file."""
    imports = MergeBase.objects.filter(team=team, checkout=checkout).defer("packed_marks")
    return {each.file: each.checksum if each.is_whole else "" for each in imports}
