"""Django's settings for each of the two databases."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.core.exceptions import ImproperlyConfigured

from editor.common.write_lock import LOCK_WAIT_SECONDS
from editor.site.environment import reading, require


def sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that upgrades from reading to writing fails instead of waiting, so take the lock up front.
            "transaction_mode": "IMMEDIATE",
            "timeout": LOCK_WAIT_SECONDS,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def sqlite_for_conversations(path: Path) -> dict[str, Any]:
    """Its writes are not synced one by one: a power cut can lose the last few, but nothing else can."""
    # Its rows point at teams in the main file. Each write outdates every thread's cache, so that is kept small.
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=OFF; PRAGMA cache_size=-256"
    return sqlite(path) | {"OPTIONS": {"timeout": 5, "init_command": pragmas}}


def postgres() -> dict[str, Any]:
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("GALLEY_DATABASE_URL needs psycopg. Install Galley with its `postgres` extra.")
    with reading("GALLEY_DATABASE_URL") as url:
        parsed = _parse(url)
    # Only what libpq itself uses, and a name: a pooler refuses to pass other options on to the server.
    options = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10, "application_name": "galley"}
    if "," in parsed["HOST"]:
        options["target_session_attrs"] = "read-write"
    # Outside a transaction, a cursor would be left in a session that a pooler has since given to another client.
    return {**parsed, "DISABLE_SERVER_SIDE_CURSORS": True, "OPTIONS": options | parsed.get("OPTIONS", {})}


def _parse(url: str) -> dict[str, Any]:
    """Read a URL that may list several hosts, by reading it once with each."""
    import dj_database_url

    parts = urlsplit(url)
    # An @ after the host is the end of a password that held a / or a #, and an error would print it.
    require("@" not in parts.path and not parts.fragment)
    user, at, hosts = parts.netloc.rpartition("@")
    each = [
        dj_database_url.parse(
            url.replace(parts.netloc, user + at + host, 1), conn_max_age=None, conn_health_checks=True
        )
        for host in hosts.split(",")
    ]
    require(each[0]["ENGINE"] == "django.db.backends.postgresql")
    require(not any("@" in name for name, _ in parse_qsl(parts.query, keep_blank_values=True)))
    return {
        **each[0],
        "HOST": ",".join(parsed["HOST"] for parsed in each),
        "PORT": ",".join(str(parsed["PORT"]) for parsed in each),
    }
