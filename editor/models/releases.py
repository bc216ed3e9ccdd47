"""Sets of versions that move together, and the conversation about those that wait for approval."""

from typing import Any, Self

from django.db import models
from django.db.models import Exists, OuterRef, Prefetch, Q, Subquery
from django.db.models.functions import Coalesce

from editor.models.fields import Line, Text
from editor.models.people import Member, Team, User
from editor.models.templates import Template, Version
from galley.records.levels import Level
from galley.records.templates import BLOCK_KINDS

MOVES_NAMED = 3


def _asked(release: Any, user: Any) -> Q:
    """Match if this person, or a service token that they made, opened or updated the review or one merged into it."""
    own = Q(release=release) | Q(release__overtaken_by=release)
    return Q(Exists(Revision.objects.filter(own, Q(author=user) | Q(author__maker=user))))


def _took_part(release: Any, user: Any) -> Q:
    saved = Move.objects.filter(Q(after__author=user) | Q(after__author__maker=user), release=release)
    wrote = Release.writers.through.objects.filter(Q(user=user) | Q(user__maker=user), release=release)
    return _asked(release, user) | Q(Exists(saved)) | Q(Exists(wrote))


class ReleaseQuerySet(models.QuerySet["Release"]):
    def waiting_for(self, member: Member) -> Self:
        """Return the open reviews in which it is this member's turn."""
        if not member.can_edit:
            return self.none()
        their_turn = Q(needs_changes=True) & _asked(OuterRef("pk"), member.user_id)
        if member.can_publish and not member.user.is_service:
            their_turn |= Q(needs_changes=False) & ~_took_part(OuterRef("pk"), member.user_id)
        return self.filter(their_turn, state=Release.State.WAITING)

    def for_listing(self, member: Member, template: Template | None = None, label: str = "") -> Self:
        """Load what a release's status needs, the latest first.

        `label` and `template` keep the releases that have them. With `template`, the status is that of its move.
        """
        rows = self.filter(moves__template=template) if template else self
        rows = rows.filter(label=label) if label else rows
        moves = Move.objects.filter(release=OuterRef("pk"))
        judged = moves.filter(template=template) if template else moves
        later = Move.objects.filter(
            release__label=OuterRef("release__label"),
            release__state=Release.State.PUBLISHED,
            release__published_at__gt=OuterRef("release__published_at"),
            template=OuterRef("template"),
        ).order_by("release__published_at")
        replacing = judged.annotate(by=Subquery(later.values("release")[:1])).filter(by__isnull=False)
        first_moves = Move.objects.select_related("template", "before", "after").only(
            "release", "template__name", "before__number", "after__number"
        )
        return (
            rows.annotate(
                is_overtaken=Exists(moves.filter(Exists(later))),
                has_live_move=Exists(judged.filter(~Exists(later))),
                replaced_by_id=Subquery(replacing.order_by("-by").values("by")[:1]),
                has_first=Exists(moves.filter(before=None).exclude(template__kind__in=BLOCK_KINDS)),
                is_my_turn=Exists(Release.objects.filter(pk=OuterRef("pk")).waiting_for(member)),
            )
            .select_related("requested_by", "decided_by", "rolled_back_by")
            .prefetch_related(Prefetch("moves", first_moves[: MOVES_NAMED + 1], "first_moves"))
            .order_by(Coalesce("published_at", "ended_at", "created_at").desc(), "-pk")
        )


