"""What the editor opens on, where a prompt has no version yet."""

from dataclasses import replace

from editor.models import Template, Version
from galley.serving.snapshots import TemplateSnapshot
from galley.text import json_text
from renderer import JINJA

_SOURCE = """\
{% message role="system" %}
You answer questions about {{ product }}.
Be brief, and say so when you do not know.
{% endmessage %}

{% message role="user" %}
{{ question }}
{% endmessage %}
"""
_INPUTS = {
    "type": "object",
    "properties": {
        "product": {"type": "string", "description": "What the user has bought.", "examples": ["a folding bicycle"]},
        "question": {"type": "string", "description": "What the user asks.", "examples": ["Can I take it on a train?"]},
    },
    "required": ["product", "question"],
}


def starting_point(template: Template, version: Version | None) -> TemplateSnapshot:
    """Return what an edit of this version starts from: for a prompt with none, a working example."""
    snapshot = template.snapshot(version)
    if version or not template.is_prompt:
        return snapshot
    return replace(snapshot, source=_SOURCE, syntax=JINJA, inputs=json_text.dump(_INPUTS))
