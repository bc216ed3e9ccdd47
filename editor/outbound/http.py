"""One HTTP request to an allowed address. No error message quotes the request, which may hold secrets."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django.utils.encoding import iri_to_uri

from editor.outbound.addresses import may_connect
from galley.serving.fetchers import FetchFailed, Outgoing

if TYPE_CHECKING:
    from aiohttp import ClientResponse
    from yarl import URL

MAX_REPLY_BYTES = 5 * 1024 * 1024


@asynccontextmanager
async def exchange(request: Outgoing, timeout: float) -> AsyncIterator["ClientResponse"]:
    """Send a request and yield the response. Read its body inside the block, so that the timeout covers that too."""
    # Imported here because it takes a fifth of a second, and many installations never fetch.
    import aiohttp

    refused = []

    def guarded_socket(found: Any) -> socket.socket:
        family, kind, protocol, _, (address, port, *_) = found
        if not may_connect(_as_written(request.url).host or "", address, port):
            refused.append(address)
            raise PermissionError
        return socket.socket(family, kind, protocol)

    connector = aiohttp.TCPConnector(socket_factory=guarded_socket, resolver=aiohttp.ThreadedResolver())
    body = {} if request.body is None else {"json": request.body}
    try:
        async with (
            asyncio.timeout(timeout),
            aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout()) as session,
            session.request(
                request.method, _as_written(request.url), headers=request.headers, allow_redirects=False, **body
            ) as response,
        ):
            yield response
    except TimeoutError:
        raise FetchFailed(f"there was no whole reply within {timeout:g} s") from None
    except aiohttp.ClientSSLError:
        raise FetchFailed("the TLS connection failed, or its certificate is not trusted") from None
    except aiohttp.ClientConnectorError:
        if refused:
            raise FetchFailed(
                "its address is not public, and GALLEY_OUTBOUND_ALLOW does not list its host:port"
            ) from None
        raise FetchFailed("the server could not be reached") from None
    except ValueError:
        raise FetchFailed("the URL or a header is not valid") from None
    except (aiohttp.ClientError, OSError):
        raise FetchFailed("the connection broke") from None


def _as_written(url: str) -> "URL":
    """Build a URL that keeps its query's escapes. aiohttp would decode some, which breaks a signed address."""
    from yarl import URL

    address, mark, query = url.partition("#")[0].partition("?")
    return URL(f"{URL(address)}{mark}{iri_to_uri(query)}", encoded=True)


async def capped_chunks(response: "ClientResponse", limit: int = MAX_REPLY_BYTES) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.content.iter_any():
        size += len(chunk)
        if size > limit:
            raise FetchFailed(f"the reply is over {limit >> 20} MB")
        yield chunk


def with_credential(request: Outgoing, name: str, credential: str) -> Outgoing:
    """Add a credential as the header `name`, or if that starts with ?, as a query parameter."""
    if not name.startswith("?"):
        return request._replace(headers=request.headers | {name: credential})
    url = request.url.partition("#")[0]
    return request._replace(url=f"{url}{'&' if '?' in url else '?'}{urlencode({name[1:]: credential})}")
