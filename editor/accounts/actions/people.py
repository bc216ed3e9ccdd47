"""Changes to a person's account, which belongs to no team."""

from datetime import timedelta

from django.utils import timezone

from editor.accounts.secrets import digest, new_secret
from editor.common.write_lock import queued_transaction
from editor.models import SignInLink, User

LINK_LIFETIME = timedelta(hours=24)


@queued_transaction()
def ensure_owner() -> tuple[User, bool]:
    """Return the installation's owner, and whether this call made them. They start with no password."""
    if owner := User.objects.filter(is_owner=True).first():
        return owner, False
    owner = User(username="owner", is_owner=True)
    owner.set_unusable_password()
    owner.save()
    return owner, True


@queued_transaction()
def make_sign_in_link(user: User) -> str:
    """Create a one-time sign-in link and return its secret."""
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
    secret = new_secret()
    SignInLink.objects.create(user=user, digest=digest(secret), expires_at=timezone.now() + LINK_LIFETIME)
    return secret


@queued_transaction()
def use_sign_in_link(secret: str) -> User | None:
    links = SignInLink.objects.filter(digest=digest(secret), expires_at__gt=timezone.now())
    link = links.select_for_update().first()
    if link:
        link.delete()
    return link.user if link else None


@queued_transaction()
def set_password(user: User, password: str) -> None:
    """Set a password, and delete the user's unused sign-in links."""
    user.set_password(password)
    user.save(update_fields=["password"])
    SignInLink.objects.filter(user=user).delete()


@queued_transaction()
def update_profile(user: User) -> None:
    user.claim_username()
    user.save(update_fields=["username", "name", "email", "wants_review_mail"])
