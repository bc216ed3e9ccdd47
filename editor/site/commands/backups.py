import os
from pathlib import Path

import click

from editor.common.data_folder import replace_secret_key
from editor.site.commands import installation
from editor.site.commands.startup import find_installation, using_the_database


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, force: bool) -> None:
    """Write the whole installation, with its secret key, to FILE. People may go on working."""
    if file.exists() and not force:
        raise click.ClickException(f"{file} exists. Choose another name, or replace it with --force.")
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    find_installation()
    with using_the_database("Cannot make the backup"):
        from editor.site.database.backups import back_up
        from editor.site.database.schema import setup_lock

        with setup_lock():
            installation.ensure_secret_key()
        back_up(file)
    click.echo(f"Wrote {file}. It holds the secret key, so keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace the data that is there. Stop Galley first.")
def restore(file: Path, force: bool) -> None:
    """Bring back a backup, into SQLite or PostgreSQL."""
    from editor.site.database.presence import while_stopped

    with using_the_database("Cannot restore the backup"), while_stopped():
        from editor.site.database import backups

        key = backups.restore(file, overwrite=force)
        given_key = os.environ.get("GALLEY_SECRET_KEY")
        if not given_key:
            replace_secret_key(key)
            advice = "Its secret key is now the one in the data folder."
        elif given_key == key:
            advice = "GALLEY_SECRET_KEY is the key that it was made under."
        else:
            advice = (
                "It was made under another secret key, without which its stored credentials cannot be read.\n"
                f"Before you start Galley, set GALLEY_SECRET_KEY to what this prints: unzip -p {file} secret-key"
            )
    click.echo(f"Restored {file} into {installation.place()}. {advice}")
