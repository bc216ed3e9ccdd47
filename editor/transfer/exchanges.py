"""Remembering which files left and came in, since the files themselves hold no version or time."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction

from editor.models import Exchange, Team
from editor.models.exchanges import Mark, prints_of
from editor.models.plain import record_models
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
    exchanges = []
    for section, items in package.sections.items():
        pks = pks_of(team, section)
        by_file = {f"{section}.yaml": items}
        if section == "templates":
            by_file = {file: [item] for file, item in template_files(package).items()}
        for file, held in by_file.items():
            marks = Exchange.pack(_as_exported(item, key_field(section), pks) for item in held)
            exchanges.append(Exchange(team=team, file=file, checksum=checksum(files[file]), packed_marks=marks))
    remember(team, exchanges)
    Exchange.objects.filter(team=team, checkout=checkout, is_foreign=False).delete()


def _as_exported(item: Item, field: str, pks: dict[str, int]) -> Mark:
    prints = prints_of(item.fields)
    return Mark(item.fields[field], pks.get(item.fields[field], 0), prints, prints)


def pks_of(team: Team, section: str) -> dict[str, int]:
    return dict(record_models()[section].of(team).values_list(key_field(section), "pk"))


@transaction.atomic
def remember(team: Team, exchanges: Collection[Exchange]) -> None:
    """Each takes the place of an older one of the same kind."""
    earlier, outdated = _by_file(team), []
    for new in exchanges:
        alike = [old for old in earlier[new.file] if _kind(old) == _kind(new)]
        outdated += alike or earlier[new.file][: 1 - KEPT_PER_FILE]
    Exchange.objects.filter(pk__in=[old.pk for old in outdated]).delete()
    Exchange.objects.bulk_create(exchanges, batch_size=500)


def _kind(exchange: Exchange) -> tuple[str, str]:
    return exchange.checkout, exchange.origin if exchange.checkout else exchange.checksum


def _by_file(team: Team) -> dict[str, list[Exchange]]:
    found = defaultdict(list)
    for exchange in Exchange.objects.filter(team=team).defer("packed_marks"):
        found[exchange.file].append(exchange)
    return found


def bases_of(team: Team, package: Package) -> tuple[dict[str, Exchange], set[str]]:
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
    return {each.file: each for each in Exchange.objects.in_bulk(chosen).values()}, foreign


def _base_among(earlier: list[Exchange], export: Exchange | None, checkout: str, origin: str) -> Exchange | None:
    for each in reversed(earlier):
        # Another team's file can have the bytes of one's own export, but then it comes from where such files did.
        is_fed = each.is_foreign and (not export or (each.checkout == checkout and each.pk > export.pk))
        if is_fed or (_kind(each) == (checkout, origin) and not each.is_foreign):
            return each
    return export


def imported_whole(team: Team, checkout: str) -> dict[str, str]:
    """By file, the checksum of what was last imported from a checkout. An export loses nothing by overwriting that."""
    imports = Exchange.objects.filter(team=team, checkout=checkout).defer("packed_marks")
    return {each.file: each.checksum if each.is_whole else "" for each in imports}
