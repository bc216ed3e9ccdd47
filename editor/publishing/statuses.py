"""Where a release or a review stands, in a word, with who brought that about and when."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from editor.models import Release
from editor.models.releases import MOVES_NAMED

State = Release.State


@dataclass(frozen=True)
class Listed:
    # With the annotations of `for_listing`.
    release: Any
    replaced_by: Release | None

    @property
    def is_my_turn(self) -> bool:
        return bool(self.release.is_my_turn)

    @property
    def status(self) -> str:
        """The API's word for it."""
        release = self.release
        if release.is_waiting and release.needs_changes:
            return "changes_requested"
        if release.state != State.PUBLISHED:
            return str(release.state)
        if release.section:
            return "applied"
        if self.replaced_by:
            return "partly_replaced" if release.has_live_move else "replaced"
        return "live" if any(move.after for move in release.first_moves) else "unpublished"

    @property
    def words(self) -> str:
        if self.status == State.WAITING:
            return "Waiting for you" if self.is_my_turn else "Waiting for review"
        return self.status.replace("_", " ").capitalize()

    @property
    def can_roll_back(self) -> bool:
        return self.release.state == State.PUBLISHED and not (self.release.section or self.release.is_overtaken)

    @property
    def returns(self) -> str:
        return what_returns(self.release)


def listed(releases: Iterable[Any]) -> list[Listed]:
    """Return the status of each release, which `for_listing` has loaded."""
    releases = list(releases)
    replacing = Release.objects.select_related("requested_by", "decided_by").in_bulk(
        {each.replaced_by_id for each in releases if each.state == State.PUBLISHED} - {None}
    )
    return [
        Listed(each, replacing.get(each.replaced_by_id) if each.state == State.PUBLISHED else None) for each in releases
    ]


def what_returns(release: Any) -> str:
    """Name the versions that a rollback returns to."""
    moves = release.first_moves
    if len(moves) <= MOVES_NAMED and not any(move.before for move in moves):
        return "no version"
    named = [
        f"{move.template} {move.before}" if move.before else f"no version of {move.template}"
        for move in moves[:MOVES_NAMED]
    ]
    return ", ".join(named) + (" and more" if len(moves) > MOVES_NAMED else "")
