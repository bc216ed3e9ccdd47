"""Reading the GALLEY_* variables. A refusal names the variable and never its value, which may hold a secret."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

ESCAPES = "In a password, write / ? # as %2F %3F %23."
_SHAPES = {
    "GALLEY_ALLOWED_HOSTS": "host names with commas between, and no scheme, port or path.",
    "GALLEY_DATA_DIR": "a folder.",
    "GALLEY_DATABASE_URL": f"like postgres://user:password@host:5432/database. {ESCAPES}",
    "GALLEY_MAIL_FROM": "one mail address, such as galley@example.com.",
    "GALLEY_OUTBOUND_ALLOW": "host:port entries with commas between, such as 10.0.0.5:8080.",
    "GALLEY_SECRET_KEY": "more than spaces. Make one with `openssl rand -hex 32`.",
    "GALLEY_SMTP_URL": f"like smtps://user:password@host:465, or start with smtp+starttls:// or smtp://. {ESCAPES}",
    "GALLEY_TRUSTED_PROXIES": "IP addresses or networks with commas between, such as 127.0.0.1,10.0.0.0/8.",
    "GALLEY_URL": "a scheme and a host with no path, such as https://galley.example.com.",
}
# Other words for those in the settings' names, and words that add nothing.
_USUAL_WORDS = {
    **dict.fromkeys(("DB", "PG", "POSTGRES", "POSTGRESQL"), "DATABASE"),
    **dict.fromkeys(("DSN", "URI"), "URL"),
    **dict.fromkeys(("DIRECTORY", "FOLDER", "PATH"), "DIR"),
    **dict.fromkeys(("EMAIL", "MAIL"), "SMTP"),
    **dict.fromkeys(("BASE", "DEFAULT", "PUBLIC", "SITE"), ""),
}
_HOST = r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])"
_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class MailServer(NamedTuple):
    scheme: str = "smtp"
    host: str = ""
    port: int = 25
    user: str = ""
    password: str = ""


@contextmanager
def reading(variable: str) -> Iterator[str]:
    """Yield a variable's value. A ValueError in the block stops the start, and says what the variable must be."""
    try:
        yield os.environ.get(variable, "")
    except ValueError:
        raise ImproperlyConfigured(f"{variable} must be {_SHAPES[variable]}") from None


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def refuse_misspelt_names() -> None:
    """Refuse a name that is nearly a setting's. Other names pass, since platforms set some, such as GALLEY_PORT."""
    unset = [name.removeprefix("GALLEY_") for name in _SHAPES if name not in os.environ]
    for name in os.environ.keys() - _SHAPES.keys():
        if name.startswith("GALLEY_") and (meant := _meant_by(name.removeprefix("GALLEY_"), unset)):
            raise ImproperlyConfigured(f"{name} is not a setting. Did you mean GALLEY_{meant[0]}?")


def _meant_by(name: str, settings: list[str]) -> list[str]:
    """Return the settings that a name is a typo for, or says in other words, or is the first word of."""
    words = _words(name)
    reworded = [each for each in settings if sorted(words) in (sorted(_words(each)), _words(each)[:1])]
    return get_close_matches(name, settings, 1, 0.85) or reworded


def _words(name: str) -> list[str]:
    return [usual for word in name.upper().split("_") if (usual := _USUAL_WORDS.get(word, word))]


def secret_key() -> str:
    with reading("GALLEY_SECRET_KEY") as key:
        require(not key.isspace())
        return key


def public_address(default: str) -> SplitResult:
    with reading("GALLEY_URL") as url:
        address = _server_url(url or default)
        require(address.scheme in ("http", "https") and "@" not in address.netloc)
        return address._replace(path="")


def allowed_hosts() -> list[str]:
    with reading("GALLEY_ALLOWED_HOSTS") as hosts:
        return _entries(hosts, rf"\*|{_HOST}")


def outbound_allow() -> list[str]:
    with reading("GALLEY_OUTBOUND_ALLOW") as listed:
        entries = _entries(listed, rf"(?:{_HOST}|[0-9a-fA-F:.]*:[0-9a-fA-F.]*):[1-9][0-9]*")
        require(all(int(entry.rpartition(":")[2]) <= 65535 for entry in entries))
        return entries


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    with reading("GALLEY_TRUSTED_PROXIES") as listed:
        return [ip_network(entry) for entry in _entries("0.0.0.0/0 ::/0" if listed == "*" else listed)]


def mail_server() -> MailServer:
    with reading("GALLEY_SMTP_URL") as url:
        if not url:
            return MailServer()
        parts = _server_url(url)
        require(parts.scheme in _SMTP_PORTS)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        return MailServer(parts.scheme, parts.hostname or "", parts.port or _SMTP_PORTS[parts.scheme], user, password)


def mail_sender() -> str:
    with reading("GALLEY_MAIL_FROM") as sender:
        require(not sender or (sender.isprintable() and re.fullmatch(rf"[^@\s]+@{_HOST}", parseaddr(sender)[1])))
        return sender


def _entries(listed: str, pattern: str = ".+") -> list[str]:
    entries = listed.replace(",", " ").split()
    require(all(re.fullmatch(pattern, entry) for entry in entries))
    return entries


def _server_url(url: str) -> SplitResult:
    """Split a URL that names a server, and nothing within it."""
    parts = urlsplit(url)
    require(re.fullmatch(rf"{_HOST}(:\d+)?", parts.netloc.rpartition("@")[2]) and parts.port != 0)
    require(not (parts.path.strip("/") or parts.query or parts.fragment))
    return parts
