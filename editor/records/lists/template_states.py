"""Where each template stands: its labels, unpublished changes, problems and open reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import F, Q, QuerySet

from editor.common.store import store_of
from editor.models import Label, Move, Team, Template
from editor.publishing.queries import unpublished
from editor.records.lists.columns import Column
from editor.records.lists.filters import Filter, FixedFilter, Options
from editor.records.problems import Counts, count_problems


@dataclass
class State:
    # Each label, with the number of its version.
    labels: dict[str, int] = field(default_factory=dict)
    is_unpublished: bool = False
    problems: Counts = ()
    # Each open review's id, with its label.
    reviews: dict[int, str] = field(default_factory=dict)


def states_of(team: Team, templates: Sequence[Template]) -> list[State]:
    problems = store_of(team).cached(count_problems, tuple(template.pk for template in templates))
    states = {template.pk: State(problems=problems.get(template.pk, ())) for template in templates}
    for pk, label, number in Label.objects.filter(template__in=states).values_list(
        "template", "name", "version__number"
    ):
        states[pk].labels[label] = number
    for pk in unpublished(team).filter(pk__in=states).values_list("pk", flat=True):
        states[pk].is_unpublished = True
    in_review = _waiting_moves(team).filter(template__in=states)
    for pk, review, label in in_review.values_list("template", "release", "release__label"):
        states[pk].reviews[review] = label
    return list(states.values())


def _waiting_moves(team: Team) -> QuerySet[Move]:
    return Move.objects.filter(release__in=team.waiting_reviews.values("pk"))


def _in_state(team: Team, state: str) -> Q:
    if state == "unpublished":
        return Q(pk__in=unpublished(team).values("pk"))
    if state == "review":
        return Q(pk__in=_waiting_moves(team).values("template"))
    counted = store_of(team).cached(count_problems)
    return Q(pk__in=[pk for pk, counts in counted.items() if state == "problems" or "error" in dict(counts)])


class _LabelFilter(Filter):
    def options(self, team: Team, search: str, most: int) -> Options:
        return {name: name for name in team.label_names}

    def keeping(self, team: Team, values: Sequence[str]) -> Q:
        return Q(pk__in=team.labels.filter(name__in=values).values("template"))


_STATES = {
    "unpublished": "Unpublished changes",
    "problems": "Errors or warnings",
    "errors": "Errors",
    "review": "In review",
}
COLUMNS = (
    # Versions are stored in the order in which they were saved.
    Column("saved", "latest", [F("latest")], "records/template_state.html#latest"),
    Column("labels", "labels", cell="records/template_state.html#labels"),
    Column("state", "state", cell="records/template_state.html#state"),
)
FILTERS = (_LabelFilter("label", "label"), FixedFilter("state", "state", _STATES, _in_state))
