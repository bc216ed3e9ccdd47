"""The sidebar's entries for records. Those of which a team has none are folded away."""

from typing import NamedTuple

from django.db.models import Exists

from editor.common.store import store_of
from editor.models import Team
from editor.records.pages import TYPES


class Group(NamedTuple):
    name: str
    # The list that its entry leads to.
    section: str


_GROUPS = (
    *(Group(name, name) for name in ("projects", "tasks", "roles", "agents", "routines")),
    Group("capabilities", "abilities"),
)


def record_groups(team: Team) -> tuple[list[Group], list[Group]]:
    """Return the groups in which the team has a record, and the rest."""
    used = store_of(team).cached(_groups_in_use)
    return [each for each in _GROUPS if each.name in used], [each for each in _GROUPS if each.name not in used]


def _groups_in_use(team: Team) -> set[str]:
    names = {each.name for each in _GROUPS}
    types = [each for each in TYPES.values() if each.group in names]
    found = Team.objects.filter(pk=team.pk).values_list(*(Exists(each.model.of(team)) for each in types))
    return {each.group for row in found for each, has_any in zip(types, row, strict=True) if has_any}
