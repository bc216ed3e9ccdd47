from django.db import models

from editor.models.base import Named, Ordered, stores
from galley.records.routines import ROUTINE, STEP


@stores(ROUTINE)
class Routine(Named):
    pass


@stores(STEP)
class Step(Ordered):
    routine = models.ForeignKey(Routine, models.CASCADE, related_name="steps")
    name: str

    class Meta(Ordered.Meta):
        ordering = ["routine_id", "position", "pk"]

    def __str__(self) -> str:
        return self.name
