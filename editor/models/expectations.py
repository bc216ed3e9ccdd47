from django.db import models

from editor.models.base import Slugged, stores
from editor.models.scenarios import Scenario
from editor.models.templates import Template
from galley.records.scenarios import EXPECTATION, demand


@stores(EXPECTATION)
class Expectation(Slugged):
    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="expectations")
    template = models.ForeignKey(Template, models.CASCADE, related_name="expectations")

    in_use = models.Q(template__archived=False)

    class Meta(Slugged.Meta):
        ordering = ["slug"]

    def __str__(self) -> str:
        return f"{self.template} must {demand({name: self.value_of(name) for name in ('rule', 'text', 'size')})}"
