"""Django's settings for each of the two databases."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from editor.common.write_lock import LOCK_WAIT_SECONDS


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
    # Its rows point at teams in the main file.
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=OFF"
    return sqlite(path) | {"OPTIONS": {"timeout": 5, "init_command": pragmas}}


def postgres(url: str) -> dict[str, Any]:
    import dj_database_url

    if not find_spec("psycopg"):
        raise ImproperlyConfigured("GALLEY_DATABASE_URL needs psycopg. Install Galley with its `postgres` extra.")
    misshapen = ImproperlyConfigured("GALLEY_DATABASE_URL must look like postgres://user:password@host:5432/database.")
    try:
        parsed = dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)
    except ValueError:
        raise misshapen from None
    if parsed["ENGINE"] != "django.db.backends.postgresql":
        raise misshapen
    patience = {
        "connect_timeout": 5,
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 10,
        # The idle timeout frees the locks of a node that vanished without closing its connections.
        "options": f"-c lock_timeout={LOCK_WAIT_SECONDS}s -c idle_in_transaction_session_timeout=5min",
    }
    return {**parsed, "OPTIONS": patience | parsed.get("OPTIONS", {})}
