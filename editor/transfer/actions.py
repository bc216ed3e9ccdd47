"""Importing a package, and noting an export. A dry run is the same work, rolled back."""

import copy
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from django.db import transaction

from editor.common.actions import action
from editor.models import Level, Member, MergeBase
from editor.records.proposed import close_overtaken_changes
from editor.transfer.export import export_team
from editor.transfer.importing.merging import Merge
from editor.transfer.importing.plan import Options, Plan
from editor.transfer.importing.prompt_files import fit_to_team
from editor.transfer.importing.prompt_names import PromptNames
from editor.transfer.importing.publishing import check_release
from editor.transfer.importing.records import import_records, import_roles
from editor.transfer.importing.task_choices import remember_choices
from editor.transfer.importing.tasks import import_tasks
from editor.transfer.importing.templates import import_templates
from editor.transfer.merge_bases import bases_for_export, remember
from galley.folders.files import Files
from galley.folders.folder import write_folder
from galley.folders.package import SECTIONS, Package

_IMPORTERS = {"templates": import_templates, "tasks": import_tasks, "roles": import_roles}


@action(Level.EDITOR)
def import_package(
    member: Member, package: Package, options: Options, advance: Callable[[], None] | None = None
) -> Plan:
    """Import a package, calling `advance` for each record. Raise BadInput, with its place, for one that is refused."""
    member = copy.copy(member)
    member.is_importing = True
    plan = Plan(member, package, options, advance)
    (names := PromptNames(plan)).settle()
    fit_to_team(plan)
    merge = Merge(plan) if package.checksums else None
    if merge:
        merge.bring_up_to_date()
    for section in SECTIONS:
        if package.sections.get(section):
            _IMPORTERS.get(section, import_records)(plan, section)
    close_overtaken_changes(member)
    names.remember()
    remember_choices(plan)
    # Last, since the package's own scenarios and expectations come after its templates.
    check_release(plan)
    if merge and not options.dry_run:
        merge.remember()
    transaction.set_rollback(options.dry_run or plan.is_outdated)
    return plan


@contextmanager
def exporting(member: Member, label: str, checkout: str) -> Iterator[Files]:
    """Yield a team's files, and record the export once the `with` block has delivered them."""
    package = export_team(member.team, label)
    files = write_folder(package)
    bases = bases_for_export(member.team, package, files)
    yield files
    note_export(member, bases, checkout)


@action(Level.VIEWER, changes_team=False)
def note_export(member: Member, bases: Collection[MergeBase], checkout: str) -> None:
    remember(member.team, bases)
    MergeBase.objects.filter(team=member.team, checkout=checkout, is_foreign=False).update(is_superseded=True)