class Release(models.Model):
    """A set of versions that moves under one label, all or nothing. While it waits, it is a review.

    A review of a change to a record has a `section` in place of a label and moves. Its revisions hold the change.
    """

    class State(models.TextChoices):
        WAITING = "waiting"
        PUBLISHED = "published"
        ROLLED_BACK = "rolled_back", "Rolled back"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        OVERTAKEN = "overtaken"

    team = models.ForeignKey(Team, models.CASCADE, related_name="releases")
    label = models.CharField(max_length=50, blank=True)
    title = models.TextField()
    note = Line(max_length=500, blank=True)
    # Why it was published although expectations failed.
    reason = Line(max_length=500, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    is_review = models.BooleanField(default=False)
    needs_changes = models.BooleanField(default=False)
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Those whose earlier versions have left something in what a review would put live.
    writers = models.ManyToManyField(User, related_name="+", blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, blank=True)
    rolled_back_by = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True, blank=True)
    # When it was closed without being published, or rolled back.
    ended_at = models.DateTimeField(null=True, blank=True)
    why_overtaken = models.TextField(blank=True)
    overtaken_by = models.ForeignKey("self", models.SET_NULL, related_name="+", null=True, blank=True)

    section = models.CharField(max_length=50, blank=True)
    record_key = models.TextField(blank=True)
    # None for a record that does not exist yet.
    record_pk = models.BigIntegerField(null=True, blank=True)

    objects = ReleaseQuerySet.as_manager()

    # Whether the request that returned this review opened it.
    is_new = False

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["team", "state"], name="release_by_state")]

    def __str__(self) -> str:
        return self.title

    @property
    def is_waiting(self) -> bool:
        return self.state == self.State.WAITING

    @property
    def changes(self) -> dict[Template, Version | None]:
        return {move.template: move.after for move in self.moves.select_related("template", "after")}

    @property
    def revision(self) -> "Revision":
        """A review's latest revision."""
        return self.revisions.latest("pk")

    def is_asked_by(self, user: User) -> bool:
        return Release.objects.filter(_asked(self, user), pk=self.pk).exists()

    def is_by(self, user: User) -> bool:
        """Tell whether this person asked for it or wrote any of it, and so may not approve it."""
        return Release.objects.filter(_took_part(self, user), pk=self.pk).exists()

    @property
    def approvers(self) -> models.QuerySet[Member]:
        publishers = self.team.people.filter(level__gte=Level.PUBLISHER)
        return publishers.filter(~_took_part(self, OuterRef("user"))).select_related("user")

    @property
    def whose_turn(self) -> models.QuerySet[Member]:
        if not self.needs_changes:
            return self.approvers
        editors = self.team.people.filter(level__gte=Level.EDITOR)
        return editors.filter(_asked(self, OuterRef("user"))).select_related("user")


class Move(models.Model):
    """One template's part in a release. `before` or `after` is None where the template lacks the label."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="moves")
    template = models.ForeignKey(Template, models.CASCADE, related_name="moves")
    before = models.ForeignKey(Version, models.CASCADE, related_name="+", null=True)
    after = models.ForeignKey(Version, models.CASCADE, related_name="+", null=True)
    # A block that a review takes along only because no version of it was live.
    is_only_needed = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.template}: {self.before or 'none'} to {self.after or 'none'}"


class Revision(models.Model):
    """What a review held when it was opened or updated."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="revisions")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    title = models.TextField()
    note = Line(max_length=500, blank=True)
    versions = models.ManyToManyField(Version, related_name="+")
    # For a record: the fields that change, as JSON. The old are blank for a new record, and the new for a deletion.
    old_fields = models.TextField(blank=True)
    new_fields = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title


class Comment(models.Model):
    class Kind(models.TextChoices):
        COMMENT = "comment", "commented"
        CHANGES = "changes_requested", "asked for changes"
        AGAIN = "asked_again", "asked for another look"
        # Galley's own words, about something that its author did elsewhere.
        NOTICE = "notice", "changed what is live"

    release = models.ForeignKey(Release, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.COMMENT)
    text = Text(blank=True)
    version = models.ForeignKey(Version, models.CASCADE, related_name="+", null=True, blank=True)
    line = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def quote(self) -> str:
        """The line that it is about."""
        return self.version.source.split("\n")[self.line - 1] if self.version and self.line else ""


class Look(models.Model):
    """The last two revisions of a review that someone was shown. The earlier one outlives a reload of the page."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="looks", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    seen = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    earlier = models.ForeignKey(Revision, models.CASCADE, related_name="+", null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "user"], name="one_look")]

    def __str__(self) -> str:
        return f"{self.user} saw {self.seen}"
