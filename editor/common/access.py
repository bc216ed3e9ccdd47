"""The access check that every page of a team goes through."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from editor.models import Level, Member, User

P = ParamSpec("P")
TeamView = Callable[Concatenate[HttpRequest, Member, P], HttpResponseBase]


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "SignInRequired lets no one else through"
    return request.user


def team_view(level: Level = Level.VIEWER) -> Callable[[TeamView[P]], Callable[..., HttpResponseBase]]:
    """Give the view its member in place of the team's slug. An outsider gets 404; a member below `level`, 403."""

    def decorate(view: TeamView[P]) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def enter(request: HttpRequest, team: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
            user = signed_in(request)
            member = get_object_or_404(user.memberships.select_related("team"), team__slug=team)
            request.__dict__["member"] = member
            member.require(level)
            return view(request, member, *args, **kwargs)

        return enter

    return decorate


def team_context(request: HttpRequest) -> dict[str, Any]:
    member = getattr(request, "member", None)
    if not member:
        return {}
    return {"member": member, "team": member.team}
