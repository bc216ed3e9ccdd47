"""What an agent can be given."""

from editor.models.base import Named, stores
from editor.models.credentials import HandsOutCredential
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
class McpServer(Named, HandsOutCredential):
    @property
    def origin(self) -> str:
        # Galley never learns an MCP server's address, so there is no more to bind to.
        return "an MCP server"

    @property
    def receiver(self) -> str:
        return f"the MCP server {self.slug}"
