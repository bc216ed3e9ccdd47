"""Storing a package: all or nothing, and deleting nothing. A dry run is the same work, rolled back."""

import copy
from collections.abc import Callable

from django.db import transaction

from editor.models import Level, Member
from editor.transfer.importing.merging import Merge
from editor.transfer.importing.plan import Options, Plan
from editor.transfer.importing.publishing import check_release
from editor.transfer.importing.records import import_records
from editor.transfer.importing.tasks import import_tasks
from editor.transfer.importing.templates import import_templates
from galley.folders.package import SECTIONS, Package

__all__ = ["Options", "Plan", "import_package"]

_IMPORTERS = {"templates": import_templates, "tasks": import_tasks}


@transaction.atomic
def import_package(
    member: Member, package: Package, options: Options, advance: Callable[[], None] = lambda: None
) -> Plan:
    """`advance` is called for each record. One that cannot be stored raises BadInput, with its place in the files."""
    member.require(Level.EDITOR)
    member.team.lock()
    member = copy.copy(member)
    member.is_importing = True
    plan = Plan(member, package, options, advance)
    merge = Merge(plan) if package.checksums else None
    if merge:
        merge.bring_up_to_date()
    for section in SECTIONS:
        if package.sections.get(section):
            _IMPORTERS.get(section, import_records)(plan, section)
    # Last, since the package's own scenarios and expectations come after its templates.
    check_release(plan)
    if merge and not options.dry_run:
        merge.remember()
    transaction.set_rollback(options.dry_run)
    return plan
