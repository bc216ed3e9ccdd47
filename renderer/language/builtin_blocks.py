"""The blocks that every team has. Their default sources are in `default_blocks/`."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

from .variables import RUNS_OF_ROOT


@dataclass(frozen=True, slots=True)
class BuiltinBlock:
    name: str
    description: str
    source: str
    data: tuple[str, ...]  # the block renders only when one of these variables has a value
    kind: str = "xml_block"

    @property
    def family(self) -> str:
        return self.data[0].partition(".")[0]

    @property
    def runs(self) -> frozenset[str]:
        return RUNS_OF_ROOT[self.family]


def _block(name: str, description: str, *data: str) -> BuiltinBlock:
    source = (files(__package__) / "default_blocks" / f"{name}.xml").read_text(encoding="utf-8")
    return BuiltinBlock(name, description, source, data)


BUILTIN_BLOCKS: Mapping[str, BuiltinBlock] = {
    block.name: block
    for block in (
        _block("available_agents", "The agents that this one may delegate to.", "available.agents"),
        _block("available_abilities", "The agent's abilities, and when each applies.", "available.abilities"),
        _block("available_routines", "The active routines.", "available.routines"),
        _block("available_skills", "The agent's skills, with their instructions.", "available.skills"),
        _block("available_domains", "The agent's domains, with their commands.", "available.domains"),
        _block("available_mcp_servers", "The agent's MCP servers and scopes.", "available.mcp_servers", "agent.scopes"),
        _block("current_project", "The project, with its repository and documents.", "project"),
        _block("current_task", "The task, with all its fields.", "task"),
        _block("current_gate", "The gate's criteria, and the output under review.", "gate"),
        _block("current_cron", "The scheduled time and task.", "cron"),
        _block("memory", "What is remembered about the project.", "memories"),
    )
}
