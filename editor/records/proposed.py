"""A change to a record that waits for a review."""

import copy
import json
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from editor.models import Level, Member, Record, Release, Revision, Team
from editor.models.base import MODELS
from editor.models.serialization import serialize
from editor.publishing.reviews import overtake
from galley.text import json_text

Plain = dict[str, Any]


@dataclass(frozen=True)
class ProposedChange:
    """The fields that change, as the API has them. A new record has no old ones, and a deletion no new ones."""

    old: Plain | None
    new: Plain | None

    @classmethod
    def of(cls, revision: Revision) -> "ProposedChange":
        return cls(json_text.load(revision.old_fields), json_text.load(revision.new_fields))

    @classmethod
    def between(cls, stored: Plain | None, wanted: Plain | None) -> "ProposedChange":
        if stored is None or wanted is None:
            return cls(stored, wanted)
        changed = [name for name in wanted if _differ(stored[name], wanted[name])]
        return cls({name: stored[name] for name in changed}, {name: wanted[name] for name in changed})

    def laid_over(self, stored: Plain | None) -> Plain:
        return (stored or {}) | (self.new or {})

    def as_revision(self, record: Record, note: str) -> Revision:
        what = "Add" if self.old is None else "Delete" if self.new is None else "Change"
        old, new = ("" if side is None else json_text.dump(side) for side in (self.old, self.new))
        return Revision(title=f"{what} the {record.noun()} {record}", note=note, old_fields=old, new_fields=new)


class Clash(ValidationError):
    """A review has been given other values for these fields than the form started from."""

    def __init__(self, revision: Revision, theirs: Plain) -> None:
        told = f"{revision.author} has put another value into the review. Send this again to replace it. Theirs is:"
        super().__init__({name: f"{told} {value or '(blank)'}" for name, value in theirs.items()})
        self.revision = revision


def merged(stored: Plain | None, wanted: Plain, start: Revision | None, now: Revision, overrules: int | None) -> Plain:
    """Lay what a form changed since `start` over a review's latest revision. A clash is refused, unless overruled."""
    base = ProposedChange.of(start).laid_over(stored) if start else stored or {}
    current = ProposedChange.of(now).laid_over(stored)
    mine = {name: value for name, value in wanted.items() if name not in base or _differ(base[name], value)}
    theirs = {name: current[name] for name in mine if name in base and _differ(base[name], current[name])}
    if overrules != now.pk and (
        clashes := {name: value for name, value in theirs.items() if _differ(value, mine[name])}
    ):
        raise Clash(now, clashes)
    return current | mine


def _differ(first: Any, second: Any) -> bool:
    # As text, since the order of an object's keys reaches a prompt too.
    return json.dumps(first) != json.dumps(second)


def record_of(review: Release) -> Record | None:
    """Return the stored record that a review is about. For a new record, that is one which has taken its key."""
    model = MODELS[review.section]
    if review.record_pk is None:
        return model.find(review.team, review.record_key)
    return model.of(review.team).filter(pk=review.record_pk).first()


def open_review_of(team: Team, record: Record) -> Release | None:
    if not record.declaration.is_instruction:
        return None
    reviews = team.waiting_reviews.filter(section=record.section())
    return reviews.filter(**{"record_pk": record.pk} | ({} if record.pk else {"record_key": record.key})).first()


def as_approver(member: Member) -> Member:
    """Return a copy of the member with what an approval allows: a publisher's level, even if theirs is higher."""
    acting = copy.copy(member)
    acting.level, acting.is_approving = Level.PUBLISHER, True
    return acting


def close_overtaken_changes(member: Member) -> None:
    """Close each review whose record is no longer as it was when the change was asked for."""
    for review in member.team.waiting_reviews.exclude(section=""):
        record, old = record_of(review), ProposedChange.of(review.revision).old
        noun = MODELS[review.section].noun()
        if old is None and record:
            overtake(member, review, f"{member.user} added another {noun} called {review.record_key}.")
        elif old is not None and not record:
            overtake(member, review, f"{member.user} deleted the {noun}.")
        elif old and record and (changed := ProposedChange.between(serialize(record), old).new):
            fields = ", ".join(map(record.declaration.label_of, changed))
            overtake(member, review, f"{member.user} changed its {fields}.")
