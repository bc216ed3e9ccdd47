"""An Inkeep agent or project: each sub-agent becomes a role and an agent."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from django.utils.text import slugify

from editor.transfer.readers.entries import Entry, given, slug_of
from editor.transfer.readers.inkeep_context import ContextReader, definitions_of
from galley.folders.package import Package


def holds_agents(value: Any) -> bool:
    """Tell whether a JSON value is an agent or a project, bare or inside `data`, as Inkeep's API sends it."""
    if not isinstance(value, dict):
        return False
    if "subAgents" not in value and isinstance(value.get("data"), dict):
        value = value["data"]
    agents = value["agents"].values() if isinstance(value.get("agents"), dict) else ()
    return any(isinstance(each, dict) and "subAgents" in each for each in (value, *agents))


def read_agents(package: Package, file: Entry) -> None:
    top = file if file.values.keys() & {"subAgents", "agents"} else file.entry("data")
    agents = {"agent": top} if "subAgents" in top.values else top.entry("agents").entries()
    # In Inkeep, sub-agents and context variables belong to one agent. Here they are the team's.
    ids = Counter(slugify(each) for agent in agents.values() for each in _ids(agent).values())
    shared_ids = {each for each, count in ids.items() if count > 1} if len(agents) > 1 else set()
    earlier: dict[str, Any] = {}
    for key, agent in agents.items():
        slug = slug_of(agent.text("id") or key, agent.origin)
        own = {name: each.values for name, each in definitions_of(agent).items()}
        differs = any(earlier.get(name, values) != values for name, values in own.items())
        renamed = {name: f"{slug}_{name}" for name in own if differs and name in earlier}
        earlier = own | earlier
        _read_agent(package, agent, slug, _model(agent) or _model(top), shared_ids, renamed)
    file.note_unread(package)


def _ids(agent: Entry) -> dict[str, str]:
    return {key: member.text("id") or key for key, member in agent.entry("subAgents").entries().items()}


def _read_agent(
    package: Package, agent: Entry, own_slug: str, model: str, shared_ids: Collection[str], renamed: Mapping[str, str]
) -> None:
    context = ContextReader(package, agent, renamed)
    context.read()

    def add_template(owner: Entry, slug: str, kind: str) -> str | None:
        if not owner.text("prompt").strip():
            return None
        name, origin = f"{slug}-{kind}", owner.at("prompt")
        source = context.rewritten(owner.text("prompt"), origin)
        package.add("templates", {"name": name, "kind": kind, "source": source}, origin)
        return name

    shared_prompt = add_template(agent, own_slug, "developer")
    if shared_prompt:
        package.notes.append(f"{agent.at('prompt')}: This is now {shared_prompt}, each role's developer template.")
    members = agent.entry("subAgents").entries()
    slugs = {
        key: slug_of(f"{own_slug}-{name}" if slugify(name) in shared_ids else name, members[key].origin)
        for key, name in _ids(agent).items()
    }
    for key, member in members.items():
        slug = slugs[key]
        shared = given(slug=slug, name=member.text("name").strip() or key, description=member.text("description"))
        slots = given(system=add_template(member, slug, "system"), developer=shared_prompt)
        package.add("roles", shared | slots, member.origin)
        delegates = [other for other in _delegates(package, member, slugs) if other != slug]
        own = given(role=slug, model=_model(member) or model, delegates=delegates)
        package.add("agents", shared | own, member.origin)


def _model(owner: Entry) -> str:
    return owner.entry("models").entry("base").text("model")


def _delegates(package: Package, member: Entry, slugs: dict[str, str]) -> list[str]:
    found = []
    by_slug = {slugify(key): slug for key, slug in slugs.items()}
    for relation in ("canDelegateTo", "canTransferTo"):
        for position, target in enumerate(member.items(relation)):
            key = target.get("subAgentId") if isinstance(target, dict) else target
            if isinstance(key, str) and (slug := slugs.get(key) or by_slug.get(slugify(key))):
                found.append(slug)
            else:
                where = member.at(f"{relation}[{position}]")
                package.notes.append(f"{where}: Not carried over: it is not a sub-agent of this agent.")
    if member.items("canTransferTo"):
        package.notes.append(f"{member.at('canTransferTo')}: Galley has no transfers, so these are delegates.")
    return list(dict.fromkeys(found))
