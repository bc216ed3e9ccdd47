"""Returning to a list as it was. Its address goes from page to page in `next`."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from editor.models import Record, Team


class WayBack(NamedTuple):
    # The list's address, with its search, filters, order and page.
    url: str
    # Whether the reader came from there.
    is_given: bool = True

    @classmethod
    def of(cls, request: HttpRequest, team: Team, section: str) -> "WayBack":
        """Read `next`. Only this section's list counts, so that a link cannot send a reader elsewhere."""
        plain, given = reverse("records", args=[team.slug, section]), request.GET.get("next", "")
        return cls(given) if given.partition("?")[0] == plain else cls(plain, is_given=False)

    @property
    def query(self) -> str:
        """What to add to a link, so that its page leads back too."""
        return f"?{urlencode({'next': self.url}, safe='/')}" if self.is_given else ""

    def to_row(self, record: Record) -> str:
        return f"{self.url}#row-{record.pk}"
