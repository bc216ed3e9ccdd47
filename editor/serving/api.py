from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja import Router
from pydantic import BaseModel, Field

from editor.common.api import ERRORS, Body, Error, Id, Key, Number, member_of, reply, token_of
from editor.serving.rendering import render_for_agent
from galley.serving.rendering import Request

router = Router(tags=["render"])


class Render(Body):
    template: Key | None = Field(None, description="Render this one template, as `text`; a prompt, as `messages`.")
    agent: Key | None = Field(None, description="Without a template, render this agent's full prompt, as `messages`.")
    kind: Literal["task_task", "chat_task", "gate_eval", "cron_task"] | None = Field(
        None, description="The kind of run."
    )
    label: Key | None = Field(None, description="production, unless given.")
    version: Number | None = None
    project: Key | None = None
    task: Key | None = None
    routine: Key | None = None
    step: Key | None = None
    ability: Key | None = None
    scenario: Key | None = Field(None, description="Render with a saved scenario's records and samples.")
    values: dict[str, Any] = Field({}, description="Inputs, and variables nested as they are named.")
    headers: dict[str, Any] = {}
    conversation_id: Id | None = None
    parent_conversation_id: Id | None = None
    messages: list[dict[str, Any]] = Field([], description="Earlier messages, which go before the last one untouched.")
    credentials: bool = Field(False, description="Also resolve the agent's MCP and delegation headers.")


class RenderWarning(BaseModel):
    code: Literal["empty-value", "empty-slot", "fetcher-failed", "fetcher-skipped", "unused-value", "conversation-lost"]
    variable: str
    message: str
    template: str


class Rendered(BaseModel):
    text: str | None = None
    messages: list[dict[str, Any]] | None = None
    cache_marks: list[int] | None = Field(None, description="For a prompt: the places of the messages with cache=true.")
    config: dict[str, Any]
    versions: dict[str, int] = Field(description="By name. 0 is a built-in block's default.")
    warnings: list[RenderWarning]
    conversation_id: str | None
    credentials: dict[str, dict[str, dict[str, str]]] | None = None


@router.post("/render", response={200: Rendered, ERRORS: Error})
def render(request: HttpRequest, body: Render) -> HttpResponse:
    if body.credentials and not token_of(request).may_resolve_credentials:
        raise PermissionDenied(
            "This token may not resolve credentials: it lacks that right, or its maker is no longer an admin. "
            "An admin can make one that may."
        )
    fields = dict(body)
    parent = fields.pop("parent_conversation_id")
    return reply(render_for_agent(member_of(request), Request(**fields), parent))
