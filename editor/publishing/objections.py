"""What stops a change unless someone gives a reason: failing expectations, and real callers that it would break."""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.exceptions import ValidationError

from editor.publishing.affected import AffectedTemplates
from editor.publishing.callers import mismatches
from galley.proving.callers import Mismatch
from galley.proving.expectations import Outcome
from galley.text.tidying import tidy_name


class Unmet(ValidationError):
    def __init__(self, failing: list[Outcome], callers: list[Mismatch]) -> None:
        lead = ["Expectations fail."] if failing else []
        lead += ["This would break real callers."] if callers else []
        super().__init__([" ".join([*lead, "To go ahead, give a reason."]), *map(str, [*failing, *callers])])
        self.failing, self.callers = failing, callers


class Objections(NamedTuple):
    failing: list[Outcome]
    callers: list[Mismatch]

    @classmethod
    def to(cls, affected: AffectedTemplates) -> "Objections":
        return cls([each for each in affected.expectations() if each.failure], list(mismatches(affected)))

    def overrule(self, reason: str) -> list[tuple[str, str, str]]:
        """Refuse, unless there is a reason or no objection. Return what the log must then say."""
        if (self.failing or self.callers) and not tidy_name(reason):
            raise Unmet(*self)
        return [
            *_logged("failing expectations", self.failing, reason),
            *_logged("broken callers", self.callers, reason),
        ]


def _logged(what: str, objections: Iterable[object], reason: str) -> list[tuple[str, str, str]]:
    listed = "\n".join(map(str, objections))
    return [(f"reason for {what}", "", reason), (what, "", listed)] if listed else []
