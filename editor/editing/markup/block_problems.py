"""The problems of the blocks that a text uses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from editor.common.store import store_of
from editor.common.templates import latest_blocks, latest_catalog
from editor.editing.preview_context import PreviewContext
from editor.models import Team
from galley.serving.snapshots import TemplateSnapshot
from renderer import Problem

_LONGEST_QUOTE, _QUOTED_AFTER = 80, 8


class BlockRow(NamedTuple):
    block: str
    problem: Problem
    url: str


def block_rows(preview: PreviewContext, empty_values: Mapping[str, Sequence[Problem]]) -> list[BlockRow]:
    """Return the errors and warnings of each block, at any depth, and the values that it left empty."""
    team, rows = preview.template.team, []
    for name in preview.blocks_used:
        if snapshot := preview.block_snapshots.get(name):
            rows += preview.store.cached(_saved_rows, name)
            if name in empty_values:
                rows += _rows(team, snapshot, empty_values[name])
    return rows


def _saved_rows(team: Team, name: str) -> list[BlockRow]:
    store = store_of(team)
    snapshot = store.cached(latest_blocks).get(name)
    if not snapshot:
        return []
    # A block's hints are about every kind of run. The text that uses it is checked for its own kinds.
    problems = [each for each in snapshot.parsed.check(store.cached(latest_catalog, None)) if each.severity != "hint"]
    return _rows(team, snapshot, problems)


def _rows(team: Team, block: TemplateSnapshot, problems: Sequence[Problem]) -> list[BlockRow]:
    url = reverse("editor", args=[team.slug, block.name])

    def place(problem: Problem) -> str:
        """The quoted text lets the block's editor find the place in a draft too."""
        end = min(problem.end, problem.start + _LONGEST_QUOTE)
        text = block.source[problem.start : end]
        after = block.source[end : end + _QUOTED_AFTER]
        return urlencode({"line": problem.line, "column": problem.column, "text": text, "after": after})

    return [BlockRow(block.name, problem, f"{url}#{place(problem)}") for problem in problems]
