import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from editor.common.data_folder import data_folder, keep_room_to_start
from editor.site.commands import installation

if TYPE_CHECKING:
    from editor.models import Member


_CANNOT_OPEN = "Cannot open Galley's data"


@contextmanager
def using_the_database(failure: str = _CANNOT_OPEN) -> Iterator[None]:
    """Load Django, which makes a missing data folder."""
    import django

    with explaining_trouble(failure):
        django.setup()
        yield


@contextmanager
def explaining_trouble(failure: str = _CANNOT_OPEN) -> Iterator[None]:
    """Make trouble with the settings, the disk or the database the command's error, in one line."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    from galley.errors import BadInput, Refused

    os.environ["DJANGO_SETTINGS_MODULE"] = "editor.site.settings"
    try:
        yield
    except (ImproperlyConfigured, BadInput, Refused) as error:
        raise click.ClickException(str(error)) from None
    except (OSError, DatabaseError) as error:
        raise click.ClickException(f"{failure}: {' '.join(str(error).split())}") from None


def find_installation(*, may_be_new: bool = False) -> None:
    """Say which installation a command uses, before anything is made. Without `may_be_new`, there must be one."""
    with explaining_trouble():
        if installation.exists():
            click.echo(f"Using the installation in {installation.place()}", err=True)
        elif may_be_new:
            installation.refuse_if_a_server_was_meant()
            click.echo(f"Making a new installation in {installation.place()}", err=True)
        else:
            raise click.ClickException(
                f"There is no installation in {installation.place()}. Set GALLEY_DATA_DIR or GALLEY_DATABASE_URL "
                "as the server has, or make one with: galley serve"
            )


def open_installation() -> None:
    """Load Django, and bring the database up to date."""
    with using_the_database():
        from django.db import connection

        from editor.common.conversation_store import copy_conversations_to, empty_own_file
        from editor.site.database.schema import Schema, setup_lock

        with setup_lock():
            schema = Schema(connection)
            schema.refuse_if_newer("This database")
            installation.ensure_secret_key()
            if schema.applied and schema.pending and connection.vendor == "sqlite":
                _back_up_before_upgrade()
                copy_conversations_to(connection.settings_dict["NAME"])
                empty_own_file()
            schema.migrate()


def open_to_serve() -> None:
    """Open the installation for a process that goes on running, even on a full disk."""
    from editor.site.database.presence import hold_the_data_folder

    if not os.environ.get("GALLEY_DATABASE_URL"):
        keep_room_to_start()
        hold_the_data_folder()
    open_installation()


def _back_up_before_upgrade() -> None:
    from editor.site.database.backups import back_up

    path = data_folder() / f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    back_up(path)
    click.echo(f"Upgrading the database. A backup of it is in {path}", err=True)


@contextmanager
def acting_as_owner(team: str, *, create: bool = False, dry_run: bool = False) -> Iterator["Member"]:
    """Yield the owner's membership of a team. A refusal becomes the command's error.

    With `create`, the caller has found the installation, and a missing team is made in one transaction with the rest.
    With `dry_run`, nothing is kept.
    """
    if not create:
        find_installation()
    open_installation()
    from django.core.exceptions import PermissionDenied, ValidationError

    from editor.accounts.actions.people import ensure_owner
    from editor.accounts.actions.teams import create_team
    from editor.common.refusals import described
    from editor.common.rehearsal import rehearsal
    from editor.common.write_lock import queued_transaction
    from editor.models import Member
    from galley.errors import BadInput, Refused

    memberships = {each.team.slug: each for each in Member.objects.filter(user__is_owner=True).select_related("team")}
    if team not in memberships and not create:
        raise click.ClickException(f"The owner is in no team {team}. Their teams: {', '.join(memberships) or 'none'}.")
    try:
        with rehearsal() if dry_run else queued_transaction() if create else nullcontext():
            yield memberships.get(team) or create_team(ensure_owner()[0], team, team)
        if team not in memberships:
            click.echo(f"new      team {team}")
    except ValidationError as error:
        raise click.ClickException(described(error)) from None
    except (PermissionDenied, BadInput, Refused, OSError) as error:
        raise click.ClickException(str(error)) from None
