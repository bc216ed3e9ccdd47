"""What each of Nenjo's variables is in Galley, where the two differ."""

from html import escape
from typing import Any

_TAGS = '(task.tags | join(", "))'
# Nenjo prints these whole, as XML of its own. Here a block stands in for each, unless the caller brings Nenjo's text.
WHOLE = {
    **{"task": "current_task", "project": "current_project", "memories": "memory", "git": "nenjo_git"},
    **{"self": "nenjo_self", "routine": "nenjo_routine", "project.metadata": "nenjo_metadata"},
    **{name: name for name in ("available_agents", "available_abilities", "available_domains")},
}
# Galley has these names too, so a condition need not render the block.
TESTED_AS_THEY_ARE = frozenset({"task", "project", "memories", "git"})
# The input in which a caller brings those texts.
OWN_TEXTS = "nenjo"
# The Jinja for each name that Galley has a value for. In Nenjo, every value is a text.
RENAMED = {
    "task.instructions": "task.description",
    "task.labels": _TAGS,
    "task.tags": _TAGS,
    "task.complexity": '(task.complexity or "")',
    "agent.description": "role_local.description",
    "agent.role": "role_local.name",
    "git.current_branch": "git.branch",
    "git.repo_url": "project.repo_url",
    "routine.step.name": "routine.step",
    "routine.step.metadata": '(step.metadata | tojson if step.metadata else "")',
    "subtask.parent_task": "parent_task",
    "subtask.description": "subtask_description",
}
# The names that Galley has no value for. Each is an input with _ for its dots, so that it hides none of Galley's.
FLATTENED = frozenset(
    {
        *("agent.id", "agent.slug", "project.slug", "project.context"),
        *(f"routine.{each}" for each in ("id", "slug", "execution_id", "handoffs", "step.type", "step.instructions")),
        *(f"memories.{each}" for each in ("core", "project", "shared")),
        *("artifacts", "artifacts.project", "artifacts.workspace"),
        *("memory_profile", *(f"memory_profile.{each}_focus" for each in ("core", "project", "shared"))),
    }
)
# Each of these is one input, with all the names under it.
TREES = frozenset({"pkg", "lib", "args", "heartbeat"})
# Galley's own variables that no record gives a value.
FROM_CALLERS = frozenset({"chat.message", "gate.previous_output"})

_GIT = """\
{% if git %}
<git repo_url="{{ project.repo_url }}" current_branch="{{ git.branch }}">
  <target_branch>{{ git.target_branch }}</target_branch>
  <work_dir>{{ git.work_dir }}</work_dir>
</git>
{% endif %}
"""
_ROUTINE = """\
{% if routine or routine_step_instructions or routine_handoffs %}
<routine name="{{ routine.name | default("") }}">
  {% if routine.step or routine_step_instructions %}
  <step name="{{ routine.step | default("") }}">
    {% if routine_step_instructions %}
    <instructions>{{ routine_step_instructions }}</instructions>
    {% endif %}
    {% if step.metadata %}
    <metadata>{{ step.metadata }}</metadata>
    {% endif %}
  </step>
  {% endif %}
  {% if routine_handoffs %}
  <handoffs>{{ routine_handoffs }}</handoffs>
  {% endif %}
</routine>
{% endif %}
"""
_SELF = """\
<agent name="{{ agent.name }}" llm_model_name="{{ agent.model | default("") }}" \
description="{{ role_local.description | default("") }}"/>
"""
# The XML blocks that an import adds if its templates need them: the name in Nenjo, the source, and its inputs.
ADDED_BLOCKS = {
    "nenjo_self": ("self", _SELF, ()),
    "nenjo_git": ("git", _GIT, ()),
    "nenjo_routine": ("routine", _ROUTINE, ("routine.step.instructions", "routine.handoffs")),
    "nenjo_metadata": ("project.metadata", "{{ project.metadata }}\n", ()),
}


def input_for(name: str) -> str:
    root = name.partition(".")[0]
    return root if root in TREES else name.replace(".", "_")


def own_text_of(name: str) -> str:
    return f"{OWN_TEXTS}.{input_for(name)}"


def own_texts_schema() -> dict[str, Any]:
    return {
        "type": "object",
        "description": "Nenjo's own XML, by name. Each text is printed as it is, in place of Galley's.",
        "properties": {input_for(name): {"type": "string"} for name in WHOLE},
        "additionalProperties": False,
        "default": {},
    }


def memory_profile_inputs(profile: dict[str, list[str]]) -> dict[str, str]:
    """Return the XML of an agent's memory profile, whole and in parts, by the name of the input that prints each."""
    lines = {name: [f"  <item>{escape(item, quote=False)}</item>" for item in items] for name, items in profile.items()}
    parts = {name: "\n".join([f"<{name}>", *items, f"</{name}>"]) for name, items in lines.items() if items}
    indented = "".join(f"  {line}\n" for part in parts.values() for line in part.split("\n"))
    whole = {"memory_profile": f"<memory_profile>\n{indented}</memory_profile>"} if parts else {}
    return whole | {f"memory_profile_{name}": part for name, part in parts.items()}
