"""A role's templates as Nenjo's prompt_config."""

from collections.abc import Iterator, Mapping
from typing import Any

from galley.records.templates import SLOTS, STANDING_KINDS
from galley.serving.snapshots import TemplateSnapshot
from renderer import BLOCKS_ROOT, BUILTIN_BLOCKS, BUILTIN_ROOTS, JINJA, REQUEST_ROOTS, RUN_KINDS, Template, filters_in

_OWN_ROOTS = {"available", "cron", "$conversation", *REQUEST_ROOTS}
_STATEMENTS = {"for": "a loop", "if": "a condition", "raw": "a raw section"}
_MARKS = {"comment": "a comment", "escape": "an escaped brace"}


def write_prompt_config(templates: Mapping[str, TemplateSnapshot]) -> tuple[dict[str, Any], list[str]]:
    """Return the JSON value, and a sentence for each feature in it that only Galley has. `templates` is by kind."""
    sources = {kind: templates[kind].source if kind in templates else "" for kind in SLOTS}
    config: dict[str, Any] = {f"{kind}_prompt": sources[kind] for kind in STANDING_KINDS}
    config["templates"] = {kind: sources[kind] for kind in RUN_KINDS}
    own = []
    for snapshot in (templates[kind] for kind in SLOTS if kind in templates):
        own += [f"{snapshot.name} uses {feature}." for feature in dict.fromkeys(_own_features(snapshot.parsed))]
        if snapshot.config:
            own.append(f"{snapshot.name} has a config, which prompt_config has no place for.")
    return config, own


def _own_features(template: Template) -> Iterator[str]:
    if template.syntax == JINJA:
        yield "Jinja syntax" + (f" with {' and '.join(template.options)}" if template.options else "")
    yield from (f"the input {name}" for name in template.inputs_used)
    for mark in template.tree.tags if template.syntax != JINJA else ():
        if feature := _STATEMENTS.get(mark.keyword) or _MARKS.get(mark.kind):
            yield feature
        yield from (f"the filter {name}" for name in filters_in(mark.content.expression))
    for use in template.tree.uses:
        root, name = use.path.root, template.source[use.start : use.end]
        if use.binding:
            continue
        if use.in_query:
            yield "a JMESPath query"
        elif root == BLOCKS_ROOT and use.block not in BUILTIN_BLOCKS:
            yield f"the team's block {name}"
        elif root in _OWN_ROOTS:
            yield f"the variable {name}"
        elif root not in BUILTIN_ROOTS:
            yield f"{name}, which is not a built-in variable"
