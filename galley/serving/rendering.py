"""From a request to a prompt. The API, the command line and the client all come this way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from galley.errors import Refused
from galley.records.record_type import Fields
from galley.records.templates import STANDING_KINDS
from galley.serving.context_variables import Notice, Send, fetch_nothing, gather, uses_with_fetchers
from galley.serving.declarations import Declarations
from galley.serving.field_templates import FieldTemplate, header_fields, map_leaves
from galley.serving.holes import holes_in, variable_of
from galley.serving.labels import LATEST, PRODUCTION
from galley.serving.request_headers import accepted_headers
from galley.serving.request_values import SortedValues
from galley.serving.scenarios import as_templates_read, sample_values, scenario_inputs
from galley.serving.selection import Selection, playing_role, select_prompt, select_template
from galley.serving.snapshots import TemplateSnapshot, as_received, joint_config
from galley.serving.store import Store
from galley.serving.values import PICKS, for_run, nested, overlay, picked_records, record_values
from galley.text.tidying import tidy_name
from renderer import KINDS, RUN_KINDS, Message, RenderContext, RenderError, Trace

NO_CONVERSATION = (None, "", "default")
Credentials = dict[str, dict[str, dict[str, FieldTemplate]]]


@dataclass
class Request:
    template: str | None = None
    agent: str | None = None
    kind: str | None = None
    label: str | None = None
    version: int | None = None
    project: str | None = None
    task: str | None = None
    routine: str | None = None
    step: str | None = None
    ability: str | None = None
    scenario: str | None = None
    values: Fields = field(default_factory=dict)
    headers: Fields = field(default_factory=dict)
    conversation_id: str | None = None
    messages: Sequence[Fields] = ()
    credentials: bool = False

    def __post_init__(self) -> None:
        for name in ("template", "label", "scenario", *PICKS):
            if (given := getattr(self, name)) is not None:
                setattr(self, name, tidy_name(given))

    @property
    def live_label(self) -> str | None:
        """The label whose published versions it asks for; None if it tries out others."""
        return None if self.version is not None or self.label == LATEST else self.label or PRODUCTION


@dataclass
class Served:
    """A reply, with what it was made from."""

    request: Request
    selection: Selection
    run: str | None
    values: Fields
    inputs: Fields
    from_records: Fields
    notices: list[Notice]
    # The slug of the agent whose headers were resolved, if the request asked for credentials.
    credentials_of: str = ""
    # The templates' own messages, each with its template's name.
    messages: list[Fields] = field(default_factory=list)
    # One for each of the selection's messages.
    traces: list[Trace] = field(default_factory=list)
    reply: dict[str, Any] = field(default_factory=dict)
    context: RenderContext = field(default_factory=RenderContext)

    @property
    def title(self) -> str:
        return self.request.template or f"{self.request.agent}, {self.run}"


def serve(store: Store, request: Request, send: Send = fetch_nothing) -> dict[str, Any]:
    return serve_in_full(store, request, send).reply


def serve_in_full(store: Store, request: Request, send: Send, unsaved_scenario: Fields | None = None) -> Served:
    """Render a request. The caller must already have set its `conversation_id` to the root conversation's."""
    _check_shape(request)
    declarations = store.declarations
    scenario = store.get("scenarios", request.scenario) if request.scenario else unsaved_scenario
    records = picked_records(store, _picks(request, scenario or {}))
    selection, role, run = _select(store, request, records.get("agent"), request.kind or (scenario or {}).get("run"))
    credentials = _credential_fields(store, records["agent"]) if request.credentials else {}
    fields = [each for group in credentials.values() for named in group.values() for each in named.values()]
    uses = selection.uses.union(*(each.template.uses for each in fields))

    sent = SortedValues(request.values, selection, declarations, uses)
    inputs = sent.inputs
    if scenario:
        inputs = scenario_inputs(scenario, [each.parsed for _, each in selection.messages], selection.blocks) | inputs
    values = nested({name: each.default for name, each in declarations.variables.items()})
    samples = sample_values(scenario, records, declarations) if scenario else {}
    from_records = record_values(store, records, role)
    for layer in (from_records, samples, sent.variables):
        values = overlay(values, layer, whole=declarations.variables)
    headers = samples.get("headers", {}) | accepted_headers(request.headers, declarations.headers)
    # A context variable is given whole: no part of a sample may show through it.
    given = samples.get("contextVariable", {}) | sent.variables.get("contextVariable", {})
    notices = sent.check(inputs, values)

    # A scenario holds no secret headers, so it need not have the required ones, unless credentials are asked for.
    if fields or not scenario:
        require_headers(declarations, uses_with_fetchers(declarations, uses, given), headers)
    values["contextVariable"], unfetched = gather(declarations, uses, given, headers, send)
    values["headers"] = {
        name: value
        for name, value in headers.items()
        if name in declarations.headers and not declarations.headers[name].secret
    }
    if request.conversation_id not in NO_CONVERSATION:
        values["$conversation"] = {"id": request.conversation_id}

    served = Served(request, selection, run, values, inputs, from_records, notices + unfetched)
    _render(store, served)
    if request.credentials:
        served.credentials_of = records["agent"]["slug"]
        context = RenderContext({"headers": headers, "contextVariable": values["contextVariable"]})
        served.reply["credentials"] = map_leaves(credentials, FieldTemplate, lambda each: each.render(context))
    return served


