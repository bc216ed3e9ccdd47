"""The chat messages that a prompt renders as."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .limits import RenderError
from .values import LISTS, as_text

ROLES = ("system", "developer", "user", "assistant")
_PART_TYPES = ("text", "image", "image_url", "input_text", "input_image", "input_audio", "file", "document")


class Message(NamedTuple):
    """One message: its `fields` as the model gets them, and whether a provider may cache the prompt up to its end."""

    fields: Mapping[str, Any]
    is_cached: bool = False

    @property
    def text(self) -> str:
        """Return its content as text. One with more to it, such as a tool call, is shown whole, as JSON."""
        return as_text(self.fields.get("content") if self.fields.keys() <= {"role", "content"} else self.fields)

    def heading(self, *, is_first: bool) -> str:
        """Return the line that stands above it where a whole prompt is shown as one text."""
        return ("" if is_first else "\n") + f"--- {as_text(self.fields['role'])}{', cached' * self.is_cached} ---\n"


def require_role(role: object) -> str:
    if not isinstance(role, str) or role not in ROLES:
        raise RenderError(f"A message's role is one of {', '.join(ROLES)}.")
    return role


def given_messages(value: object, written: str) -> list[Mapping[str, Any]]:
    """Return a caller's list of messages, untouched."""
    if not isinstance(value, LISTS) or not all(isinstance(each, Mapping) and "role" in each for each in value):
        raise RenderError(f"{written} must be a list of messages, each with a role.")
    return list(value)


def is_content_parts(value: object) -> bool:
    """Tell whether a value is a message's content in parts, such as a text and an image."""
    return (
        isinstance(value, LISTS)
        and bool(value)
        and all(isinstance(part, Mapping) and part.get("type") in _PART_TYPES and _has_payload(part) for part in value)
    )


def _has_payload(part: Mapping[str, Any]) -> bool:
    return any(key in part for key in (part["type"], "text", "image_url", "source"))
