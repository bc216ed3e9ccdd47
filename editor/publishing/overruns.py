"""Finds a template that a change would put past a render's limits, or make fail on its own examples."""

import re
from collections.abc import Mapping
from math import inf

from editor.common.scenarios import opening_scenario
from editor.common.store import store_of
from editor.common.templates import role_in
from editor.models import Template
from editor.models.serialization import serialize
from editor.publishing.affected import AffectedTemplates
from galley.serving.labels import parsed_blocks
from galley.serving.scenarios import scenario_inputs, scenario_values
from galley.serving.values import Values
from renderer import GALLEY, PastLimit, RenderContext, RenderError
from renderer import Template as Parsed

_PLAIN_TAG = re.compile(r"\{\{ *([\w$.-]+) *\}\}")
# Printing this many characters of values is far from any limit, however they are escaped and marked up.
_HARMLESS = 200_000


def overruns(affected: AffectedTemplates) -> list[str]:
    """Render each affected template with its examples and sample records, and describe the first that fails.

    Looking for more could take a second for each.
    """
    blocks = parsed_blocks(affected.after.at(affected.label))
    samples: dict[str, Values] = {}
    longest: dict[str, int] = {}
    for snapshot in affected.touched(affected.label):
        if snapshot.kind not in samples:
            samples[snapshot.kind] = _sample_values(Template.of(affected.team).get(name=snapshot.name))
            longest[snapshot.kind] = max(len(repr(value)) for value in samples[snapshot.kind].values())
        if _most_printed(snapshot.parsed, blocks, longest[snapshot.kind]) < _HARMLESS:
            continue
        examples = scenario_inputs({}, [snapshot.parsed], blocks)
        try:
            snapshot.parsed.trace(RenderContext(samples[snapshot.kind], blocks, inputs=examples))
        except PastLimit as error:
            return [f"{snapshot.name} v{snapshot.version}: {error}"]
        except RenderError as error:
            # Without an example for each input, real values may fit where the samples do not.
            used, declared = set(snapshot.parsed.inputs_used), snapshot.parsed.inputs
            if used and used <= examples.keys() | declared.defaults.keys():
                return [f"{snapshot.name} v{snapshot.version}: {error}"]
    return []


def _most_printed(template: Parsed, blocks: Mapping[str, Parsed], longest_value: int) -> float:
    """Return a bound on the length of a template that only names values, and blocks that do the same. Else infinity."""
    names = _PLAIN_TAG.findall(template.source)
    is_plain = template.syntax == GALLEY and len(names) == template.source.count("{{") and "{%" not in template.source
    if not is_plain or template.inputs.properties or not template.blocks <= blocks.keys():
        return inf
    used = {name: _most_printed(blocks[name], {}, longest_value) for name in template.blocks}
    return len(template.source) + sum(used.get(name.removeprefix("context."), 0) + longest_value for name in names)


def _sample_values(template: Template) -> Values:
    store, scenario = store_of(template.team), opening_scenario(template)
    return scenario_values(store, serialize(scenario), role_in(store, scenario, template))
