"""Importing files that came by the page or the API."""

from collections.abc import Collection
from typing import Any

from editor.models import Member
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options, Plan
from galley.folders.files import Files


def checkout_of(member: Member) -> str:
    """Return the place that a person's uploads come from, and that their downloads go to."""
    return f"member {member.pk}"


def import_upload(
    member: Member, files: Files, *, kind: str, syntax: str, jinja_options: Collection[str], **chosen: Any
) -> Plan:
    # Imported here, because the spreadsheet library would slow every start.
    from editor.transfer.readers import read_package

    options = Options(**chosen)
    package = read_package(
        files, kind or None, syntax=syntax or None, jinja_options=jinja_options, project=options.project
    )
    package.checkout = checkout_of(member)
    return import_package(member, package, options)