def _check_shape(request: Request) -> None:
    if not request.template and not request.agent and not request.scenario:
        raise Refused("Name a template, or an agent and a kind of run.")
    if request.kind and request.kind not in RUN_KINDS:
        raise Refused(f"kind must be one of {', '.join(RUN_KINDS)}.")
    if request.version is not None and (request.label or not request.template):
        raise Refused("version picks one version of one template. It goes with template, and not with label.")
    if request.template and (request.messages or request.credentials):
        raise Refused("messages and credentials go with an agent's full prompt, not with one template.")


def require_headers(declarations: Declarations, uses: set[str], headers: Fields) -> None:
    for name in sorted(declarations.headers_in(uses) - headers.keys()):
        if declarations.headers[name].required:
            raise Refused(f"The header {name} is required, and this render uses it.")


def _picks(request: Request, scenario: Fields) -> Fields:
    """Lay the request's picks over the scenario's. A new project or task drops both; so does a routine or step."""
    picks = {name: scenario.get(name) for name in PICKS}
    for pair in (("project", "task"), ("routine", "step")):
        if any(getattr(request, name) not in (None, picks[name]) for name in pair):
            picks |= dict.fromkeys(pair)
    return picks | {name: key for name in PICKS if (key := getattr(request, name)) is not None}


def _select(
    store: Store, request: Request, agent: Fields | None, run: str | None
) -> tuple[Selection, Fields | None, str | None]:
    label = PRODUCTION if request.label is None else request.label
    if request.template:
        selection = select_template(store, request.template, label, request.version)
        snapshot = selection.snapshots[0]
        if snapshot.kind in RUN_KINDS and request.kind not in (None, snapshot.kind):
            raise Refused(f"{snapshot.name} is a {snapshot.kind} template, not a {request.kind} one.")
        role = playing_role(store, agent, snapshot.name, snapshot.kind)
        return selection, role, snapshot.kind if snapshot.kind in RUN_KINDS else run or None
    if not agent or not run:
        raise Refused(f"A full prompt needs an agent, and a kind: one of {', '.join(RUN_KINDS)}.")
    if not agent.get("role"):
        raise Refused(f"The agent {agent['slug']} has no role, and so no templates.")
    role = store.get("roles", agent["role"])
    return select_prompt(store, role, run, label), role, run


def _credential_fields(store: Store, agent: Fields) -> Credentials:
    servers = store.rows("mcp-servers", "slug", tuple(agent.get("mcp_servers") or ()))
    handed = {row["delegate"]: row["headers"] for row in store.rows("delegations", "agent", (agent["slug"],))}
    return {
        "mcp_servers": {
            row["slug"]: header_fields(row.get("headers"), "mcp_credential", f"MCP server {row['slug']}")
            for row in servers
        },
        "delegates": {
            slug: header_fields(handed.get(slug), "delegation_header", f"Delegation to {slug}")
            for slug in agent.get("delegates") or ()
        },
    }


def _render(store: Store, served: Served) -> None:
    selection, run = served.selection, served.run
    catalog = store.declarations.catalog(selection.blocks)
    values = as_templates_read(served.values, store.declarations)
    context = RenderContext(for_run(values, run), selection.blocks, run, served.inputs)
    messages: list[Fields] = []
    for speaker, snapshot in selection.messages:
        try:
            trace = as_received(snapshot, run).trace(context, catalog)
        except RenderError as error:
            raise Refused(f"{snapshot.name}: {error}") from None
        served.traces.append(trace)
        own = [each.message for each in trace.messages]
        if not snapshot.parsed.has_messages:
            own = [Message({"role": speaker, "content": trace.text})]
        messages += (each.fields for each in own)
        served.messages += (
            {"role": each.fields["role"], "content": each.text, "template": snapshot.name} for each in own
        )
        served.notices += _holes(snapshot, trace)
    if KINDS[snapshot.kind].has_messages:
        served.reply = {"messages": messages, "cache_marks": [at for at, each in enumerate(own) if each.is_cached]}
        served.reply |= {} if snapshot.parsed.has_messages else {"text": trace.text}
    elif served.request.template:
        served.reply["text"] = messages[0]["content"]
    else:
        standing = [message for message in messages if message["role"] in STANDING_KINDS]
        served.reply["messages"] = [*standing, *served.request.messages, *messages[len(standing) :]]
        if len(standing) == len(messages):
            served.notices.append(Notice("empty-slot", "", f"This agent's role has no {run} template."))
    served.context = context
    conversation_id = served.values.get("$conversation", {}).get("id")
    served.reply |= {
        "config": joint_config(snapshot.config for _, snapshot in selection.messages),
        "versions": {snapshot.name: snapshot.version for snapshot in selection.snapshots},
        "warnings": [notice._asdict() for notice in served.notices],
        "conversation_id": None if conversation_id in NO_CONVERSATION else conversation_id,
    }


def _holes(snapshot: TemplateSnapshot, trace: Trace) -> list[Notice]:
    found = dict.fromkeys((piece.block or snapshot.name, variable_of(piece)) for piece in holes_in(trace.pieces))
    said = {problem.name: problem.message for problem in trace.problems} if found else {}
    return [Notice("empty-value", name, said.get(name, f"{name} is empty."), holder) for holder, name in found]
