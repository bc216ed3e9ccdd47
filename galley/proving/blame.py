"""Which kind of record answers for an empty variable. A case holds others too, which are only the preview's picks."""

from collections.abc import Mapping
from functools import cache

from galley.serving.labels import overlap, variables_read
from renderer import BLOCKS_ROOT, BUILTIN_BLOCKS, Template, runs_with

# The section of the one case that has no step and no ability.
PLAIN = "plain"
_OF_PROJECT = ("project", "memories", "git")
_AVAILABLE = ("agents", "abilities", "skills", "domains", "mcp_servers")
# The variables that change from one of a section's cases to the next. A task brings its project.
GIVEN_BY: Mapping[str, tuple[str, ...]] = {
    "tasks": ("task", "cron.task", *_OF_PROJECT),
    "projects": _OF_PROJECT,
    "agents": ("agent", "role_local", *(f"available.{name}" for name in _AVAILABLE)),
    "steps": ("routine", "step", "gate.criteria"),
    "abilities": ("ability",),
    PLAIN: ("routine", "step", "ability"),
}


class Blame:
    def __init__(self, template: Template, blocks: Mapping[str, Template]) -> None:
        self._template, self._blocks = template, blocks
        self.may_fall_on = cache(self._may_fall_on)

    def _may_fall_on(self, name: str, section: str, run: str) -> bool:
        if section in ("scenarios", "previews"):
            return True
        reads = self._reads(name)
        in_run = [each for each in reads if run in runs_with(tuple(each.split(".")))]
        if section == "runs":
            return in_run != reads
        return overlap(in_run, GIVEN_BY[section]) or (section != PLAIN and in_run == reads and self.is_unowned(name))

    def is_unowned(self, name: str) -> bool:
        """Tell whether no record gives a name. Through `set` or a branch, one can still be why it is empty."""
        return not any(overlap(self._reads(name), names) for names in GIVEN_BY.values())

    def _reads(self, name: str) -> list[str]:
        root, _, block = name.partition(".")
        if root in self._template.inputs.properties:
            return []
        if root == BLOCKS_ROOT and block in BUILTIN_BLOCKS:
            return list(BUILTIN_BLOCKS[block].data)
        if root == BLOCKS_ROOT and block in self._blocks:
            return sorted(variables_read(self._blocks[block], self._blocks))
        return [name]
