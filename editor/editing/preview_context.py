"""The text being typed, with everything around it that a preview needs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Q

import renderer
from editor.common.store import IS_BLOCK, TeamStore, load_label_index, store_of
from editor.common.templates import (
    descriptions_of,
    latest_blocks,
    latest_catalog,
    latest_slots,
    playable_runs,
    role_in,
    roles_of,
)
from editor.editing.typed_settings import to_render_with
from editor.models import Role, Scenario, Team, Template
from editor.models.serialization import serialize
from editor.publishing.impact import served_text
from editor.publishing.queries import unpublished
from editor.records.expectations import outcomes_around
from galley.proving.expectations import Outcome
from galley.records.record_type import Fields
from galley.records.templates import BLOCK_KINDS, SLOTS
from galley.records.versions import Settings
from galley.serving.labels import DEFAULT_BLOCKS, PRODUCTION, parsed_blocks, variables_read
from galley.serving.scenarios import scenario_inputs, scenario_values
from galley.serving.snapshots import TemplateSnapshot, as_received, message_slots, runs_of
from galley.serving.values import Values, for_run
from renderer import Catalog, Inputs, RenderContext, Trace, blocks_needed


@dataclass
class PreviewContext:
    template: Template
    source: str
    scenario: Scenario
    # Any that is left out is the latest version's.
    settings: Settings = field(default_factory=Settings)

    @cached_property
    def store(self) -> TeamStore:
        return store_of(self.template.team)

    @cached_property
    def snapshot(self) -> TemplateSnapshot:
        settings = to_render_with(self.settings, self.template.latest_snapshot.settings)
        return TemplateSnapshot(self.template.name, self.template.kind, 0, self.source, is_typed=True, **settings)

    @cached_property
    def typed_content(self) -> dict[str, str]:
        """The content as it is typed. The snapshot's differs while the inputs are no schema."""
        return self.snapshot.content | {"inputs": self.settings.get("inputs", self.snapshot.inputs)}

    @cached_property
    def parsed(self) -> renderer.Template:
        return self.snapshot.parsed

    @cached_property
    def roles(self) -> list[Role]:
        return self.store.cached(_roles_of, self.template) if self.template.pk else []

    @cached_property
    def role(self) -> Fields | None:
        return role_in(self.store, self.scenario, self.template)

    @cached_property
    def runs(self) -> Collection[str]:
        return playable_runs(self.template, self.roles)

    @cached_property
    def run(self) -> str:
        return self.scenario.run if self.scenario.run in self.runs else next(iter(self.runs))

    @cached_property
    def block_snapshots(self) -> dict[str, TemplateSnapshot]:
        return self.store.cached(latest_blocks)

    @cached_property
    def blocks(self) -> dict[str, renderer.Template]:
        blocks = {name: snapshot.parsed for name, snapshot in self.block_snapshots.items()}
        return blocks | {self.template.name: self.parsed} if self.template.is_block else blocks

    @cached_property
    def blocks_used(self) -> dict[str, renderer.Template]:
        """The other blocks that the text leads to."""
        blocks = parsed_blocks(DEFAULT_BLOCKS) | self.blocks
        names = (blocks_needed(self.parsed, blocks) & blocks.keys()) - {self.template.name}
        return {name: blocks[name] for name in sorted(names)}

    @cached_property
    def templates_used(self) -> list[renderer.Template]:
        return [self.parsed, *self.blocks_used.values()]

    @cached_property
    def inputs_used(self) -> dict[str, Inputs]:
        """Each input that the text or one of its blocks reads, with the first declaration that has it."""
        declared = {name: each.inputs for each in reversed(self.templates_used) for name in each.inputs.properties}
        read = (name for each in self.templates_used for name in each.free_names) if declared else ()
        return {name: declared[name] for name in read if name in declared}

    @cached_property
    def variables_used(self) -> set[str]:
        return variables_read(self.parsed, self.blocks_used)

    @cached_property
    def catalog(self) -> Catalog:
        runs = runs_of(self.template.kind, [role.runs for role in self.roles])
        if not self.template.is_block:
            return self.store.cached(latest_catalog, runs)
        return self.store.declarations.catalog(self.blocks, descriptions_of(self.block_snapshots), runs)

    @cached_property
    def context(self) -> RenderContext:
        values = for_run(scenario_values(self.store, self._picks, self.role), self.run)
        inputs = scenario_inputs(self._picks, self._in_prompt, self.blocks)
        return RenderContext(values, self.blocks, None if self.template.is_prompt else self.run, inputs)

    @cached_property
    def examples(self) -> Values:
        """The inputs' values where the scenario gives none."""
        return scenario_inputs({"captured": self.captured}, self._in_prompt, self.blocks)

    @cached_property
    def _in_prompt(self) -> list[renderer.Template]:
        """The text, then the templates of the picked agent's role."""
        others = latest_slots(self.store, self.role).values() if self.role else ()
        return [self.parsed, *(each.parsed for each in others)]

    @cached_property
    def _picks(self) -> dict[str, Any]:
        return serialize(self.scenario)

    @property
    def captured(self) -> Values:
        """The values of the captured render that is open, if one is."""
        return self._picks["captured"] or {}

    @property
    def typed_context_variables(self) -> set[str]:
        return set(self._picks["context_variables"] or ())

    @cached_property
    def trace(self) -> Trace:
        return self.parsed.trace(self.context, self.catalog)

    def received(self) -> Trace:
        """Return what the model gets of this text."""
        return as_received(self.snapshot, self.run).trace(self.context) if self.template.is_block else self.trace

    def full_prompt(self) -> Iterator[tuple[str, TemplateSnapshot, Trace]]:
        """Yield each message of the picked agent's prompt, with the text being typed in its place."""
        slots = latest_slots(self.store, self.role) if self.role else {}
        if self.template.kind in SLOTS:
            slots[self.template.kind] = self.snapshot
        for speaker, snapshot in message_slots(slots, self.run):
            yield speaker, snapshot, self.trace if snapshot is self.snapshot else snapshot.parsed.trace(self.context)

    def expectations(self) -> list[Outcome]:
        return list(outcomes_around(self.store, self.snapshot, self.block_snapshots))

    def in_production(self) -> tuple[TemplateSnapshot | None, str]:
        """Return production's version of this template, and its render with the same values."""
        live = load_label_index(self.template.team, IS_BLOCK | Q(template=self.template)).at(PRODUCTION)
        default = self.template.snapshot(None) if self.template.is_builtin else None
        return live.get(self.template.name, default), served_text(self.template, live, self.context)

    def unpublished_blocks(self) -> list[TemplateSnapshot]:
        """Return the blocks in this preview that production does not have at the version shown."""
        used = self.blocks_used.keys() & self.block_snapshots.keys()
        behind = used & self.store.cached(_unpublished_blocks) if used else ()
        return [self.block_snapshots[name] for name in sorted(behind)]


def _roles_of(team: Team, template: Template) -> list[Role]:
    return roles_of(template)


def _unpublished_blocks(team: Team) -> set[str]:
    return set(unpublished(team).filter(kind__in=BLOCK_KINDS).values_list("name", flat=True))
