"""An Inkeep agent: each sub-agent becomes a role and an agent."""

from django.utils.text import slugify

from editor.transfer.readers.entries import Entry, given, slug_of
from editor.transfer.readers.inkeep_context import ContextReader
from galley.folders.package import Package


def read_agent(package: Package, agent: Entry) -> None:
    context = ContextReader(package, agent.entry("contextConfig"))
    context.read()

    def add_template(owner: Entry, slug: str, kind: str) -> str | None:
        if not owner.text("prompt").strip():
            return None
        name, origin = f"{slug}-{kind}", owner.at("prompt")
        source = context.rewritten(owner.text("prompt"), origin)
        package.add("templates", {"name": name, "kind": kind, "source": source}, origin)
        return name

    shared_prompt = add_template(agent, slug_of(agent.text("id") or "agent", agent.origin), "developer")
    if shared_prompt:
        package.notes.append(f"{agent.at('prompt')}: This is now {shared_prompt}, each role's developer template.")
    members = agent.entry("subAgents").entries()
    slugs = {key: slug_of(member.text("id") or key, member.origin) for key, member in members.items()}
    for key, member in members.items():
        slug = slugs[key]
        shared = given(slug=slug, name=member.text("name").strip() or key, description=member.text("description"))
        slots = given(system=add_template(member, slug, "system"), developer=shared_prompt)
        package.add("roles", shared | slots, member.origin)
        model = _model(member) or _model(agent)
        delegates = [other for other in _delegates(package, member, slugs) if other != slug]
        package.add("agents", shared | given(role=slug, model=model, delegates=delegates), member.origin)
    agent.note_unread(package)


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
                package.notes.append(f"{where}: Not carried over: it is not a sub-agent of this file.")
    if member.items("canTransferTo"):
        package.notes.append(f"{member.at('canTransferTo')}: Galley has no transfers, so these are delegates.")
    return list(dict.fromkeys(found))
