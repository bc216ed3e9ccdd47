"""The samples in the API reference. Each works on the demo team, when a section's calls are run from the top."""

from typing import Any

from editor.records.api import SECTIONS

Plain = dict[str, Any]
ABOUT = (
    "The samples name records of the demo team. Those that change or delete a record name the one that the sample "
    "for POST creates, so run that first. For a review or a release, put in its own id, revision and fingerprint."
)
_PROJECT = {"project": "storefront"}
_REVIEW = {"id": 1}
_GREETING = "Greet the customer of {{ project.name }}."

# For each type of record: a key in the demo team, if it has one, and the fields of a new record.
# A type that needs only a name may be left out.
_RECORDS: dict[str, tuple[str, Plain]] = {
    "team-variables": ("shop_name", {"name": "sample_tone", "default": "friendly"}),
    "headers": ("x-locale", {"name": "x-sample-region", "sample": "north"}),
    "context-variables": ("customer", {"name": "sample_basket", "sample": {"items": 2}}),
    "projects": ("storefront", {"name": "Sample project"}),
    "documents": ("architecture", {"name": "Sample document", **_PROJECT, "content": "Prices are in cents."}),
    "memories": ("", {**_PROJECT, "category": "sample", "content": "Deploys are on weekdays."}),
    "tasks": ("look-into-slow-search", {"title": "Sample task", **_PROJECT, "priority": "low"}),
    "abilities": ("write-a-migration", {"name": "Sample ability", "prompt": "Check each step."}),
    "skills": ("commit-messages", {"name": "Sample skill", "instructions": "Be brief."}),
    "domains": ("planning", {"name": "Sample domain", "command": "/sample"}),
    "mcp-servers": ("orders", {"name": "Sample server"}),
    "routines": ("ship-a-change", {"name": "Sample routine"}),
    "steps": ("review", {"name": "Sample step", "routine": "holiday-freeze"}),
    "roles": ("developer", {"name": "Sample role"}),
    "agents": ("builder", {"name": "Sample agent", "role": "developer"}),
    "delegations": ("", {"agent": "builder", "delegate": "checker"}),
    "scenarios": ("discount-bug", {"name": "Sample scenario", **_PROJECT, "agent": "builder", "message": "Hello"}),
    "expectations": ("", {"scenario": "refund-question", "template": "developer-chat", "text": "Builder"}),
    "endpoints": ("", {"name": "Sample endpoint", "url": "https://models.example/v1", "model_names": ["small"]}),
}
_RENDERS = {
    "A built-in block, in any team": {
        "template": "current_gate",
        "values": {"gate": {"criteria": "The tests pass.", "previous_output": "All 12 pass."}},
    },
    "A prompt of the demo team": {"template": "route-ticket", "values": {"ticket": "Where is my parcel?"}},
    "An agent's full prompt, in the demo team": {
        "agent": "builder",
        "kind": "chat_task",
        **_PROJECT,
        "values": {"chat": {"message": "Why do refunds take two days?"}},
    },
}
# For each other call: the values in its address, and its body.
_CALLS: dict[tuple[str, str], tuple[Plain, Plain | None]] = {
    ("post", "import"): ({}, {"files": {"sample-welcome.j2": "Welcome, {{ name }}."}, "dry_run": True}),
    ("post", "check"): ({}, {"kind": "system", "source": "You are {{ agent.nmae }}."}),
    ("post", "templates"): ({}, {"name": "sample-greeting", "kind": "system", "source": _GREETING}),
    ("get", "templates/{name}"): ({"name": "developer-chat"}, None),
    ("patch", "templates/{name}"): ({"name": "sample-greeting"}, {"description": "Opens a chat."}),
    ("delete", "templates/{name}"): ({"name": "sample-greeting"}, None),
    ("get", "templates/{name}/versions"): ({"name": "developer-chat"}, None),
    ("post", "templates/{name}/versions"): ({"name": "developer-chat"}, {"source": _GREETING, "note": "A sample"}),
    ("put", "templates/{name}/labels/{label}"): ({"name": "developer-chat", "label": "sample"}, {"version": 1}),
    ("delete", "templates/{name}/labels/{label}"): ({"name": "developer-chat", "label": "sample"}, None),
    ("post", "reviews"): ({}, {"template": "reviewer-system", "version": 2, "label": "production", "note": "A sample"}),
    ("post", "reviews/records"): ({}, {"section": "skills", "key": "commit-messages", "fields": {"name": "Commits"}}),
    ("get", "reviews/{id}"): (_REVIEW, None),
    ("post", "reviews/{id}/comments"): (_REVIEW, {"text": "Why this?", "template": "reviewer-system", "line": 1}),
    ("post", "reviews/{id}/request-changes"): (_REVIEW, {"text": "Say which tests.", "revision": 1}),
    ("post", "reviews/{id}/approve"): (_REVIEW, {"fingerprint": "as GET gave it"}),
    ("post", "reviews/{id}/close"): (_REVIEW, None),
    ("post", "releases/{id}/roll-back"): (_REVIEW, None),
}


def add_samples(schema: Plain, root: str) -> None:
    """Put the samples into an OpenAPI schema whose paths start with `root`."""
    paths = schema["paths"]
    renders = {title: {"summary": title, "value": body} for title, body in _RENDERS.items()}
    paths[f"{root}render"]["post"]["requestBody"]["content"]["application/json"]["examples"] = renders
    for (method, path), (address, body) in (_CALLS | _record_calls()).items():
        operation = paths[root + path][method]
        for parameter in operation["parameters"]:
            if parameter["name"] in address:
                parameter["example"] = address[parameter["name"]]
        if body:
            # Calls share their content's mapping, so it is replaced and not changed.
            content = operation["requestBody"]["content"]["application/json"]
            operation["requestBody"]["content"] = {"application/json": content | {"example": body}}


def _record_calls() -> dict[tuple[str, str], tuple[Plain, Plain | None]]:
    calls: dict[tuple[str, str], tuple[Plain, Plain | None]] = {}
    for section, declaration in SECTIONS.items():
        demo_key, fields = _RECORDS.get(section, ("", {"name": f"Sample {declaration.noun}"}))
        key_field = declaration.key
        key = fields.get(key_field, "sample")
        one, made = f"{section}/{{key}}", {"key": key}
        calls |= {
            ("post", section): ({}, {key_field: key, **fields}),
            ("get", one): ({"key": demo_key or key}, None),
            ("patch", one): (made, fields),
            ("put", one): (made, fields),
            ("delete", one): (made, None),
        }
    return calls
