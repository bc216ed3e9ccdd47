"""Templates at one version each, and the messages that a role's templates make."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from galley.records.templates import STANDING_KINDS
from galley.records.versions import CONTENT, Settings
from galley.serving.caches import MEGABYTE, remembered
from galley.serving.configs import config_problems
from galley.text import json_text
from renderer import GALLEY, KINDS, RUN_KINDS, Catalog, Problem, Template

T = TypeVar("T")


@dataclass(frozen=True)
class TemplateSnapshot:
    """A template's text at one version. Version 0 is a built-in block's default, or text that is not saved."""

    name: str
    kind: str
    version: int
    source: str
    description: str = ""
    config: str = ""
    syntax: str = GALLEY
    options: str = ""
    inputs: str = ""
    is_typed: bool = False

    @property
    def settings(self) -> Settings:
        return {"syntax": self.syntax, "options": self.options, "inputs": self.inputs, "config": self.config}

    @property
    def content(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in CONTENT}

    @property
    def is_block(self) -> bool:
        return KINDS[self.kind].is_block

    @cached_property
    def parsed(self) -> Template:
        # Do not cache text that is being typed: each keystroke would push a saved text out of the cache.
        return (_parse if self.is_typed else _parse_saved)(
            self.source, self.kind, self.syntax, self.options, self.inputs
        )

    def check(self, catalog: Catalog) -> list[Problem]:
        """Return the problems of the text, and then those of the config."""
        return [*self.parsed.check(catalog), *config_problems(self.config)]


def _parse(source: str, kind: str, syntax: str, options: str, inputs: str) -> Template:
    return Template(source, kind, syntax, json_text.load(inputs), options.split())


# Keyed by the text itself, so that it cannot go stale on any node.
_parse_saved = remembered(90 * MEGABYTE)(_parse)


def message_slots(slots: Mapping[str, T], run: str) -> Iterator[tuple[str, T]]:
    """Yield the chat role and the template of each message in a full prompt. An empty slot is skipped."""
    for kind in (*STANDING_KINDS, run):
        if kind in slots:
            yield kind if kind in STANDING_KINDS else "user", slots[kind]


def runs_of(kind: str, runs_by_role: Sequence[Collection[str]]) -> tuple[str, ...] | None:
    """Return the kinds of run in the roles that hold a system or developer template, or None if it may be in any."""
    if kind not in STANDING_KINDS or not runs_by_role or not all(runs_by_role):
        return None
    return tuple(run for run in RUN_KINDS if any(run in runs for runs in runs_by_role))


def as_received(snapshot: TemplateSnapshot, run: str | None) -> Template:
    """Return the template to render. A block is wrapped in its tag, which trims it and may drop it."""
    return Template(f"{{{{ context.{snapshot.name} }}}}", run or "system") if snapshot.is_block else snapshot.parsed


def joint_config(configs: Iterable[str]) -> dict[str, Any]:
    """Merge the messages' configs. A later key wins."""
    return {key: value for text in configs for key, value in (json_text.load(text) or {}).items()}
