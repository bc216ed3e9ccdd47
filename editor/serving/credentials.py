"""The stored credentials that a render hands to an agent."""

from collections.abc import Iterator

from editor.models import Team
from editor.models.agents import Delegation
from editor.models.capabilities import McpServer
from editor.models.credentials import HandsOutCredential
from galley.errors import Refused

# By `mcp_servers` or `delegates`, then by the receiver's slug, then by the header's name.
Resolved = dict[str, dict[str, dict[str, str]]]


def with_stored_credentials(team: Team, agent: str, resolved: Resolved) -> Resolved:
    """Return a copy of an agent's resolved headers, with each receiver's stored credential among them."""
    whole = {group: dict(receivers) for group, receivers in resolved.items()}
    for group, slug, holder in _holders(team, agent):
        if slug not in whole[group]:
            continue
        if (credential := holder.opened_credential()) is None:
            raise Refused(f"The credential for {holder.receiver} must be entered again.")
        whole[group][slug] = whole[group][slug] | {holder.handed_as: credential}
    return whole


def _holders(team: Team, agent: str) -> Iterator[tuple[str, str, HandsOutCredential]]:
    """Read each credential in one query with its link to the agent, which may have changed since the render began."""
    for server in McpServer.of(team).filter(agents__slug=agent).exclude(credential=""):
        yield "mcp_servers", server.slug, server
    delegations = Delegation.of(team).filter(agent__slug=agent, delegate__delegators__slug=agent)
    for delegation in delegations.exclude(credential="").select_related("delegate"):
        yield "delegates", delegation.delegate.slug, delegation
