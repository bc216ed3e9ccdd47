import re
from collections.abc import Collection
from itertools import zip_longest
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, OuterRef
from rapidfuzz.distance import OSA

from editor.models.fields import Line, Text
from editor.models.people import Team, User
from editor.models.templates import Template, Version
from galley.records.templates import BLOCK_KINDS
from galley.serving.labels import LATEST


class NearLabel(ValidationError):
    """A new label's name is so like another's that it is probably a slip."""


def check_label_name(name: str, in_use: Collection[str] = ()) -> None:
    if name == LATEST:
        raise ValidationError("latest is automatic: it always means the newest version.")
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,49}", name):
        raise ValidationError("A label starts with a letter, and has up to 50 of a to z, digits, - and _.")
    if name not in in_use and (near := next((other for other in in_use if _is_slip_for(name, other)), None)):
        raise NearLabel(f"There is no label {name}. Did you mean {near}?")


def _is_slip_for(name: str, other: str) -> bool:
    """Tell whether `name` looks like a typo for `other`. A different number or short word (prod-eu, prod-us) is not."""
    words, other_words = (re.findall(r"[a-z]+|[0-9]+", each) for each in (name, other))
    if "".join(words) == "".join(other_words):
        return True
    differing = [pair for pair in zip_longest(words, other_words, fillvalue="") if pair[0] != pair[1]]
    if len(differing) != 1 or not all(word.isalpha() for word in differing[0]):
        return False
    return OSA.distance(*differing[0]) <= min(max(map(len, differing[0])) // 4, 2)


class Label(models.Model):
    """A name that points at one version of a template."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="labels", db_index=False)
    template = models.ForeignKey(Template, models.CASCADE, related_name="labels", db_index=False)
    name = models.CharField(max_length=50)
    version = models.ForeignKey(Version, models.CASCADE, related_name="labels")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["template", "name"], name="label_name")]
        indexes = [models.Index(fields=["team", "name"], name="label_by_team")]

    def __str__(self) -> str:
        return self.name


class ReleaseQuerySet(models.QuerySet["Release"]):
    def for_listing(self) -> Self:
        """Load each release's requester and decider, and annotate it with two flags.

        `overtaken`: a later release has moved one of the same labels. `has_first`: it gave a template this label.
        """
        later = Move.objects.filter(
            template__moves__release=OuterRef("pk"),
            release__label=OuterRef("label"),
            release__state=Release.State.PUBLISHED,
            release__published_at__gt=OuterRef("published_at"),
        )
        firsts = Move.objects.filter(release=OuterRef("pk"), before=None).exclude(template__kind__in=BLOCK_KINDS)
        return self.annotate(overtaken=Exists(later), has_first=Exists(firsts)).select_related(
            "requested_by", "decided_by"
        )


class Release(models.Model):
    """A fixed set of versions that moves under one label, all or nothing. While it waits, it is a review."""

    class State(models.TextChoices):
        WAITING = "waiting"
        PUBLISHED = "published"
        ROLLED_BACK = "rolled_back", "Rolled back"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    team = models.ForeignKey(Team, models.CASCADE, related_name="releases")
    label = models.CharField(max_length=50)
    title = models.TextField()
    note = Line(max_length=500, blank=True)
    # Why it was published although expectations failed.
    reason = Line(max_length=500, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    is_review = models.BooleanField(default=False)
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+", null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True, blank=True)

    objects = ReleaseQuerySet.as_manager()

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

    def is_by(self, user: User) -> bool:
        """Tell whether this person asked for it or wrote any of it, and so may not approve it."""
        return self.requested_by_id == user.pk or self.moves.filter(after__author=user).exists()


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


class Comment(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = Text()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
