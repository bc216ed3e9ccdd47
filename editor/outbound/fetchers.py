"""Running context fetchers."""

import asyncio
import contextlib
import json
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from editor.models import ContextVariable, Team
from editor.outbound.http import capped_chunks, exchange, with_credential
from editor.outbound.masking import masked
from editor.outbound.waiting import Upstream, has_answered, waiting_for
from galley.records.endpoints import origin_of
from galley.serving.context_variables import Call
from galley.serving.fetchers import Fetcher, FetchFailed, Outgoing
from galley.text import json_text

SHOWN_CHARACTERS = 20_000


@dataclass
class Attempt:
    status: int | None = None
    milliseconds: int = 0
    # The start of the reply as masked text, if it was asked for.
    reply: str | None = None
    # After the transform, whether or not it then fitted the schema.
    value: Any = None
    failure: FetchFailed | None = None

    @property
    def outcome(self) -> Any:
        return self.failure or self.value


def run_fetchers(
    team: Team, calls: Sequence[Call], secrets: Collection[str], *, shows_replies: bool = False
) -> list[Attempt]:
    """Make the calls at the same time. `secrets` are masked in a reply that echoes them."""
    named = ContextVariable.of(team).filter(name__in=[fetcher.name for fetcher, _ in calls]).exclude(credential="")
    rows = {row.name: row for row in named}
    upstreams = [Upstream(fetcher.name, (team.pk, fetcher.name), origin_of(request.url)) for fetcher, request in calls]

    async def run(call: Call, upstream: Upstream) -> Attempt:
        attempt = await _attempt(*call, rows, secrets, shows_replies)
        has_answered(upstream)
        return attempt

    async def run_all() -> list[Attempt]:
        return await asyncio.gather(*map(run, calls, upstreams))

    with waiting_for(upstreams) as loop:
        return loop.run_until_complete(run_all())


async def _attempt(
    fetcher: Fetcher,
    request: Outgoing,
    rows: Mapping[str, ContextVariable],
    secrets: Collection[str],
    shows_reply: bool,
) -> Attempt:
    attempt, started = Attempt(), time.monotonic()
    try:
        if row := rows.get(fetcher.name):
            credential = row.opened_credential()
            # The URL is compared too, in case the fetcher was changed after this render read it.
            if credential is None or row.url != fetcher.url.template.source:
                raise FetchFailed("its credential must be entered again")
            request = with_credential(request, row.credential_header, credential)
            secrets = [*secrets, credential]
        async with exchange(request, fetcher.timeout) as response:
            attempt.status = response.status
            is_success = 200 <= response.status < 300
            body = b"".join([chunk async for chunk in capped_chunks(response)]) if is_success or shows_reply else b""
        if shows_reply:
            attempt.reply = _shown(body, response.charset, secrets)
        if not is_success:
            redirect = ", and redirects are not followed" if 300 <= response.status < 400 else ""
            raise FetchFailed(f"the reply has the status {response.status}{redirect}")
        reply = _read(fetcher, body, response.content_type, response.charset)
        attempt.value = masked(fetcher.transformed(reply), secrets)
        fetcher.checked(attempt.value)
    except FetchFailed as failure:
        attempt.failure = failure
    attempt.milliseconds = round((time.monotonic() - started) * 1000)
    return attempt


def _shown(body: bytes, charset: str | None, secrets: Collection[str]) -> str:
    try:
        json_text.check_storable(text := _decoded(body, charset))
    except (FetchFailed, ValueError):
        return f"({len(body):,} bytes that are not text)"
    with contextlib.suppress(ValueError):
        text = json_text.dump(json_text.parse(text)) if text.strip() else ""
    # Mask before cutting, or the first half of a key could be left unmasked.
    return start_of(masked(text, secrets))


def start_of(text: str) -> str:
    """Return as much of a reply or a value as a page shows."""
    left_out = len(text) - SHOWN_CHARACTERS
    return f"{text[:SHOWN_CHARACTERS]}\n(and {left_out:,} more characters)" if left_out > 0 else text


def _read(fetcher: Fetcher, body: bytes, content_type: str, charset: str | None) -> Any:
    """Return a reply as JSON, or as text if it is not JSON and does not claim to be."""
    may_be_text = bool(body) and "json" not in content_type and not fetcher.transform
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        # A web page is mostly a proxy's or a sign-in's, so only a schema can ask for one.
        if not may_be_text or (content_type == "text/html" and fetcher.schema.get("type") != "string"):
            raise FetchFailed("the reply is not JSON") from None
        reply = _decoded(body, charset)
    if may_be_text and fetcher.schema.get("type") == "string" and not isinstance(reply, str):
        reply = _decoded(body, charset)  # A text such as 42 is JSON only by chance.
    try:
        json_text.check_storable(reply)
    except ValueError as error:
        raise FetchFailed(f"the reply cannot go into a prompt ({error})") from None
    return reply


def _decoded(body: bytes, charset: str | None) -> str:
    try:
        return body.decode(charset or "utf-8-sig")
    except (ValueError, LookupError):
        raise FetchFailed("the reply is neither JSON nor text") from None
