"""Which version of each template a label serves."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from galley.serving.snapshots import TemplateSnapshot
from renderer import BUILTIN_BLOCKS, Template, blocks_needed

PRODUCTION = "production"
LATEST = "latest"

DEFAULT_BLOCKS = {name: TemplateSnapshot(name, block.kind, 0, block.source) for name, block in BUILTIN_BLOCKS.items()}


@dataclass
class LabelIndex:
    """Snapshots by label, then by name."""

    by_label: dict[str, dict[str, TemplateSnapshot]] = field(default_factory=dict)
    _served: dict[str, dict[str, TemplateSnapshot]] = field(default_factory=dict, init=False)

    def put(self, label: str, name: str, snapshot: TemplateSnapshot | None) -> None:
        self._served.clear()
        own = self.by_label.setdefault(label, {})
        if snapshot:
            own[name] = snapshot
        else:
            own.pop(name, None)

    def at(self, label: str) -> dict[str, TemplateSnapshot]:
        """Return each template at this label, else at production. Callers share the result, so do not change it."""
        if label not in self._served:
            self._served[label] = self.by_label.get(PRODUCTION, {}) | self.by_label.get(label, {})
        return self._served[label]

    def moved(self, label: str, snapshots: Mapping[str, TemplateSnapshot | None]) -> "LabelIndex":
        """Return a copy in which a label points at these snapshots. None takes the label away."""
        copied = LabelIndex({name: dict(own) for name, own in self.by_label.items()})
        for name, snapshot in snapshots.items():
            copied.put(label, name, snapshot)
        return copied

    @property
    def snapshots(self) -> list[TemplateSnapshot]:
        return [snapshot for own in self.by_label.values() for snapshot in own.values()]


def parsed_blocks(snapshots: Mapping[str, TemplateSnapshot]) -> dict[str, Template]:
    return {name: snapshot.parsed for name, snapshot in snapshots.items() if snapshot.is_block}


def with_blocks(templates: Sequence[Template], blocks: Mapping[str, Template]) -> list[Template]:
    """Return the templates, and then those of these blocks that they use at any depth."""
    names = {name for template in templates for name in blocks_needed(template, blocks)}
    return [*templates, *(blocks[name] for name in sorted(names & blocks.keys()))]


def variables_read(template: Template, blocks: Mapping[str, Template]) -> set[str]:
    """Return what a template and its blocks read, but for what the template's inputs hide."""
    hidden = template.inputs.properties
    blocks = {**parsed_blocks(DEFAULT_BLOCKS), **blocks} if template.blocks else {}
    _, *used = with_blocks([template], blocks)
    return {*template.uses, *(name for block in used for name in block.uses if name.partition(".")[0] not in hidden)}


def names_any(template: Template, names: Collection[str]) -> bool:
    return overlap(template.uses, names)


def overlap(uses: Iterable[str], names: Collection[str]) -> bool:
    """Tell whether any of `uses` is one of these names, a part of one, or something that holds one."""
    roots = tuple({name.partition(".")[0] for name in names})
    near = [f"{used.partition('[')[0]}." for used in uses if used.startswith(roots)]
    return any(path.startswith(f"{name}.") or name.startswith(path) for path in near for name in names)


def with_blocks_that_reach(names: Iterable[str], snapshots: Collection[TemplateSnapshot]) -> set[str]:
    """Return `names`, and the name of each block that leads to one of them."""
    edited = {snapshot.name for snapshot in snapshots}
    blocks = [
        *(each for each in snapshots if each.is_block),
        *(each for each in DEFAULT_BLOCKS.values() if each.name not in edited),
    ]
    found = set(names)
    while more := {f"context.{block.name}" for block in blocks if names_any(block.parsed, found)} - found:
        found |= more
    return found
