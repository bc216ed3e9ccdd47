"""Counts the shapes of real renders, against which `editor.publishing.callers` checks a change."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from django.db import connection

from editor.models import Team
from galley.folders.files import checksum
from galley.records.record_type import Fields
from galley.serving.rendering import Served
from galley.serving.shapes import shape_of
from galley.serving.store import Store

# A render past this has data for keys, and would fill the table.
MOST_CHARACTERS_OF_NAMES = 10_000

# The ORM cannot add to a count while it inserts.
_ADD = """
    INSERT INTO editor_shapecount (template_id, label, day, shape, checksum, count)
    SELECT id, %s, %s, %s, %s, %s FROM editor_template WHERE team_id = %s AND name = %s
    ON CONFLICT (template_id, label, day, checksum) DO UPDATE SET count = editor_shapecount.count + excluded.count
"""


class Seen(NamedTuple):
    team_id: int
    template: str
    label: str
    day: date
    shape: tuple[tuple[str, str], ...]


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


def add_counts(counts: Counter[Seen]) -> None:
    rows = []
    for (team_id, template, label, day, names), count in sorted(counts.items()):
        shape = json.dumps(dict(names))
        rows.append((label, day, shape, checksum(shape.encode()), count, team_id, template))
    with connection.cursor() as cursor:
        cursor.executemany(_ADD, rows)
