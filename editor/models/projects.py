from django.db import models
from django.db.models import Q

from editor.models.base import Archivable, Named, Ordered, Slugged, stores
from galley.records.projects import DOCUMENT, MEMORY, PROJECT, TASK
from galley.text.tidying import shorten, tidy_name


@stores(PROJECT)
class Project(Archivable, Named):
    class Meta(Named.Meta):
        constraints = [*Named.Meta.constraints, models.UniqueConstraint(fields=["team", "uuid"], name="project_uuid")]


class ProjectPart(Slugged):
    in_use = Q(project__archived=False)

    class Meta(Slugged.Meta):
        abstract = True


@stores(DOCUMENT)
class Document(ProjectPart, Named):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")

    class Meta(Named.Meta):
        pass


@stores(MEMORY)
class Memory(ProjectPart, Ordered):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memories")
    content: str

    class Meta(ProjectPart.Meta):
        ordering = ["project_id", "position", "pk"]

    def __str__(self) -> str:
        return shorten(tidy_name(self.content[:200]), 60)


@stores(TASK)
class Task(ProjectPart):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    title: str

    class Meta(ProjectPart.Meta):
        ordering = ["-pk"]
        constraints = [*Slugged.Meta.constraints, models.UniqueConstraint(fields=["team", "uuid"], name="task_uuid")]

    def __str__(self) -> str:
        return self.title
