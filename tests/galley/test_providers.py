import pytest
from anthropic import Anthropic
from openai import OpenAI

from galley import FolderClient
from galley.text import yaml_text
from tests.serving.test_prompts import ROUTER, ROUTER_INPUTS

SCHEMA = {"type": "object", "properties": {"team": {"type": "string"}}}
CONFIG = {
    "model": "small",
    "temperature": 0,
    "top_k": 5,
    "seed": 1,
    "stop": "END",
    "max_completion_tokens": 99,
    "tools": [{"type": "function", "function": {"name": "find", "description": "Finds.", "parameters": SCHEMA}}],
    "tool_choice": "required",
    "response_format": {"type": "json_schema", "json_schema": {"name": "route", "schema": SCHEMA}},
}
HISTORY = [
    {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]},
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "c", "type": "function", "function": {"name": "find", "arguments": '{"team": "a"}'}}],
    },
    {"role": "tool", "tool_call_id": "c", "content": "None found"},
]


@pytest.fixture
def result(tmp_path):
    header = yaml_text.dump({"kind": "prompt", "syntax": "jinja", "inputs": ROUTER_INPUTS, "config": CONFIG})
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/router.md").write_text(f"---\n{header}---\n{ROUTER}")
    (tmp_path / "galley.yaml").write_text("format: 2\nlabel: production\n")
    return FolderClient(tmp_path).render("router", values={"ticket": "Late", "history": HISTORY})


def test_a_prompt_with_messages_has_no_text(result):
    assert not hasattr(result, "text")


def test_openai_gets_the_config_and_the_messages_as_they_are(result, upstream):
    OpenAI(base_url=upstream.url, api_key="sample").chat.completions.create(**result.for_openai(model="large"))
    assert upstream.requests[0].json == CONFIG | {"model": "large", "messages": result.messages}
    assert result.messages[1:-1] == HISTORY


def test_anthropic_gets_them_in_its_own_shape(result, upstream):
    Anthropic(base_url=upstream.url, api_key="sample").messages.create(**result.for_anthropic())
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    assert upstream.requests[0].json == {
        "model": "small",
        "temperature": 0,
        "top_k": 5,
        "stop_sequences": ["END"],
        "max_tokens": 99,
        "tools": [{"name": "find", "description": "Finds.", "input_schema": SCHEMA}],
        "tool_choice": {"type": "any"},
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
        "system": [
            {"type": "text", "text": "You route tickets for Sample Shop.", "cache_control": {"type": "ephemeral"}}
        ],
        "messages": [
            {"role": "user", "content": [image]},
            {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "find", "input": {"team": "a"}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "None found"}]},
            {"role": "user", "content": "Late"},
        ],
    }
