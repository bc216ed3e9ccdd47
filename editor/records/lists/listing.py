"""One list of records, as an address searches, filters and sorts it."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse

from editor.models import Team
from editor.records.lists.filters import Filter, Options
from editor.records.pages import RecordPages
from galley.text.tidying import tidy_name

MOST_OPTIONS = 30
MOST_CHOSEN = 100


class Menu(NamedTuple):
    """A filter as the page shows it."""

    filter: Filter
    chosen: Options
    # The chosen ones are always among these.
    options: Options
    has_more: bool = False


class Listing:
    def __init__(self, team: Team, record_type: RecordPages, query: QueryDict) -> None:
        self.team, self.type = team, record_type
        self.search = query.get("q", "").strip()
        self.archived = record_type.archivable and "archived" in query
        tidied = {name: map(tidy_name, query.getlist(name)) for name in record_type.filters}
        asked = {name: list(dict.fromkeys(filter(None, values))) for name, values in tidied.items()}
        self.chosen = {name: values for name, values in asked.items() if values}
        if any(len(values) > MOST_CHOSEN for values in self.chosen.values()):
            raise BadRequest(f"A filter takes up to {MOST_CHOSEN} values.")
        sort = query.get("sort", "")
        # A column's name, after a minus if the order is descending.
        self.sort = sort if sort.removeprefix("-") in record_type.sortable else ""

    @property
    def is_narrowed(self) -> bool:
        return bool(self.search or self.chosen)

    def matches(self) -> QuerySet[Any]:
        """Return the records that match, not yet sorted."""
        conditions = (self.type.filters[name].keeping(self.team, values) for name, values in self.chosen.items())
        rows = self.type.rows(self.team, archived=self.archived).select_related(None)
        return rows.filter(self.type.model.matching(self.search), *conditions)

    def sorted(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Sort by the chosen column, if there is one."""
        if not self.sort:
            return rows
        return self.type.sortable[self.sort.removeprefix("-")].sort(rows, descending=self.sort.startswith("-"))

    def url(self, view: str = "", **changes: str | int | None) -> str:
        """Return the address of this list, or of another view that takes its query. None leaves a parameter out."""
        path = reverse(view or "records", args=[self.team.slug] if view else [self.team.slug, self.type.section])
        query: dict[str, Any] = {"q": self.search or None, **self.chosen, "sort": self.sort or None}
        query |= {"archived": "" if self.archived else None, **changes}
        given = urlencode({name: value for name, value in query.items() if value is not None}, doseq=True)
        return f"{path}?{given}" if given else path

    def only_links(self) -> dict[str, str]:
        """Return the key for each link that the list is narrowed to one record of."""
        links = self.type.declaration.links
        return {name: values[0] for name, values in self.chosen.items() if name in links and len(values) == 1}

    def menus(self) -> Iterator[Menu]:
        """Yield the filters that the type declares, and any other that the address uses."""
        for name, each in self.type.filters.items():
            if name in self.type.shown_filters or name in self.chosen:
                yield self.menu(name, None if each.is_searched else "")

    def menu(self, name: str, search: str | None) -> Menu:
        """Return a filter with the options that match a search; with None, only those that are chosen."""
        each, values = self.type.filters[name], self.chosen.get(name, [])
        found = {} if search is None else each.options(self.team, search, MOST_OPTIONS + 1)
        if has_more := each.is_searched and len(found) > MOST_OPTIONS:
            found.popitem()
        chosen = {value: found.get(value, label) for value, label in each.labels_of(self.team, values).items()}
        return Menu(each, chosen, chosen | found if each.is_searched else found | chosen, has_more)
