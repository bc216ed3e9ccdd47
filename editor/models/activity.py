from collections.abc import Iterable, Sequence
from typing import Any

from django.db import IntegrityError, models

from editor.models.people import Team, User
from editor.models.plain_sql import insert
from galley.text.tidying import fold


def searched_text(subject: str, changes: Iterable[Sequence[str]], note: str = "") -> str:
    """Return what a search of the log finds in an entry. Values are left out, since not everyone may see them all."""
    remarks = (new for field, _, new in changes if field in ("note", "comment") or field.startswith("reason"))
    return fold("\n".join([subject, note, *remarks]))


class Entry(models.Model):
    """One line of a team's activity log. It names its subject in words, so that it survives a deletion."""

    class Verb(models.TextChoices):
        CREATED = "created"
        CHANGED = "changed"
        DELETED = "deleted"
        ARCHIVED = "archived"
        RESTORED = "restored"
        SAVED = "saved"
        PUBLISHED = "published"
        UNPUBLISHED = "unpublished"
        ROLLED_BACK = "rolled back", "Rolled back"
        SUBMITTED = "asked for review of", "Asked for review"
        REVISED = "updated the review of", "Updated a review"
        OBJECTED = "asked for changes to", "Asked for changes"
        OVERTOOK = "overtook the review of", "Overtook a review"
        APPROVED = "approved"
        DECLINED = "declined"
        WITHDREW = "withdrew"
        COMMENTED = "commented on"
        INVITED = "invited"
        JOINED = "joined"
        LEFT = "left"
        REMOVED = "removed"
        REVOKED = "revoked"
        KEPT = "kept"

    team = models.ForeignKey(Team, models.CASCADE, related_name="activity", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    via = models.CharField(max_length=200, blank=True)
    is_import = models.BooleanField(default=False)
    verb = models.CharField(max_length=30, choices=Verb)
    noun = models.CharField(max_length=50)
    subject = models.TextField()
    # The subject's page, below the team's own address.
    path = models.TextField(blank=True)
    # Each is [field, old text, new text]. Long texts are cut down to what changed.
    changes = models.JSONField(default=list)
    folded_text = models.TextField(default="", editable=False)

    class Meta:
        ordering = ["-pk"]
        indexes = [
            models.Index(fields=["team", "-id"], name="entry_by_team"),
            models.Index(fields=["user", "team"], name="entry_by_user"),
        ]

    def __str__(self) -> str:
        return f"{self.user} {self.verb} {self.subject}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        # An entry can be added, but never written over.
        if self.pk:
            raise IntegrityError("An entry of the log cannot be changed.")
        insert(self)
