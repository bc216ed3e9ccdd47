"""Secrets that are shown once, and of which only a digest is stored."""

import hashlib
from secrets import token_urlsafe


def new_secret() -> str:
    return token_urlsafe(32)


def digest(secret: str) -> str:
    """Return the hash that is stored in place of a secret."""
    return hashlib.sha256(secret.encode()).hexdigest()
