import uuid
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.db import connection, models
from django.db.models import Q

from editor.models.base import Archivable, raise_faults, stores
from editor.models.fields import JsonObjectText, JsonText, Line, Text, as_validation_error, cleaned
from editor.models.people import Member, User
from galley.records.templates import BLOCK_KINDS, PROMPT_KINDS, TEMPLATE
from galley.records.versions import CONTENT, Settings, options_faults
from galley.serving.snapshots import TemplateSnapshot
from renderer import BUILTIN_BLOCKS, GALLEY, JINJA, KINDS, SYNTAXES

EARLIER_DRAFTS_LAST = timedelta(days=30)
if TYPE_CHECKING:
    from editor.models.releases import Release


@stores(TEMPLATE)
class Template(Archivable):
    # Open pages and drafts use this id: a name can change, and another installation may reuse a primary key.
    uuid = models.UUIDField(default=uuid.uuid4, editable=False, db_index=True)
    name: str
    kind: str
    description: str
    size_budget: int | None
    latest = models.ForeignKey("Version", models.SET_NULL, related_name="+", null=True, blank=True, editable=False)
    # For a prompt from a file: the name of the folder that was imported, a slash, and the path within that.
    imported_from = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="template_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_block(self) -> bool:
        return self.kind in BLOCK_KINDS

    @property
    def is_prompt(self) -> bool:
        return KINDS[self.kind].has_messages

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
    def open_reviews(self) -> "models.QuerySet[Release]":
        return self.team.waiting_reviews.filter(moves__template=self)

    @property
    def kind_name(self) -> str:
        return PROMPT_KINDS[self.kind] + ("" if self.is_block or self.is_prompt else " template")

    @property
    def default_source(self) -> str:
        """Its text until a version is saved."""
        return BUILTIN_BLOCKS[self.name].source if self.is_builtin else ""

    def is_stale(self) -> bool:
        """Tell whether it has been given a version, archived or restored since it was read."""
        # Raw SQL: this runs under the write lock, and the ORM would take ten times as long.
        with connection.cursor() as cursor:
            cursor.execute("SELECT latest_id, archived FROM editor_template WHERE id = %s", [self.pk])
            return bool(cursor.fetchone() != (self.latest_id, self.archived))

    def snapshot(self, version: "Version | None") -> TemplateSnapshot:
        if not version:
            return TemplateSnapshot(self.name, self.kind, 0, self.default_source, self.description)
        content = {name: getattr(version, name) for name in CONTENT}
        return TemplateSnapshot(self.name, self.kind, version.number, description=self.description, **content)

    @property
    def latest_snapshot(self) -> TemplateSnapshot:
        return self.snapshot(self.latest)

    def next_version(self, source: str, settings: Settings, note: str = "") -> "Version":
        """Return a checked version that is not saved yet. A setting that is left out stays as it was."""
        last = self.latest_snapshot
        kept = last.settings
        if settings.get("syntax", last.syntax) != JINJA:
            kept["options"] = ""
        version = Version(template=self, number=last.version + 1, source=source, note=note, **kept | settings)
        version.clean_fields(exclude=["template", "author"])
        version.clean()
        return version


class Version(models.Model):
    """One saved text of a template. It is never changed or deleted."""

    class Origin(models.TextChoices):
        SAVED = "saved"
        IMPORTED = "imported"

    # The note of a restore is this and a number. Nothing else marks one.
    RESTORED_FROM = "Restored from v"

    template = models.ForeignKey(Template, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    source = Text(blank=True)
    syntax = models.CharField(max_length=20, choices=SYNTAXES, default=GALLEY)
    options = models.CharField(max_length=200, blank=True)
    inputs = JsonText(blank=True)
    config = JsonObjectText(blank=True)
    note = Line(max_length=500, blank=True)
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.SAVED)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["template", "number"], name="version_number")]

    def __str__(self) -> str:
        return f"v{self.number}"

    def clean(self) -> None:
        for name in ("options", "inputs"):
            with as_validation_error(name):
                setattr(self, name, cleaned(CONTENT[name], getattr(self, name)))
        raise_faults(options_faults({"syntax": self.syntax, "options": self.options}))


class LatestText(models.Model):
    """A template's latest text, folded for searches. It has a table of its own, so that nothing else has to load it."""

    template = models.OneToOneField(Template, models.CASCADE, primary_key=True, related_name="latest_text")
    folded_source = models.TextField()

    def __str__(self) -> str:
        return f"latest text of {self.template}"


class UnsavedWork(models.Model):
    """What one person typed into a template, and has not saved."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    key = models.SlugField(db_index=False)
    source = Text(blank=True)
    syntax = models.CharField(max_length=20, choices=SYNTAXES, default=GALLEY)
    options = models.CharField(max_length=200, blank=True)
    inputs = Text(blank=True)
    config = Text(blank=True)
    base_version = models.PositiveIntegerField()
    # Milliseconds on the server's clock, as the page reckons it: drafts that only a browser has are ordered with these.
    typed_at = models.PositiveBigIntegerField()

    class Meta:
        abstract = True

    @property
    def content(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in CONTENT}

    @property
    def as_sent(self) -> dict[str, Any]:
        """The fields that a page sends, and gets back."""
        return {**self.content, "key": self.key, "base_version": self.base_version, "typed_at": self.typed_at}


class Draft(UnsavedWork):
    """Each open page has a key of its own, so that two never overwrite each other."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="drafts")

    class Meta:
        ordering = ["-typed_at"]
        constraints = [models.UniqueConstraint(fields=["template", "member", "key"], name="draft_key")]

    def __str__(self) -> str:
        return f"draft of {self.template}"


class EarlierDraft(UnsavedWork):
    """A draft that another page discarded or took over. Its own page may still have been saying "Draft kept"."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="earlier_drafts")
    dropped_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-typed_at"]

    def __str__(self) -> str:
        return f"earlier draft of {self.template}"


class Presence(models.Model):
    """Someone has a template open."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["template", "member"], name="one_presence")]

    def __str__(self) -> str:
        return str(self.member)
