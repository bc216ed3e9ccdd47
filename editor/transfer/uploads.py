"""Importing files that came by the page or the API."""

from collections.abc import Collection
from contextlib import nullcontext
from functools import partial
from typing import Any

from django.db import OperationalError, connection

from editor.common.rehearsal import rehearsal
from editor.common.threads import TooManyWaiting, stepping_aside
from editor.models import Member
from editor.transfer.actions import import_package
from editor.transfer.apart import run_apart
from editor.transfer.importing.plan import Options, Plan
from editor.transfer.importing.task_choices import remembered_choices
from editor.transfer.task_mapping import Answers, StoppedImport, TaskMapping, UnknownWords
from galley.errors import BadInput
from galley.folders.files import Files

# An import of up to this much is over before another process would have started.
SMALL_FILES, SMALL_BYTES = 20, 20_000


def checkout_of(member: Member) -> str:
    """Return the place that a person's uploads come from, and that their downloads go to."""
    return f"member {member.imports_as or member.pk}"


def is_small(files: Files) -> bool:
    return len(files) <= SMALL_FILES and sum(map(len, files.values())) <= SMALL_BYTES


def import_upload(member: Member, files: Files, **chosen: Any) -> Plan:
    """Import files, in a process of its own unless they are few and short."""
    job = partial(_import, member, files, **chosen)
    if is_small(files) or connection.in_atomic_block:  # Another process could not join the transaction.
        return job()
    try:
        with stepping_aside():
            return run_apart(job)
    except TooManyWaiting:
        raise OperationalError("too many writes are waiting") from None


def _import(
    member: Member,
    files: Files,
    *,
    kind: str,
    syntax: str,
    jinja_options: Collection[str],
    answers: Answers,
    **chosen: Any,
) -> Plan:
    # Imported here, because the spreadsheet library would slow every start.
    from editor.transfer.readers import read_package

    mapping = TaskMapping(answers, remembered_choices(member.team.slug))
    options = Options(**chosen, mapping=mapping)
    try:
        package = read_package(
            files,
            kind or None,
            syntax=syntax or None,
            jinja_options=jinja_options,
            project=options.project,
            mapping=mapping,
        )
        package.checkout = checkout_of(member)
        with rehearsal() if options.dry_run else nullcontext():
            return import_package(member, package, options).outcome
    except BadInput as error:
        raise StoppedImport(str(error), mapping.terms, isinstance(error, UnknownWords)) from None
