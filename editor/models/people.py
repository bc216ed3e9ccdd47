import copy
import json
import unicodedata
import uuid
from typing import TYPE_CHECKING, ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection, models
from django.utils import timezone

from editor.models.fields import Line, Words
from galley.records.levels import Level
from galley.serving.labels import PRODUCTION

if TYPE_CHECKING:
    from editor.models.releases import Release


LEVEL_CHOICES = [(level.value, level.label) for level in Level]


def without_case(username: str) -> str:
    """Return what all the ways of writing a username, in capitals or not, have in common."""
    # Going through capitals, and dropping the dot that İ leaves behind, covers Turkish too.
    folded = unicodedata.normalize("NFKC", username).upper().casefold().replace("i\N{COMBINING DOT ABOVE}", "i")
    return unicodedata.normalize("NFKC", folded)


class User(AbstractBaseUser):
    """A person, or the service that a service token acts as."""

    username = Line(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    name = Line(blank=True, help_text="How your team sees you.")
    email = models.EmailField(blank=True, help_text="For resetting a forgotten password.")
    wants_review_mail = models.BooleanField("mail me when a review waits for me", default=True)
    is_owner = models.BooleanField(default=False, editable=False)
    # For a service, the person who made its token, or whose token it was.
    maker = models.ForeignKey("self", models.PROTECT, related_name="+", null=True, blank=True, editable=False)

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()
    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return f"{self.name} (service)" if self.is_service else self.name or self.username

    def clean(self) -> None:
        super().clean()
        # Version 0.1 allowed both Ann and ann, and each may keep their name.
        ids = self._ids_by_spelling(self.username)
        is_unchanged = (self.username, self.pk) in ids.items()
        if not is_unchanged and set(ids.values()) - {self.pk}:
            raise ValidationError({"username": "A user with this username already exists, in capitals or not."})

    def claim_username(self) -> None:
        """Validate the user, and keep everyone else from taking a username until this transaction ends."""
        User.objects.select_for_update(no_key=True).filter(is_owner=True).first()
        self.full_clean()

    @classmethod
    def named(cls, username: str) -> Self | None:
        """Return the person with exactly this username, or else the only one who has it in another letter case."""
        ids = cls._ids_by_spelling(username)
        if username in ids:
            return cls.objects.get(pk=ids[username])
        return cls.objects.get(pk__in=ids.values()) if len(ids) == 1 else None

    @classmethod
    def _ids_by_spelling(cls, username: str) -> dict[str, int]:
        # In Python, since SQLite knows the case only of ASCII letters, and PostgreSQL goes by its locale.
        wanted, people = without_case(username), cls.objects.filter(maker=None).values_list("username", "pk")
        return {name: pk for name, pk in people if without_case(name) == wanted}

    @property
    def is_service(self) -> bool:
        return self.maker_id is not None

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        """Whether Django lets them sign in."""
        return not self.is_service


class SignInLink(models.Model):
    """A link that signs one person in, once. Only a digest of its secret is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"sign-in link for {self.user}"


class Team(models.Model):
    name = Line()
    slug = models.SlugField(unique=True, allow_unicode=True, help_text="Its address in links and commands.")
    reviewed_labels = Words("labels that need approval")
    capture_until = models.DateTimeField(null=True, blank=True, editable=False)
    # Each change renews one of these, so that anything read under them can be cached by them.
    revision = models.UUIDField(default=uuid.uuid4, editable=False)
    task_revision = models.UUIDField(default=uuid.uuid4, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def level_to_remove(self, label: str) -> Level:
        return Level.ADMIN if label in self.reviewed_labels else Level.PUBLISHER

    @property
    def people(self) -> "models.QuerySet[Member]":
        """The members who are persons, and not services."""
        return self.members.filter(user__maker=None)

    @property
    def waiting_reviews(self) -> "models.QuerySet[Release]":
        return self.releases.filter(state="waiting")

    @property
    def label_names(self) -> list[str]:
        """Production and staging, then the team's own."""
        in_use = self.labels.values_list("name", flat=True).distinct()
        return list(dict.fromkeys([PRODUCTION, "staging", *self.reviewed_labels, *in_use]))

    # The next two methods use raw SQL, which is quicker: other writers are waiting.

    def lock(self) -> None:
        """Hold the team's row until this transaction ends. On SQLite, a transaction holds the whole database."""
        if connection.features.has_select_for_update:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM editor_team WHERE id = %s FOR NO KEY UPDATE", [self.pk])

    def renew_revision(self, *, only_tasks: bool = False) -> None:
        """Outdate what is cached of the team, on every node."""
        column = "task_revision" if only_tasks else "revision"
        setattr(self, column, new := uuid.uuid4())
        with connection.cursor() as cursor:
            cursor.execute(f"UPDATE editor_team SET {column} = %s WHERE id = %s", [new.hex, self.pk])


class Member(models.Model):
    """A person or a service in a team. Every action is done by one, and every record is reached through one."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES)
    # For a service, its maker's id as a member. Its imports go on from theirs, also once they have left.
    imports_as = models.PositiveBigIntegerField(null=True, blank=True, editable=False)

    # The name of the token through which they act, if any.
    via = ""
    is_importing = False
    runs_fetchers = True
    # Whether they are making a change that a review has approved.
    is_approving = False

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "team"], name="one_membership")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def can_edit(self) -> bool:
        return self.level >= Level.EDITOR

    @property
    def can_publish(self) -> bool:
        return self.level >= Level.PUBLISHER

    @property
    def is_admin(self) -> bool:
        return self.level >= Level.ADMIN

    def refresh_rights(self) -> None:
        """Reload the member's level, and the team's revisions and labels that need approval."""
        with connection.cursor() as cursor:  # Raw SQL is quicker, and other writers are waiting.
            cursor.execute(
                "SELECT level, reviewed_labels, revision, task_revision"
                " FROM editor_member JOIN editor_team ON editor_team.id = team_id WHERE editor_member.id = %s",
                [self.pk],
            )
            found = cursor.fetchone()
        if not found:
            raise PermissionDenied("You are no longer in this team.")
        self.level, self.team.reviewed_labels = min(self.level, found[0]), json.loads(found[1])
        self.team.revision, self.team.task_revision = (uuid.UUID(str(each)) for each in found[2:])

    def require(self, level: Level) -> None:
        if self.level < level:
            advice = f"This token acts at the {Level(self.level).label.lower()} level." if self.via else "Ask an admin."
            raise PermissionDenied(f"This needs the {level.label.lower()} level. {advice}")


class Invitation(models.Model):
    """A single-use link into a team. It ends with the membership of the admin who made it."""

    invited_by = models.ForeignKey(Member, models.CASCADE, related_name="invitations")
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES, default=Level.EDITOR.value)
    email = models.EmailField(blank=True)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    # A used invitation stays, so that someone whose reply was lost can send the form again.
    used_by = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, editable=False, related_name="+")

    def __str__(self) -> str:
        return f"{self.email or 'someone'} as {self.get_level_display().lower()}"


class Token(models.Model):
    """Lets a program act as a member: a person, or a service of its own. Only a digest of its secret is stored."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    name = Line(help_text="What will use it.")
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES, default=Level.VIEWER.value)
    resolves_credentials = models.BooleanField(
        "may resolve credentials", default=False, help_text="Lets a render return MCP and delegation headers."
    )
    # Only if an admin made it: a fetcher calls its server with the team's credential, for whatever the caller names.
    runs_fetchers = models.BooleanField(default=True, editable=False)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True, editable=False)
    # Later than `created_at` for a token from a release that recorded no uses.
    watched_since = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_service(self) -> bool:
        return self.member.user.is_service

    @property
    def title(self) -> str:
        return f"the service token {self}" if self.is_service else f"{self.member}'s token {self}"

    @property
    def level_now(self) -> Level:
        return Level(min(self.level, self.member.level))

    @property
    def was_never_used(self) -> bool:
        return self.last_used_at is None and self.watched_since <= self.created_at

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def may_resolve_credentials(self) -> bool:
        """Whether it may resolve credentials now: a person's token has the right only while they are an admin."""
        return self.resolves_credentials and (self.member.is_admin or self.is_service)

    def acting_member(self) -> Member:
        """Return a copy of the token's member, at the lower of their level and the token's. Never save the copy."""
        acting = copy.copy(self.member)
        acting.level, acting.via = self.level_now, self.name
        acting.runs_fetchers = self.runs_fetchers
        return acting
