from typing import TYPE_CHECKING

import click

from editor.site.commands.startup import find_installation, open_installation

if TYPE_CHECKING:
    from editor.models import User


def sign_in_url(user: "User") -> str:
    from django.conf import settings
    from django.urls import reverse

    from editor.accounts.actions.people import make_sign_in_link

    return settings.GALLEY_URL + reverse("sign-in-link", args=[make_sign_in_link(user)])


@click.command()
@click.argument("user", required=False)
def login_link(user: str | None) -> None:
    """Print a one-time sign-in link for USER, or for the owner."""
    find_installation()
    open_installation()
    from editor.models import User

    person = User.named(user) if user else User.objects.filter(is_owner=True).first()
    if not person:
        raise click.ClickException(f"There is no user {user}.")
    click.echo(sign_in_url(person))
