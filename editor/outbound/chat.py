"""One streamed chat completion from an OpenAI-compatible endpoint."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncIterator, Generator, Mapping, Sequence
from contextlib import closing
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from editor.models import Endpoint
from editor.outbound.http import capped_chunks, exchange, with_credential
from editor.outbound.masking import masked
from editor.outbound.waiting import Busy, Upstream, waiting_for
from galley.records.endpoints import query_of
from galley.serving.fetchers import FetchFailed, Outgoing
from galley.text.tidying import shorten

if TYPE_CHECKING:
    from aiohttp import ClientResponse

TIMEOUT_SECONDS = 600
# While the model thinks, an empty event this often shows whether anyone is still listening.
_PULSE_SECONDS = 0.5
_REFUSALS = {
    401: "did not accept the key",
    403: "did not accept the key",
    404: "has no such model or address",
    429: "is limiting the rate. Wait a little",
}

Event = dict[str, Any]
Message = Mapping[str, str]


def stream_chat(
    endpoint: Endpoint, model: str, messages: Sequence[Message], config: Mapping[str, Any]
) -> Generator[Event]:
    """Yield events with `text`, `usage` or `finish`, and last of all `seconds`, with an `error` if there was one."""
    started, ending = time.monotonic(), {}
    key = endpoint.opened_credential() if endpoint.credential else ""
    body = {**config, "model": model, "messages": messages if endpoint.has_developer_role else _folded(messages)}
    body |= {"stream": True, "stream_options": {"include_usage": True}}
    secrets = [key or "", *(value for _, value in query_of(endpoint.url))]
    try:
        if key is None:
            raise FetchFailed("its key must be entered again")
        upstream = Upstream(str(endpoint), endpoint.pk, endpoint.origin)
        with closing(_pumped(upstream, _events(_request(endpoint, key, body)))) as events:
            yield from (masked(event, secrets) for event in events)
    except FetchFailed as failure:
        # Mask before shortening, or the first half of a key could be left unmasked.
        ending = {"error": f"{endpoint}: {shorten(masked(str(failure), secrets), 1000)}"}
    except Busy as busy:
        ending = {"error": str(busy)}
    yield ending | {"seconds": round(time.monotonic() - started, 1)}


def _request(endpoint: Endpoint, key: str, body: Mapping[str, Any]) -> Outgoing:
    base, mark, query = endpoint.url.partition("?")
    request = Outgoing("POST", f"{base.rstrip('/')}/chat/completions{mark}{query}", {}, body)
    place = endpoint.credential_header
    return (
        with_credential(request, place, f"Bearer {key}" if place.lower() == "authorization" else key)
        if key
        else request
    )


def _folded(messages: Sequence[Message]) -> list[Message]:
    """Join the leading system and developer texts into one system message. No developer message is left."""
    spoken = [{**each, "role": "system"} if each["role"] == "developer" else each for each in messages]
    leading = takewhile(lambda each: each["role"] == "system" and isinstance(each.get("content"), str), spoken)
    standing = [message["content"] for message in leading]
    system = [{"role": "system", "content": "\n\n".join(standing)}] if standing else []
    return [*system, *spoken[len(standing) :]]


def _pumped(upstream: Upstream, events: AsyncIterator[Event]) -> Generator[Event]:
    """Yield async events to synchronous code. Closing the generator closes the connection, which stops the model."""
    queue: asyncio.Queue[Event] = asyncio.Queue()

    async def fill() -> None:
        async for event in events:
            queue.put_nowait(event)

    async def next_event(filling: asyncio.Task[None]) -> Event:
        taking = asyncio.ensure_future(queue.get())
        await asyncio.wait([taking, filling], timeout=_PULSE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        return {} if taking.cancel() else taking.result()

    with waiting_for([upstream]) as loop:
        filling = loop.create_task(fill())
        try:
            while not (filling.done() and queue.empty()):
                yield loop.run_until_complete(next_event(filling))
        finally:
            filling.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                loop.run_until_complete(filling)


async def _events(request: Outgoing) -> AsyncIterator[Event]:
    async with exchange(request, TIMEOUT_SECONDS) as response:
        if response.status != 200:
            said = _provider_says(b"".join([chunk async for chunk in capped_chunks(response)]))
            raise FetchFailed(
                f"the provider {_REFUSALS.get(response.status, 'answered with an error')} ({response.status}). {said}"
            )
        is_whole = False
        async for data in _data_lines(response):
            if data == b"[DONE]":
                return
            event = _read_chunk(data)
            is_whole = is_whole or "finish" in event
            yield event
        if not is_whole:
            raise FetchFailed("the stream broke off before the answer was finished.")


async def _data_lines(response: "ClientResponse") -> AsyncIterator[bytes]:
    rest = b""
    async for chunk in capped_chunks(response, limit=64 << 20):
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                yield line.removeprefix(b"data:").strip()


def _read_chunk(data: bytes) -> Event:
    try:
        chunk = json.loads(data)
        if chunk.get("error"):
            raise FetchFailed(f"the provider stopped with an error. {_provider_says(data)}")
        choice = (chunk.get("choices") or [{}])[0]
        delta = choice.get("delta") or {}
        calls = [call.get("function") or {} for call in delta.get("tool_calls") or ()]
        called = "".join(
            (f"\n→ {call['name']} " if call.get("name") else "") + (call.get("arguments") or "") for call in calls
        )
        event = {
            "text": (delta.get("content") or delta.get("refusal") or "") + called,
            "usage": chunk.get("usage"),
            "finish": choice.get("finish_reason"),
        }
    except (ValueError, AttributeError, TypeError, LookupError):
        raise FetchFailed("the stream is not OpenAI's chat completion format.") from None
    return {name: value for name, value in event.items() if value}


def _provider_says(body: bytes) -> str:
    try:
        return _message_in(json.loads(body))
    except (ValueError, RecursionError):
        return ""


def _message_in(said: Any) -> str:
    """Find the message in an error reply, which each provider wraps in its own way."""
    if isinstance(said, list):
        return " ".join(map(_message_in, said))
    if isinstance(said, dict):
        return _message_in(next(filter(None, map(said.get, ("message", "error", "detail", "msg"))), ""))
    return str(said)
