import uuid

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q

from editor.models.base import Archivable, Named, Ordered, Slugged
from editor.models.fields import JsonObjectText, Line, Text, Words
from galley.text.tidying import shorten, tidy_name


class Project(Archivable, Named):
    uuid = models.UUIDField(default=uuid.uuid4, editable=False)
    description = Text(blank=True)
    working_dir = models.CharField("working directory", max_length=500, blank=True)
    metadata = JsonObjectText(blank=True, help_text='A JSON object, such as {"stack": "Django"}.')
    repo_url = Line("repository URL", max_length=500, blank=True, help_text="Without one, git variables are empty.")
    target_branch = Line(blank=True, help_text="The branch that work is merged into.")

    feeds = ("project", "git")

    class Meta(Named.Meta):
        constraints = [*Named.Meta.constraints, models.UniqueConstraint(fields=["team", "uuid"], name="project_uuid")]

    def clean(self) -> None:
        if self.repo_url and not self.target_branch:
            raise ValidationError({"target_branch": "A linked repository needs a target branch, such as main."})


class ProjectPart(Slugged):
    parent_field = "project"
    in_use = Q(project__archived=False)

    class Meta(Slugged.Meta):
        abstract = True

    def clean(self) -> None:
        if (project := getattr(self, "project", None)) and project.archived:
            raise ValidationError({"project": f"{project} is archived. Restore it first."})


class Document(ProjectPart, Named):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    content = Text(blank=True)

    search_fields = ("name", "content")
    feeds = ("project.documents",)

    class Meta(Named.Meta):
        pass


class Memory(ProjectPart, Ordered):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memories")
    category = Line(help_text="One word that groups memories, such as style.")
    content = Text()

    search_fields = ("content", "category")
    feeds = ("memories",)

    class Meta(ProjectPart.Meta):
        ordering = ["project_id", "position", "pk"]
        verbose_name_plural = "memories"

    def __str__(self) -> str:
        return shorten(tidy_name(self.content[:200]), 60)


class Task(ProjectPart):
    class Status(models.TextChoices):
        OPEN = "open"
        READY = "ready"
        IN_PROGRESS = "in_progress", "In progress"
        DONE = "done"

    class Priority(models.TextChoices):
        LOW = "low"
        MEDIUM = "medium"
        HIGH = "high"
        CRITICAL = "critical"

    class Type(models.TextChoices):
        BUG = "bug"
        FEATURE = "feature"
        TASK = "task"

    uuid = models.UUIDField(default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    title = Line(max_length=500)
    description = Text(blank=True)
    acceptance_criteria = Text(blank=True)
    tags = Words()
    source = Line(default="user", help_text="user, or the role that routed the task from a gate.")
    status = models.CharField(max_length=20, choices=Status, default=Status.OPEN)
    priority = models.CharField(max_length=20, choices=Priority, default=Priority.MEDIUM)
    type = models.CharField(max_length=20, choices=Type, default=Type.TASK)
    complexity = models.PositiveSmallIntegerField(null=True, blank=True, help_text="A score, such as story points.")

    search_fields = ("title", "slug", "description")
    feeds = ("task", "cron.task")

    class Meta(ProjectPart.Meta):
        ordering = ["-pk"]
        constraints = [*Slugged.Meta.constraints, models.UniqueConstraint(fields=["team", "uuid"], name="task_uuid")]

    def __str__(self) -> str:
        return self.title
