"""What stops a change unless someone gives a reason: failing expectations, broken callers, a failing render."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from django.core.exceptions import ValidationError

from editor.publishing.affected import AffectedTemplates
from editor.publishing.callers import mismatches
from editor.publishing.overruns import overruns
from galley.proving.callers import Mismatch
from galley.proving.expectations import Outcome
from galley.text.tidying import tidy_name

_postponed: ContextVar[list[AffectedTemplates] | None] = ContextVar("postponed", default=None)


class Unmet(ValidationError):
    def __init__(self, failing: list[Outcome], callers: list[Mismatch], failed_renders: Sequence[str]) -> None:
        lead = ["Expectations fail."] if failing else []
        lead += ["This would break real callers."] if callers else []
        lead += ["A render with sample values fails."] if failed_renders else []
        details = map(str, [*failing, *callers, *failed_renders])
        super().__init__([" ".join([*lead, "To go ahead, give a reason."]), *details])
        self.failing, self.callers = failing, callers


class Objections(NamedTuple):
    failing: list[Outcome]
    callers: list[Mismatch]
    failed_renders: Sequence[str] = ()

    @classmethod
    def to(cls, affected: AffectedTemplates) -> "Objections":
        failing = [each for each in affected.expectations() if each.failure]
        if (postponed := _postponed.get()) is not None:
            postponed.append(affected)
        return cls(failing, list(mismatches(affected)), overruns(affected) if postponed is None else ())

    def overrule(self, reason: str) -> list[tuple[str, str, str]]:
        """Refuse, unless there is a reason or no objection. Return what the log must then say."""
        if any(self) and not tidy_name(reason):
            raise Unmet(*self)
        return [
            *_logged("failing expectations", self.failing, reason),
            *_logged("broken callers", self.callers, reason),
            *_logged("failing renders", self.failed_renders, reason),
        ]


@contextmanager
def postponing_overruns() -> Iterator[list[AffectedTemplates]]:
    """Leave the sample renders to a caller that has records still to store. Yield the templates that it must check."""
    token = _postponed.set(postponed := list[AffectedTemplates]())
    try:
        yield postponed
    finally:
        _postponed.reset(token)


def _logged(what: str, objections: Iterable[object], reason: str) -> list[tuple[str, str, str]]:
    listed = "\n".join(map(str, objections))
    return [(f"reason for {what}", "", reason), (what, "", listed)] if listed else []
