"""Remembering which files left and came in, since the files themselves hold no version or time."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction

from editor.models import MergeBase, Team
from editor.models.merge_bases import Mark, fingerprints_of
from editor.models.serialization import record_models
from editor.transfer.export import export_team
from galley.folders.files import Files, checksum
from galley.folders.folder import template_files, write_folder
from galley.folders.package import Item, Package, key_field

KEPT_PER_FILE = 30


@contextmanager
def exporting(team: Team, label: str, checkout: str) -> Iterator[Files]:
    """A team's files, which count as exported once the block has delivered them to a checkout."""
    package = export_team(team, label)
    files = write_folder(package)
    yield files
    bases = []
    for section, items in package.sections.items():
        pks = pks_of(team, section)
        by_file = {f"{section}.yaml": items}
        if section == "templates":
            by_file = {file: [item] for file, item in template_files(package).items()}
        for file, held in by_file.items():
            marks = MergeBase.pack(_as_exported(item, key_field(section), pks) for item in held)
            bases.append(MergeBase(team=team, file=file, checksum=checksum(files[file]), packed_marks=marks))
    remember(team, bases)
    MergeBase.objects.filter(team=team, checkout=checkout, is_foreign=False).delete()


def _as_exported(item: Item, field: str, pks: dict[str, int]) -> Mark:
    prints = fingerprints_of(item.fields)
    return Mark(item.fields[field], pks.get(item.fields[field], 0), prints, prints)


def pks_of(team: Team, section: str) -> dict[str, int]:
    return dict(record_models()[section].of(team).values_list(key_field(section), "pk"))


@transaction.atomic
def remember(team: Team, bases: Collection[MergeBase]) -> None:
    """Each takes the place of an older one of the same kind."""
    earlier, outdated = _by_file(team), []
    for new in bases:
        alike = [old for old in earlier[new.file] if _kind(old) == _kind(new)]
        outdated += alike or earlier[new.file][: 1 - KEPT_PER_FILE]
    MergeBase.objects.filter(pk__in=[old.pk for old in outdated]).delete()
    MergeBase.objects.bulk_create(bases, batch_size=500)


def _kind(base: MergeBase) -> tuple[str, str]:
    return base.checkout, base.origin if base.checkout else base.checksum


def _by_file(team: Team) -> dict[str, list[MergeBase]]:
    found = defaultdict(list)
    for base in MergeBase.objects.filter(team=team).defer("packed_marks"):
        found[base.file].append(base)
    return found


def bases_of(team: Team, package: Package) -> tuple[dict[str, MergeBase], set[str]]:
    """For each of a folder's files, where it last met this team; and the files that this team did not export."""
    earlier, chosen, foreign = _by_file(team), [], set()
    for file, current in package.checksums.items():
        origin = package.exported.get(file, "")
        exports = [each for each in earlier[file] if not each.checkout]
        own = [each for each in exports if each.checksum == (origin or current)] or ([] if origin else exports)
        base = _base_among(earlier[file], own[-1] if own else None, package.checkout, origin)
        chosen += [base.pk] if base else []
        if not own or (base and base.is_foreign):
            foreign.add(file)
    return {each.file: each for each in MergeBase.objects.in_bulk(chosen).values()}, foreign


def _base_among(earlier: list[MergeBase], export: MergeBase | None, checkout: str, origin: str) -> MergeBase | None:
    for each in reversed(earlier):
        # Another team's file can have the bytes of one's own export, but then it comes from where such files did.
        is_fed = each.is_foreign and (not export or (each.checkout == checkout and each.pk > export.pk))
        if is_fed or (_kind(each) == (checkout, origin) and not each.is_foreign):
            return each
    return export


def imported_whole(team: Team, checkout: str) -> dict[str, str]:
    """By file, the checksum of what was last imported from a checkout. An export loses nothing by overwriting that."""
    imports = MergeBase.objects.filter(team=team, checkout=checkout).defer("packed_marks")
    return {each.file: each.checksum if each.is_whole else "" for each in imports}
