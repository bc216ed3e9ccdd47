"""The ways to narrow a list. A filter keeps the rows that have any of the values chosen for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from django.db.models import Q

from editor.common.pickers import best_matches
from editor.common.store import store_of
from editor.models import Record, Team
from editor.models.base import MODELS
from editor.models.folding import fold_value, folded
from galley.records.fields import Choice, Flag, Link, Links, Words
from galley.records.record_type import RecordType
from galley.text.tidying import fold

# Each value, as the address has it, with its label.
Options = dict[str, str]


@dataclass(frozen=True)
class Filter(ABC):
    name: str
    label: str

    # Whether its options may be too many to show, so that they are loaded on demand and can be searched.
    is_searched: ClassVar[bool] = False

    @abstractmethod
    def options(self, team: Team, search: str, most: int) -> Options:
        """Return what can be chosen. Only a filter that is searched heeds `search` and `most`."""

    @abstractmethod
    def keeping(self, team: Team, values: Sequence[str]) -> Q:
        """Return the condition for these values. One that is no option matches nothing."""

    def labels_of(self, team: Team, values: Sequence[str]) -> Options:
        return {value: value for value in values}


@dataclass(frozen=True)
class FixedFilter(Filter):
    """Has a few options, each with a condition of its own."""

    labels: Mapping[str, str]
    condition: Callable[[Team, str], Q]

    def options(self, team: Team, search: str, most: int) -> Options:
        return dict(self.labels)

    def keeping(self, team: Team, values: Sequence[str]) -> Q:
        conditions = [self.condition(team, value) for value in values if value in self.labels]
        return Q(*conditions, _connector=Q.OR) if conditions else Q(pk__in=[])


@dataclass(frozen=True)
class LinkFilter(Filter):
    model: type[Record]

    is_searched = True

    def options(self, team: Team, search: str, most: int) -> Options:
        return {each.key: str(each) for each in best_matches(self._linked.active(team), search)[:most]}

    def keeping(self, team: Team, values: Sequence[str]) -> Q:
        linking = Q(**{f"{self.name}__in": self._named(team, values)})
        if isinstance(self.model.declaration.fields[self.name], Links):  # A join would repeat rows.
            return Q(pk__in=self.model.of(team).filter(linking))
        return linking

    def labels_of(self, team: Team, values: Sequence[str]) -> Options:
        return super().labels_of(team, values) | {each.key: str(each) for each in self._named(team, values)}

    @property
    def _linked(self) -> type[Record]:
        return MODELS[self.model.declaration.links[self.name].section]

    def _named(self, team: Team, values: Sequence[str]) -> Any:
        return self._linked.of(team).filter(**{f"{self._linked.declaration.key}__in": values})


@dataclass(frozen=True)
class WordsFilter(Filter):
    model: type[Record]

    is_searched = True

    def options(self, team: Team, search: str, most: int) -> Options:
        wanted, in_use = fold(search.strip()), store_of(team).cached(_words_in_use, self.model, self.name)
        found = sorted((key for key in in_use if wanted in key), key=lambda key: (not key.startswith(wanted), key))
        return {in_use[key]: in_use[key] for key in found[:most]}

    def keeping(self, team: Team, values: Sequence[str]) -> Q:
        return Q(*((f"{folded(self.name)}__contains", fold_value([value])) for value in values), _connector=Q.OR)


def _words_in_use(team: Team, model: type[Record], name: str) -> dict[str, str]:
    """Return one spelling of each word in a field, by its folded form."""
    lists = model.active(team).order_by().values_list(name, flat=True).distinct()
    return {fold(word): word for word in sorted({word for words in lists for word in words}, reverse=True)}


def field_filter(declaration: RecordType, model: type[Record], name: str) -> Filter:
    field, label = declaration.fields[name], declaration.label_of(name)
    match field:
        case Choice():
            return FixedFilter(name, label, field.options, lambda team, value: Q(**{name: value}))
        case Flag():
            return FixedFilter(name, label, {"yes": "Yes", "no": "No"}, lambda team, value: Q(**{name: value == "yes"}))
        case Link():
            return LinkFilter(name, label, model)
        case Words():
            return WordsFilter(name, label, model)
    raise ValueError(f"A list cannot be filtered by {name}: it is not a choice, a flag, a link or a list of words.")
