"""Counts the shapes of real renders, against which `editor.publishing.callers` checks a change."""

import json
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from editor.models import Team
from galley.folders.files import checksum
from galley.records.record_type import Fields
from galley.serving.rendering import Served
from galley.serving.shapes import shape_of
from galley.serving.store import Store

# A render past this has data for keys, and would fill the table.
MOST_CHARACTERS_OF_NAMES = 10_000


class Seen(NamedTuple):
    team_id: int
    template: str
    label: str
    day: date
    shape: tuple[tuple[str, str], ...]

    def as_row(self, count: int) -> Fields:
        shape = json.dumps(dict(self.shape))
        return self._asdict() | {"shape": shape, "checksum": checksum(shape.encode()), "count": count}


def shapes_seen(team: Team, store: Store, served: Served, headers: Fields, day: date) -> Iterator[Seen]:
    """Yield a render's shape for each of its messages' templates, if it was at a label that a release can move."""
    request = served.request
    if not (label := request.live_label):
        return
    shape = shape_of(request.values, headers, served.from_records, store.declarations)
    if "$conversation" in served.values:
        shape = {**shape, "$conversation.id": "string"}
    if sum(map(len, shape)) <= MOST_CHARACTERS_OF_NAMES:
        names = tuple(sorted(shape.items()))
        for _, snapshot in served.selection.messages:
            yield Seen(team.pk, snapshot.name, label, day, names)
