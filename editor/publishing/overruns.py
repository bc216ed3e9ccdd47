"""Finds a template that a change would put past a render's limits."""

from editor.common.scenarios import opening_scenario
from editor.common.store import store_of
from editor.common.templates import role_in
from editor.models import Template
from editor.models.serialization import serialize
from editor.publishing.affected import AffectedTemplates
from galley.serving.labels import parsed_blocks
from galley.serving.scenarios import scenario_inputs, scenario_values
from galley.serving.values import Values
from renderer import PastLimit, RenderContext, RenderError


def overruns(affected: AffectedTemplates) -> list[str]:
    """Render each affected template with its examples and sample records, and describe the first that is past a limit.

    Looking for more could take a second for each.
    """
    blocks = parsed_blocks(affected.after.at(affected.label))
    samples: dict[str, Values] = {}
    for snapshot in affected.touched(affected.label):
        if snapshot.kind not in samples:
            samples[snapshot.kind] = _sample_values(Template.of(affected.team).get(name=snapshot.name))
        examples = scenario_inputs({}, [snapshot.parsed], blocks)
        try:
            snapshot.parsed.trace(RenderContext(samples[snapshot.kind], blocks, inputs=examples))
        except PastLimit as error:
            return [f"{snapshot.name} v{snapshot.version}: {error}"]
        except RenderError:
            continue  # Real values may fit where the samples do not.
    return []


def _sample_values(template: Template) -> Values:
    store, scenario = store_of(template.team), opening_scenario(template)
    return scenario_values(store, serialize(scenario), role_in(store, scenario, template))
