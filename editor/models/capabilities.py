"""What an agent can be given."""

from editor.models.base import Named
from editor.models.fields import HeaderLines, Line, Text
from galley.serving.field_templates import FieldTemplate, header_fields, read_header_lines


class Ability(Named):
    activation_condition = Text(blank=True, help_text="When the agent should use it.")
    prompt = Text(blank=True, help_text="The instructions for its sub-loop.")

    search_fields = ("name", "slug", "activation_condition", "prompt")
    feeds = ("ability", "available.abilities")

    class Meta(Named.Meta):
        verbose_name_plural = "abilities"


class Skill(Named):
    instructions = Text(blank=True)

    search_fields = ("name", "slug", "instructions")
    feeds = ("available.skills",)


class Domain(Named):
    command = Line(blank=True, help_text="What a user types to enter it, such as /plan.")
    description = Text(blank=True)
    category = Line(blank=True)

    feeds = ("available.domains",)


class McpServer(Named):
    description = Text(blank=True)
    headers = HeaderLines()

    feeds = ("available.mcp_servers",)
    admin_fields = ("headers",)

    class Meta(Named.Meta):
        verbose_name = "MCP server"

    def field_templates(self) -> dict[str, list[FieldTemplate]]:
        named = header_fields(read_header_lines(self.headers), "mcp_credential", f"MCP server {self}")
        return {"headers": list(named.values())}
