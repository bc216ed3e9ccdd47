from django.core.exceptions import ValidationError
from django.db import models

from editor.models.base import Slugged
from editor.models.fields import Text
from editor.models.scenarios import Scenario
from editor.models.templates import Template
from galley.proving.expectations import ARGUMENTS, RULES, demand


class Expectation(Slugged):
    """Something that a template's rendered text must do in one scenario."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="expectations")
    template = models.ForeignKey(Template, models.CASCADE, related_name="expectations")
    rule = models.CharField("the rendered text must", max_length=20, choices=RULES, default="contains")
    text = Text(blank=True, help_text="What it must contain, or not contain.")
    size = models.PositiveIntegerField(null=True, blank=True, help_text="The most characters that it may have.")

    parent_field = "scenario"
    search_fields = ("slug", "text", "template__name")
    in_use = models.Q(template__archived=False)

    class Meta(Slugged.Meta):
        ordering = ["slug"]

    def __str__(self) -> str:
        return f"{self.template} must {demand({'rule': self.rule, 'text': self.text, 'size': self.size})}"

    def clean(self) -> None:
        argument = ARGUMENTS.get(self.rule)
        self.text, self.size = self.text if argument == "text" else "", self.size if argument == "size" else None
        if argument and getattr(self, argument) in (None, ""):
            raise ValidationError({argument: f"This rule needs its {argument}."})
