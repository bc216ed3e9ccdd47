import click

from editor.site.commands.startup import acting_as_owner
from galley.text.tidying import tidy_name


@click.group()
def token() -> None:
    """Make API tokens."""


@token.command()
@click.option("--team", required=True, type=tidy_name, metavar="SLUG")
@click.option(
    "--level", required=True, type=click.Choice(["viewer", "editor", "publisher", "admin"], case_sensitive=False)
)
@click.option("--name", default="Command line", show_default=True, help="What will use it.")
@click.option("--days", type=click.IntRange(1, 3650), help="How long it lasts.  [default: until it is revoked]")
@click.option("--credentials", is_flag=True, help="Let it resolve MCP and delegation headers.")
@click.option("--service", is_flag=True, help="Make it the team's own, so that it goes on if the owner leaves.")
def create(team: str, level: str, name: str, days: int | None, credentials: bool, service: bool) -> None:
    """Print a new token that acts as the owner, or as a service."""
    with acting_as_owner(team) as member:
        from editor.accounts.actions.tokens import create_token
        from editor.models import Level

        secret = create_token(
            member, name, Level[level.upper()], days=days, resolves_credentials=credentials, is_service=service
        )
        click.echo(secret)
