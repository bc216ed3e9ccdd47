import re
import uuid

from django.core.exceptions import ValidationError
from django.db import connection, models
from django.db.models import Q
from django.urls.converters import UUIDConverter

from editor.models.base import Archivable
from editor.models.fields import JsonObjectText, Line, Text, Words
from editor.models.people import Member, User
from galley.serving.snapshots import TemplateSnapshot
from renderer import BUILTIN_BLOCKS, KINDS, block_name_error

PROMPT_KINDS = {name: kind.label for name, kind in KINDS.items() if not kind.is_field}
BLOCK_KINDS = [name for name, kind in KINDS.items() if kind.is_block]


class Template(Archivable):
    # Open pages and their drafts go by it: a name can change, and a primary key recurs in the next installation.
    uuid = models.UUIDField(default=uuid.uuid4, editable=False, db_index=True)
    name = Line(max_length=100, help_text="Letters, digits, - and _, such as developer-chat.")
    kind = models.CharField(max_length=20, choices=PROMPT_KINDS)
    description = Text(blank=True)
    tags = Words()
    size_budget = models.PositiveIntegerField(
        null=True, blank=True, help_text="In characters, as rendered. Coverage shows it."
    )
    latest = models.ForeignKey("Version", models.SET_NULL, related_name="+", null=True, blank=True, editable=False)

    key_field = "name"
    search_fields = ("name", "description", "tags", "latest__source")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="template_name")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.name and not re.fullmatch(r"\w[\w-]*", self.name):
            raise ValidationError({"name": "Use only letters, digits, - and _, with no spaces."})
        if re.fullmatch(UUIDConverter.regex, self.name):
            raise ValidationError({"name": "A name cannot be a UUID."})
        if self.name and self.is_block and (error := block_name_error(self.name)):
            raise ValidationError({"name": error})

    @property
    def is_block(self) -> bool:
        return self.kind in BLOCK_KINDS

    @property
    def is_builtin(self) -> bool:
        return self.is_block and self.name in BUILTIN_BLOCKS

    @property
    def used_as(self) -> tuple[str, ...]:
        return (f"context.{self.name}",) if self.is_block else ()

    @property
    def is_fixed(self) -> bool:
        """Whether its name and kind must stay: it is built in, has been published, or is under review."""
        counts = Q(release__published_at__isnull=False) | Q(release__state="waiting")
        return self.is_builtin or (bool(self.pk) and self.moves.filter(counts).exists())

    @property
    def kind_name(self) -> str:
        return PROMPT_KINDS[self.kind] + ("" if self.is_block else " template")

    @property
    def default_source(self) -> str:
        """Its text until a version is saved."""
        return BUILTIN_BLOCKS[self.name].source if self.is_builtin else ""

    # These two run under the write lock, where building a query would take ten times as long as running it.

    def is_stale(self) -> bool:
        """Whether it has been given a version, archived or restored since it was read."""
        with connection.cursor() as cursor:
            cursor.execute("SELECT latest_id, archived FROM editor_template WHERE id = %s", [self.pk])
            return bool(cursor.fetchone() != (self.latest_id, self.archived))

    def set_latest(self, version: "Version") -> None:
        self.latest = version
        with connection.cursor() as cursor:
            cursor.execute("UPDATE editor_template SET latest_id = %s WHERE id = %s", [version.pk, self.pk])

    def snapshot(self, version: "Version | None") -> TemplateSnapshot:
        if not version:
            return TemplateSnapshot(self.name, self.kind, 0, self.default_source, self.description)
        return TemplateSnapshot(self.name, self.kind, version.number, version.source, self.description, version.config)

    @property
    def latest_snapshot(self) -> TemplateSnapshot:
        return self.snapshot(self.latest)


class Version(models.Model):
    """Never changed or deleted."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    source = Text(blank=True)
    config = JsonObjectText(blank=True)
    note = Line(max_length=500, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["template", "number"], name="version_number")]

    def __str__(self) -> str:
        return f"v{self.number}"


class Draft(models.Model):
    """One person's unsaved text. Each open page has a key of its own, so that two never overwrite each other."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="drafts")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    key = models.SlugField(db_index=False)
    source = Text(blank=True)
    config = Text(blank=True)
    base_version = models.PositiveIntegerField()
    # Milliseconds on the browser's clock: it orders drafts together with those that only the browser has.
    typed_at = models.PositiveBigIntegerField()

    class Meta:
        ordering = ["-typed_at"]
        constraints = [models.UniqueConstraint(fields=["template", "member", "key"], name="draft_key")]

    def __str__(self) -> str:
        return f"draft of {self.template}"


class Presence(models.Model):
    """Someone has a template open."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["template", "member"], name="one_presence")]

    def __str__(self) -> str:
        return str(self.member)
