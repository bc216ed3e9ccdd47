import re
from collections.abc import Collection
from itertools import zip_longest

from django.core.exceptions import ValidationError
from django.db import models
from rapidfuzz.distance import OSA

from editor.models.people import Team
from editor.models.templates import Template, Version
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
