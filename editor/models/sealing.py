"""Encryption at rest, under a key derived from the installation's secret key."""

import base64
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def keyed_digest(purpose: str, value: Any) -> bytes:
    return salted_hmac(f"galley.{purpose}", json.dumps(value), algorithm="sha256").digest()


def _fernet() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(keyed_digest("sealing", "")))


def seal(value: dict[str, Any]) -> str:
    return _fernet().encrypt(json.dumps(value).encode()).decode()


def unseal(sealed: str) -> dict[str, Any]:
    """Decrypt a sealed value. Return {} if it was sealed under another secret key."""
    try:
        return dict(json.loads(_fernet().decrypt(sealed)))
    except InvalidToken:
        return {}
