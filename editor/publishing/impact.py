"""How a release would change what agents receive."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from editor.common.scenarios import fitting_scenarios, opening_scenario
from editor.common.store import store_of
from editor.common.templates import playable_runs, role_in, roles_of
from editor.models import Role, Scenario, Template
from editor.models.serialization import serialize
from editor.publishing.affected import AffectedTemplates
from galley.records.record_type import Fields
from galley.serving.labels import PRODUCTION, LabelIndex, parsed_blocks, with_blocks
from galley.serving.scenarios import scenario_inputs, scenario_values
from galley.serving.snapshots import TemplateSnapshot, as_received
from galley.serving.values import for_run
from renderer import RenderContext, RenderError, blocks_needed


@dataclass(frozen=True)
class Rendering:
    scenario: Scenario
    before: str
    after: str


@dataclass(frozen=True)
class Effect:
    template: Template
    # Another label than the release's, if it is shown as that one serves it.
    label: str
    roles: list[Role]
    scenario_count: int
    changed: list[Rendering]
    has_scenarios: bool
    # The inputs that it reads, and for which no scenario, example or default has a value.
    without_value: list[str]

    @property
    def sample(self) -> str:
        """What it was rendered for, if it has no scenarios."""
        return "the examples" if self.template.is_prompt else "sample records"


def served_text(template: Template, snapshots: Mapping[str, TemplateSnapshot], context: RenderContext) -> str:
    """Return what a template renders as among these snapshots; nothing if it is not among them."""
    if template.name not in snapshots and not template.is_block:
        return ""
    snapshot = snapshots.get(template.name) or template.snapshot(None)
    try:
        return as_received(snapshot, context.run).render(context.with_blocks(parsed_blocks(snapshots)))
    except RenderError as error:
        return f"[The render stops: {error}]"


def _inputs(scenario: Fields, template: Template, *sides: Mapping[str, TemplateSnapshot]) -> dict[str, Any]:
    """Return one set of inputs for both sides. One whose default changes has no example, so that the change shows."""
    examples: dict[str, Any] = {}
    defaults = []
    for snapshots in sides:
        own, blocks = [snapshots[template.name].parsed] if template.name in snapshots else [], parsed_blocks(snapshots)
        examples |= scenario_inputs(scenario, own, blocks)
        defaults.append(
            {name: repr(value) for part in with_blocks(own, blocks) for name, value in part.inputs.defaults.items()}
        )
    changed = {name for name, _ in defaults[0].items() ^ defaults[1].items() if name in defaults[0]}
    return {name: value for name, value in examples.items() if name not in changed} | scenario_inputs(scenario, [], {})


def _without_value(template: Template, snapshots: Mapping[str, TemplateSnapshot], given: set[str]) -> list[str]:
    parsed = snapshots.get(template.name, template.snapshot(None)).parsed
    return [name for name in parsed.inputs_used if name not in given and name not in parsed.inputs.defaults]


def effects(affected: AffectedTemplates) -> Iterator[Effect]:
    """Yield each affected template. For production, that includes what the other labels borrow from it."""
    touched, label = affected.touched(affected.label), affected.label
    names = {label: [snapshot.name for snapshot in touched if not snapshot.is_block]}
    for other in sorted(affected.after.by_label.keys() - {label}) if label == PRODUCTION else ():
        names[other] = [each.name for each in affected.touched(other) if _differs_at(affected, other, each)]
    # A block shows in the templates that use it; it is shown by itself only while none does.
    if not any(names.values()):
        names[label] = [snapshot.name for snapshot in touched]
    for at, among in names.items():
        yield from _effects_at(affected, at, among)


def _differs_at(affected: AffectedTemplates, label: str, template: TemplateSnapshot) -> bool:
    """Tell whether the release changes a template under this label, and not just as it does under its own."""

    def versions(index: LabelIndex, at: str) -> dict[str, int]:
        served = index.at(at)
        if template.name not in served:
            return {}
        names = [template.name, *blocks_needed(served[template.name].parsed, parsed_blocks(served))]
        return {name: served[name].version for name in names if name in served}

    after = versions(affected.after, label)
    return not template.is_block and after not in (
        versions(affected.before, label),
        versions(affected.after, affected.label),
    )


def _effects_at(affected: AffectedTemplates, label: str, names: list[str]) -> Iterator[Effect]:
    """Render these templates before and after, for every scenario that fits.

    Both sides get the same values, time and run id among them, so that only real changes show.
    """
    before, after = affected.before.at(label), affected.after.at(label)
    store = store_of(affected.team)
    for template in Template.of(affected.team).filter(name__in=names):
        template.team = affected.team
        roles = roles_of(template)
        scenarios = list(fitting_scenarios(template, roles)) or [opening_scenario(template)]
        renderings, given = [], set[str]()
        for scenario in scenarios:
            fields = serialize(scenario)
            values = scenario_values(store, fields, role_in(store, scenario, template))
            run = scenario.run or next(iter(playable_runs(template, roles)))
            inputs = _inputs(fields, template, before, after)
            given |= inputs.keys()
            context = RenderContext(for_run(values, run), None, run, inputs)
            texts = (served_text(template, side, context) for side in (before, after))
            renderings.append(Rendering(scenario, *texts))
        yield Effect(
            template,
            "" if label == affected.label else label,
            roles,
            len(scenarios),
            [each for each in renderings if each.before != each.after],
            bool(scenarios[0].pk),
            _without_value(template, after, given),
        )
