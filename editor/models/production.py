"""What Galley records about real renders: counts of their shapes and of empty variables, and captures."""

from datetime import timedelta

from django.db import models

from editor.models.fields import Sealed
from editor.models.people import Team
from editor.models.templates import Template
from galley.serving.labels import PRODUCTION

CAPTURES_LAST = SHAPES_LAST = timedelta(days=7)
HOLES_LAST = timedelta(days=30)


def hole_key(template: str, variable: str) -> str:
    return f"{template}: {variable}"


class Sighting(models.Model):
    """The ids by which a render can be found in the caller's own logs."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    seen_at = models.DateTimeField()
    conversation_id = models.CharField(max_length=200, blank=True)
    run_id = models.CharField(max_length=200, blank=True)
    task_id = models.CharField(max_length=200, blank=True)
    task_slug = models.CharField(max_length=200, blank=True)

    class Meta:
        abstract = True

    @property
    def task_name(self) -> str:
        """The task as people know it. A caller may bring one that has only an id."""
        return self.task_slug or self.task_id


class Hole(Sighting):
    """How often one variable was empty, or one fetcher failed, in one version at one label on one day."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="holes", db_index=False)
    label = models.CharField(max_length=50, default=PRODUCTION)
    version = models.PositiveIntegerField()
    variable = models.CharField(max_length=200)
    is_failed_fetch = models.BooleanField()
    day = models.DateField()
    count = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["template", "day", "label", "version", "variable", "is_failed_fetch"], name="one_hole"
            )
        ]
        indexes = [models.Index(fields=["team", "day"], name="hole_by_day")]

    def __str__(self) -> str:
        return hole_key(self.template.name, self.variable)


class ShapeCount(models.Model):
    """How many renders of one template, at one label on one day, brought the same names and types."""

    template = models.ForeignKey(Template, models.CASCADE, related_name="+", db_index=False)
    label = models.CharField(max_length=50)
    day = models.DateField(db_index=True)
    # A `Shape` as JSON, and a checksum of that, which is short enough for an index.
    shape = models.TextField()
    checksum = models.CharField(max_length=16)
    count = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["template", "label", "day", "checksum"], name="one_shape")]

    def __str__(self) -> str:
        return self.shape


class Capture(Sighting):
    """One render, kept for a week while an admin has capture on."""

    title = models.TextField()
    content = Sealed()
    # A `hole_key` for each of its holes, with a line end before and after each.
    holes = models.TextField(blank=True)

    class Meta:
        ordering = ["-seen_at"]
        indexes = [
            models.Index(fields=["team", "-seen_at"], name="capture_by_team"),
            models.Index(fields=["seen_at"], name="capture_by_age"),
        ]

    def __str__(self) -> str:
        return self.title
