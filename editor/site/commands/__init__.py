"""The `galley` command. Each subcommand loads Django only when it runs, and only if it needs it."""

import click

from editor.site.commands.accounts import login_link
from editor.site.commands.backups import backup, restore
from editor.site.commands.serve import serve
from editor.site.commands.tokens import token
from editor.site.commands.transfer import export, import_
from editor.site.commands.worker import worker
from galley.commands import offline


@click.group(
    commands=[serve, worker, login_link, token, export, import_, backup, restore, *offline.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="galley-prompts", prog_name="galley")
def main() -> None:
    """Edit your agents' prompt templates, and see exactly what the model will receive."""
