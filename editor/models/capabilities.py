"""What an agent can be given."""

from editor.models.base import Named, stores
from galley.records.capabilities import ABILITY, DOMAIN, MCP_SERVER, SKILL


@stores(ABILITY)
class Ability(Named):
    pass


@stores(SKILL)
class Skill(Named):
    pass


@stores(DOMAIN)
class Domain(Named):
    pass


@stores(MCP_SERVER)
class McpServer(Named):
    pass
