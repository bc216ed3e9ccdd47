"""What trusted proxies say about a request."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from django.conf import settings

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")


def believe_proxies(environ: dict[str, Any]) -> None:
    """Take the client's address and scheme from the X-Forwarded headers, as far as trusted proxies wrote them.

    Each proxy adds its own client at the end. At an entry that is no address, the proxy that wrote it is the client.
    """
    forwarded = environ.get("HTTP_X_FORWARDED_FOR")
    if not forwarded or not _is_trusted(_address(environ["REMOTE_ADDR"])):
        return
    if (scheme := environ.get("HTTP_X_FORWARDED_PROTO")) in ("http", "https"):
        environ["wsgi.url_scheme"] = scheme
    for entry in reversed(forwarded.split(",")):
        if client := _address(entry.strip()):
            environ["REMOTE_ADDR"] = str(client)
        if not _is_trusted(client):
            break


def _address(text: str) -> IPv4Address | IPv6Address | None:
    """Read an address without its port or zone, so that one client has one spelling."""
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2] or ""
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_trusted(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in network for network in settings.GALLEY_TRUSTED_PROXIES)
