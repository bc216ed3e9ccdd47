"""The one way to write. Pages, API calls and commands change a team only by calling an action.

An action raises PermissionDenied to a member whose level is too low, and ValidationError for what it refuses.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.db import transaction

from editor.common.activity import logging_together
from editor.common.revisions import renewing_revisions
from editor.common.write_lock import queued_transaction
from editor.models import Level, Member, Team

P = ParamSpec("P")
T = TypeVar("T")
Action = Callable[Concatenate[Member, P], T]

# The team that this thread has locked, while its change is neither committed nor rolled back.
_locked_team: ContextVar[int | None] = ContextVar("locked_team", default=None)
_is_all_or_nothing = ContextVar("is_all_or_nothing", default=False)


def action(level: Level, *, changes_team: bool = True) -> Callable[[Action[P, T]], Action[P, T]]:
    """Make a function check the member's level, queue for the write lock, and run in a transaction that locks the team.

    What it writes gives the team a new revision, which outdates cached reads. `changes_team=False` skips the lock and
    that, for what no render or preview reads, such as a draft. An action may call others: they share its lock.
    """

    def decorate(function: Action[P, T]) -> Action[P, T]:
        @wraps(function)
        def run(member: Member, /, *args: P.args, **kwargs: P.kwargs) -> T:
            member.require(level)
            if is_being_changed(member.team):
                with transaction.atomic(savepoint=not _is_all_or_nothing.get()):
                    return function(member, *args, **kwargs)
            team_id = member.team_id if changes_team else None
            with queued_transaction(team_id), changing(member.team) if changes_team else nullcontext():
                member.refresh_rights()
                member.require(level)  # Again, since it may have been lowered during the wait.
                return function(member, *args, **kwargs)

        return run

    return decorate


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Run many actions inside another at less cost: with no savepoint for each, and with their entries stored together.

    If one of them fails, the transaction can only be rolled back.
    """
    token = _is_all_or_nothing.set(True)
    try:
        with logging_together():
            yield
    finally:
        _is_all_or_nothing.reset(token)


def is_being_changed(team: Team) -> bool:
    return _locked_team.get() == team.pk


@contextmanager
def changing(team: Team) -> Iterator[None]:
    """Lock the team inside a transaction. The actions in the `with` block then share that lock."""
    team.lock()
    token = _locked_team.set(team.pk)
    try:
        with renewing_revisions(team):
            yield
    finally:
        _locked_team.reset(token)
