"""A render as the arguments of the model providers' SDKs. A config is in the shape of OpenAI's chat completions."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from galley.records.templates import STANDING_KINDS

Json = dict[str, Any]

# Anthropic's API has no default.
MAX_TOKENS = 4096
# What each SDK takes by name in all recent versions. It sends anything else only from `extra_body`.
_OPENAI_TAKES = {
    *("model", "messages", "tools", "tool_choice", "parallel_tool_calls", "response_format", "stop", "seed", "n"),
    *("temperature", "top_p", "max_tokens", "max_completion_tokens", "reasoning_effort", "stream", "metadata"),
    *("frequency_penalty", "presence_penalty", "logit_bias", "logprobs", "top_logprobs", "service_tier", "user"),
}
_ANTHROPIC_TAKES = {
    *("model", "messages", "system", "max_tokens", "tools", "tool_choice", "output_config", "stop_sequences"),
    *("thinking", "stream", "service_tier"),
}
_ONLY_OPENAI_HAS = {
    *("seed", "n", "frequency_penalty", "presence_penalty", "logit_bias", "logprobs", "top_logprobs", "user"),
    *("reasoning_effort", "parallel_tool_calls", "metadata", "response_format", "stop", "max_completion_tokens"),
}
_CACHED = {"cache_control": {"type": "ephemeral"}}


def for_openai(messages: Sequence[Json], config: Json) -> Json:
    """OpenAI caches by itself, so cache marks are left out."""
    body = {**config, "messages": list(messages)}
    if tools := config.get("tools"):
        body["tools"] = [_openai_tool(tool) if "input_schema" in tool else tool for tool in tools]
    return _arguments(body, _OPENAI_TAKES)


def _openai_tool(tool: Json) -> Json:
    function = {key: tool[key] for key in ("name", "description", "strict") if key in tool}
    return {"type": "function", "function": function | {"parameters": tool["input_schema"]}}


def for_anthropic(messages: Sequence[Json], config: Json, cache_marks: Collection[int]) -> Json:
    body = {key: value for key, value in config.items() if key not in _ONLY_OPENAI_HAS}
    body["max_tokens"] = config.get("max_tokens") or config.get("max_completion_tokens") or MAX_TOKENS
    if stop := config.get("stop"):
        body["stop_sequences"] = [stop] if isinstance(stop, str) else stop
    if tools := config.get("tools"):
        body["tools"] = [_anthropic_tool(tool["function"]) if "function" in tool else tool for tool in tools]
    if choice := _tool_choice(config):
        body["tool_choice"] = choice
    if schema := ((config.get("response_format") or {}).get("json_schema") or {}).get("schema"):
        body["output_config"] = {**config.get("output_config", {}), "format": {"type": "json_schema", "schema": schema}}

    turns = [_turn(message, is_cached=place in cache_marks) for place, message in enumerate(messages)]
    body["messages"] = [turn for turn in turns if turn["role"] not in STANDING_KINDS]
    if standing := [turn["content"] for turn in turns if turn["role"] in STANDING_KINDS and turn["content"]]:
        is_plain = all(isinstance(content, str) for content in standing)
        body["system"] = "\n\n".join(standing) if is_plain else [block for each in standing for block in _blocks(each)]
    return _arguments(body, _ANTHROPIC_TAKES)


def _anthropic_tool(function: Json) -> Json:
    tool = {key: function[key] for key in ("name", "description", "strict") if key in function}
    return tool | {"input_schema": function.get("parameters") or {"type": "object"}}


def _tool_choice(config: Json) -> Json | None:
    choice = config.get("tool_choice")
    if isinstance(choice, str):
        choice = {"type": "any" if choice == "required" else choice}
    elif choice and "function" in choice:
        choice = {"type": "tool", "name": choice["function"]["name"]}
    if config.get("parallel_tool_calls") is False and config.get("tools") and choice != {"type": "none"}:
        return {"type": "auto", **(choice or {}), "disable_parallel_tool_use": True}
    return choice or None


def _turn(message: Json, *, is_cached: bool) -> Json:
    """Return a message in Anthropic's shape. One of a caller's may have OpenAI's tool calls, results or images."""
    role, content = message["role"], message.get("content") or ""
    if not isinstance(content, str):
        content = [_image(part["image_url"]["url"]) if part.get("type") == "image_url" else part for part in content]
    if role == "tool":
        role, content = "user", [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": content}]
    if calls := message.get("tool_calls"):
        content = [*_blocks(content), *map(_tool_use, calls)]
    if is_cached and content:
        *earlier, last = _blocks(content)
        content = [*earlier, last | _CACHED]
    return {"role": role, "content": content}


def _blocks(content: str | list[Json]) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}] if content else []
    return content


def _image(url: str) -> Json:
    media_type, is_inline, data = url.removeprefix("data:").partition(";base64,")
    source = {"type": "base64", "media_type": media_type, "data": data} if is_inline else {"type": "url", "url": url}
    return {"type": "image", "source": source}


def _tool_use(call: Json) -> Json:
    arguments = json.loads(call["function"].get("arguments") or "{}")
    return {"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": arguments}


def _arguments(body: Mapping[str, Any], by_name: Collection[str]) -> Json:
    extra = {key: value for key, value in body.items() if key not in by_name}
    return {key: value for key, value in body.items() if key in by_name} | ({"extra_body": extra} if extra else {})
