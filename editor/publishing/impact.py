"""How a release would change what agents receive."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from editor.common.scenarios import fitting_scenarios, opening_scenario
from editor.common.store import store_of
from editor.common.templates import playable_runs, role_in, roles_of
from editor.models import Role, Scenario, Template
from editor.models.plain import to_plain
from editor.publishing.published import Reach
from galley.serving.labels import parsed_blocks
from galley.serving.prompts import Edition, as_received
from galley.serving.scenarios import scenario_values
from galley.serving.store import Fields
from galley.serving.values import for_run
from renderer import RenderContext, RenderError


@dataclass(frozen=True)
class Rendering:
    scenario: Scenario
    before: str
    after: str


@dataclass(frozen=True)
class Effect:
    template: Template
    roles: list[Role]
    scenario_count: int
    changed: list[Rendering]
    has_scenarios: bool


def served_text(template: Template, editions: Mapping[str, Edition], values: Fields, run: str) -> str:
    """What a template renders as among these editions; nothing if it is not among them."""
    if template.name not in editions and not template.is_block:
        return ""
    edition = editions.get(template.name) or template.edition(None)
    try:
        return as_received(edition, run).render(RenderContext(values, parsed_blocks(editions), run))
    except RenderError as error:
        return f"[The render stops: {error}]"


def effects(reach: Reach) -> Iterator[Effect]:
    """Each touched template, rendered before and after for every scenario that fits it.

    Both sides get the same values, time and run id among them, so that only real changes show.
    """
    before, after = reach.before.at(reach.label), reach.after.at(reach.label)
    touched = reach.touched(reach.label)
    # A block shows in the templates that use it; it is shown by itself only while none does.
    names = [edition.name for edition in touched if not edition.is_block] or [edition.name for edition in touched]
    store = store_of(reach.team)
    for template in Template.of(reach.team).filter(name__in=names):
        template.team = reach.team
        roles = roles_of(template)
        scenarios = list(fitting_scenarios(template, roles)) or [opening_scenario(template)]
        renderings = []
        for scenario in scenarios:
            values = scenario_values(store, to_plain(scenario), role_in(store, scenario, template))
            run = scenario.run or next(iter(playable_runs(template, roles)))
            texts = (served_text(template, side, for_run(values, run), run) for side in (before, after))
            renderings.append(Rendering(scenario, *texts))
        yield Effect(
            template,
            roles,
            len(scenarios),
            [each for each in renderings if each.before != each.after],
            bool(scenarios[0].pk),
        )
