"""A running agent's render: `galley.serving`, with the conversation and the fetchers that only the server has."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from editor.common.store import store_of
from editor.models import Level, Member, Team
from editor.models.sealing import keyed_digest
from editor.outbound.fetchers import Attempt, run_fetchers
from editor.serving import conversations
from editor.serving.credentials import with_stored_credentials
from editor.serving.telemetry import telemetry
from galley.serving.context_variables import Call, Notice
from galley.serving.declarations import Declaration
from galley.serving.fetchers import FetchFailed
from galley.serving.rendering import Request, serve_in_full
from galley.serving.request_headers import accepted_headers, still_accepted
from galley.serving.scenarios import sample_values
from renderer import RenderContext


def render_for_agent(member: Member, request: Request, parent_conversation_id: str | None = None) -> dict[str, Any]:
    team, store = member.team, store_of(member.team)
    declared = store.declarations.headers
    conversation = conversations.find_conversation(team, request.conversation_id, parent_conversation_id)
    sent = {name.lower(): value for name, value in request.headers.items() if name.lower() in declared}
    sent = sent or still_accepted(conversation.headers, declared)
    headers = accepted_headers(sent, declared)
    send = partial(_send, team, conversation.root_key if conversation.key else "", _secret_values(headers, declared))
    request_as_accepted = replace(request, headers=sent, conversation_id=conversation.root_key)
    served = serve_in_full(store, request_as_accepted, send if member.runs_fetchers else _send_nothing)
    reply = served.reply
    if agent := served.credentials_of:
        # Into a copy, so that nothing that is counted or captured below can hold a stored credential.
        reply = reply | {"credentials": with_stored_credentials(team, agent, reply["credentials"])}
    conversation.remember({name: sent[name] for name in headers if not declared[name].secret})
    if conversation.failure:
        reply["warnings"].append(Notice("conversation-lost", "$conversation.id", conversation.failure)._asdict())
    if not request.scenario:  # A render of a scenario is a test, so it is not counted.
        telemetry.note(team, store, served, {**request.headers, **sent})
    return reply


def _send(team: Team, conversation_id: str, secrets: Collection[str], calls: Sequence[Call]) -> list[Any]:
    keys = {
        fetcher.name: keyed_digest(
            "fetched", [team.pk, conversation_id, fetcher.name, request, fetcher.transform, fetcher.schema]
        ).hex()
        for fetcher, request in calls
        if conversation_id and fetcher.once_per_conversation
    }
    cached = conversations.cached_values(list(keys.values()))
    outcomes = {name: cached[key] for name, key in keys.items() if key in cached}
    if missing := [call for call in calls if call[0].name not in outcomes]:
        attempts = dict(
            zip((fetcher.name for fetcher, _ in missing), run_fetchers(team, missing, secrets), strict=True)
        )
        outcomes |= {name: attempt.outcome for name, attempt in attempts.items()}
        fresh = {
            keys[name]: attempt.value for name, attempt in attempts.items() if name in keys and not attempt.failure
        }
        conversations.cache_values(team, fresh)
    return [outcomes[fetcher.name] for fetcher, _ in calls]


def _send_nothing(calls: Sequence[Call]) -> list[Any]:
    return [FetchFailed("only a token that an admin made runs fetchers") for _ in calls]


def _secret_values(headers: Mapping[str, Any], declared: Mapping[str, Declaration]) -> list[str]:
    return [str(value) for name, value in headers.items() if declared[name].secret]


def try_fetcher(member: Member, name: str, sent: Mapping[str, Any]) -> Attempt:
    """Run one fetcher now, with these headers and the samples of the context variables that it uses."""
    member.require(Level.ADMIN)
    declarations = store_of(member.team).declarations
    fetcher = declarations.context_variables[name].fetcher
    assert fetcher
    headers = accepted_headers(sent, declarations.headers)
    request = fetcher.request(RenderContext(sample_values({}, {}, declarations) | {"headers": headers}))
    secrets = _secret_values(headers, declarations.headers)
    return run_fetchers(member.team, [(fetcher, request)], secrets, shows_replies=True)[0]
