"""Which addresses Galley may connect to."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings

_NAT64 = ip_network("64:ff9b::/96")
# All public IPv6 addresses are in _GLOBAL_UNICAST. _SPECIAL has reserved ranges that some Python 3.11 releases miss.
_GLOBAL_UNICAST = ip_network("2000::/3")
_SPECIAL = (ip_network("192.0.0.0/24"), ip_network("2001::/23"))


def is_public(address: str) -> bool:
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        if inner := ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None):
            return is_public(str(inner))
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _SPECIAL)


def may_connect(host: str, address: str, port: int) -> bool:
    """Tell whether the socket's real `address` is allowed, since `host` may resolve differently later."""
    listed = {entry.lower().replace("[", "").replace("]", "") for entry in settings.GALLEY_OUTBOUND_ALLOW}
    return is_public(address) or bool({f"{host.lower()}:{port}", f"{address}:{port}"} & listed)
