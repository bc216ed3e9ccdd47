"""How the team's expectations stand."""

from collections.abc import Iterator, Mapping

from editor.common.store import TeamStore, store_of
from editor.common.templates import latest_blocks
from editor.models import Expectation, Team
from galley.proving.expectations import Outcome, outcomes
from galley.serving.labels import DEFAULT_BLOCKS, LATEST, PRODUCTION, parsed_blocks
from galley.serving.snapshots import TemplateSnapshot
from renderer import blocks_needed


def standing(team: Team, expectation: Expectation) -> tuple[Outcome | None, Outcome | None]:
    """Return an expectation's outcome for the latest version and for production's. None where there is no version."""
    store, name = store_of(team), expectation.template.name
    latest, live = (store.cached(_outcomes_at, name, label).get(expectation.slug) for label in (LATEST, PRODUCTION))
    return latest, live


def outcomes_around(
    store: TeamStore, typed: TemplateSnapshot, blocks: Mapping[str, TemplateSnapshot]
) -> Iterator[Outcome]:
    """Yield the outcomes for a text as it is typed, and for the latest templates that use it as a block."""
    yield from outcomes(store, typed, blocks)
    if typed.is_block:
        with_typed = {**blocks, typed.name: typed}
        for user in store.cached(_expected_users, typed.name):
            yield from outcomes(store, user, with_typed)


def _served(store: TeamStore, label: str, names: set[str]) -> dict[str, TemplateSnapshot]:
    return DEFAULT_BLOCKS | store.label_index(label, names).at(label)


def _outcomes_at(team: Team, name: str, label: str) -> dict[str, Outcome]:
    store = store_of(team)
    served = _served(store, label, {name})
    return {each.expectation["slug"]: each for each in outcomes(store, served[name], served)} if name in served else {}


def _expected_users(team: Team, block: str) -> list[TemplateSnapshot]:
    store = store_of(team)
    names = {row["template"] for row in store.rows("expectations")} - {block}
    served, blocks = _served(store, LATEST, names), parsed_blocks(store.cached(latest_blocks))
    return [
        served[name] for name in sorted(names & served.keys()) if block in blocks_needed(served[name].parsed, blocks)
    ]
