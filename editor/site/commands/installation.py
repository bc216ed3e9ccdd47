"""Finding the installation that a command works on, and its secret key."""

import os

import click

from editor.common.data_folder import has_database, location, new_secret_key


def place() -> str:
    """Say where the data is, without the database's password. On PostgreSQL, Django must be loaded."""
    if not os.environ.get("GALLEY_DATABASE_URL"):
        return str(location())
    from django.db import connection

    database = connection.settings_dict
    return f"the PostgreSQL database {database['NAME']} on {database['HOST'] or 'this machine'}"


def exists() -> bool:
    """Tell whether there is an installation, without making its folder or its tables. It begins with its owner."""
    if not (os.environ.get("GALLEY_DATABASE_URL") or has_database()):
        return False
    import django
    from django.db import connection

    django.setup()
    return "editor_user" in connection.introspection.table_names() and _has_row("editor_user", "is_owner")


def refuse_if_a_server_was_meant() -> None:
    """Refuse to make an installation for someone whose environment is a client's."""
    has_place = os.environ.get("GALLEY_DATA_DIR") or os.environ.get("GALLEY_DATABASE_URL")
    sign = "GALLEY_TOKEN" if has_place or os.environ.get("GALLEY_TOKEN") else "GALLEY_URL"
    if os.environ.get(sign):
        raise click.ClickException(
            f"There is no installation in {place()}, and this command does not call a server. Nothing was changed. "
            f"To import into a server, use its Import page or POST /api/v1/import. To make one here, unset {sign}."
        )


def ensure_secret_key() -> None:
    """Replace a lost secret key, unless data is sealed under it. Call this under the setup lock."""
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured

    try:
        settings.SECRET_KEY  # noqa: B018
    except ImproperlyConfigured:
        lost = f"The secret key in {location() / 'secret-key'} is missing or empty"
        if sealed := _sealed_data():
            raise click.ClickException(
                f"{lost}, and the {sealed} cannot be read without it. Put it back from a backup, or set "
                "GALLEY_SECRET_KEY. If it is lost for good, write a new one there, and enter the credentials again."
            ) from None
        settings.SECRET_KEY = new_secret_key()
        click.echo(f"{lost}, so there is a new one. Everyone must sign in again.", err=True)


def warn_of_another_key() -> None:
    """Say so if credentials were sealed under another key. It is no error, since that is how a lost key is replaced."""
    from editor.models import Credentialed
    from editor.models.base import MODELS

    holders = (model for model in MODELS.values() if issubclass(model, Credentialed))
    if any(
        row.opened_credential() is None for model in holders for row in model._default_manager.exclude(credential="")
    ):
        advice = "Start Galley with that key, or enter them again."
        click.echo(f"Some stored credentials cannot be read: they are under another secret key. {advice}", err=True)


def _sealed_data() -> str | None:
    """Name some data that is sealed. The tables may be an older release's, so this asks them and not the models."""
    from django.db import connection

    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            columns = {column.name for column in connection.introspection.get_table_description(cursor, table)}
            if "credential" in columns and _has_row(table, "credential != ''"):
                return "stored credentials"
            if table == "editor_capture" and _has_row(table, "content != ''"):
                return "captured renders"
    return None


def _has_row(table: str, condition: str) -> bool:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} WHERE {condition} LIMIT 1")
        return cursor.fetchone() is not None
