"""The kinds of template, and what each does to the values that it prints."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from urllib.parse import quote

from .limits import RenderError
from .values import Safe, as_xml, escape_xml

RUN_KINDS = ("task_task", "chat_task", "gate_eval", "cron_task")
ALL_RUNS = frozenset(RUN_KINDS)

# Servers read a backslash as a slash and %2e as a dot, and `safe` lets both through.
_DOT_SEGMENT = re.compile(r"(?:\A|[/\\])(?:\.|%2e){1,2}(?:\Z|[/\\?#])", re.IGNORECASE)
_ENDS_A_HEADER = re.compile("[\r\n\0]")


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    label: str
    description: str
    is_block: bool = False
    is_field: bool = False
    is_xml: bool = False
    has_messages: bool = False
    encode: Callable[[str], str] | None = None

    @property
    def noun(self) -> str:
        """Return the kind as a message names it, such as "a chat template"."""
        first, space, rest = self.label.partition(" ")
        label = self.label if first.isupper() else first.lower() + space + rest
        article = "an" if first.isupper() else "a"
        return (
            f"{article} {label}"
            if self.is_block or self.is_field or self.has_messages
            else f"{article} {label} template"
        )


def _for_xml(text: str) -> str:
    if isinstance(text, Safe):
        return text
    return as_xml(text) if hasattr(text, "__html__") else escape_xml(text)  # Jinja marks what it has escaped.


def _for_url(text: str) -> str:
    encoded = text if isinstance(text, Safe) else quote(text, safe="", errors="replace")
    if _DOT_SEGMENT.search(encoded):
        raise RenderError("A value in a URL cannot be a “.” or “..” segment, which would lead to another path.")
    return encoded


def _for_header(text: str) -> str:
    if _ENDS_A_HEADER.search(text):
        raise RenderError("A value in a header cannot hold a line end or a NUL character.")
    return text


def _header_kind(name: str, label: str, description: str) -> Kind:
    return Kind(name, label, description, is_field=True, encode=_for_header)


KINDS: Mapping[str, Kind] = {
    kind.name: kind
    for kind in (
        Kind(
            "prompt", "Prompt", "A whole prompt, with its own inputs and messages. It needs no role.", has_messages=True
        ),
        Kind("task_task", "Task", "The message that starts work on a task."),
        Kind("chat_task", "Chat", "The message that starts a chat."),
        Kind("gate_eval", "Gate", "The message that asks whether earlier work meets a gate's criteria."),
        Kind("cron_task", "Cron", "The message that starts a scheduled run."),
        Kind("system", "System", "Standing instructions, sent first in every kind of run."),
        Kind("developer", "Developer", "Standing instructions, sent after the system ones in every kind of run."),
        Kind("text_block", "Text block", "A piece of text that templates share.", is_block=True),
        Kind(
            "xml_block",
            "XML block",
            "A piece of XML that templates share. Its values are XML-escaped.",
            is_block=True,
            is_xml=True,
            encode=_for_xml,
        ),
        Kind("fetcher_url", "Fetcher URL", "The address that a fetcher calls.", is_field=True, encode=_for_url),
        _header_kind("fetcher_header", "Fetcher header", "The value of a header that a fetcher sends."),
        _header_kind("mcp_credential", "MCP credential", "The value of a header that signs in to an MCP server."),
        _header_kind("delegation_header", "Delegation header", "The value of a header sent to another agent."),
        Kind("fetcher_body", "Fetcher body", "One string in a fetcher's JSON body.", is_field=True),
    )
}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise ValueError(f"{name!r} is not a kind of template. The kinds are {', '.join(KINDS)}.")
    return KINDS[name]


def require_run_kind(name: str) -> None:
    if name not in ALL_RUNS:
        raise ValueError(f"{name!r} is not a kind of run. The kinds of run are {', '.join(RUN_KINDS)}.")


def list_runs(runs: Collection[str]) -> str:
    """Return kinds of run as a message lists them, such as "task and gate"."""
    *others, last = (KINDS[name].label.lower() for name in RUN_KINDS if name in runs)
    return f"{', '.join(others)} and {last}" if others else last
