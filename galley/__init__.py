"""Galley's prompts for Python agents, without Django. See docs/client.md."""

from galley.client.base import Prompt, Text
from galley.client.http import Unauthorized, Unavailable
from galley.client.local import FolderClient, LocalClient
from galley.client.remote import Client
from galley.errors import BadInput, NotFound, Refused
from galley.serving.context_variables import Notice

__all__ = [
    "BadInput",
    "Client",
    "FolderClient",
    "LocalClient",
    "NotFound",
    "Notice",
    "Prompt",
    "Refused",
    "Text",
    "Unauthorized",
    "Unavailable",
]
