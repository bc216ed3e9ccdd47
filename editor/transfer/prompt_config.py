"""A role's templates as Nenjo's prompt_config."""

from collections.abc import Iterator, Mapping
from typing import Any

from editor.core.prompts import SLOTS, STANDING_KINDS, Edition
from renderer import BUILTIN_BLOCKS, RUN_KINDS, Template
from renderer.language.variables import BLOCKS_ROOT, BUILTIN_ROOTS, REQUEST_ROOTS
from renderer.syntax.expressions import Comparison, Filtered, Junction, Not

_OWN_ROOTS = {"available", "cron", "$conversation", *REQUEST_ROOTS}
_STATEMENTS = {"for": "a loop", "if": "a condition", "raw": "a raw section"}
_MARKS = {"comment": "a comment", "escape": "an escaped brace"}


def write_prompt_config(templates: Mapping[str, Edition]) -> tuple[dict[str, Any], list[str]]:
    """The JSON value, and a sentence for each thing in it that is Galley's own. `templates` is by kind."""
    sources = {kind: templates[kind].source if kind in templates else "" for kind in SLOTS}
    config: dict[str, Any] = {f"{kind}_prompt": sources[kind] for kind in STANDING_KINDS}
    config["templates"] = {kind: sources[kind] for kind in RUN_KINDS}
    own = []
    for edition in (templates[kind] for kind in SLOTS if kind in templates):
        own += [f"{edition.name} uses {feature}." for feature in dict.fromkeys(_own_features(edition.parsed))]
        if edition.config:
            own.append(f"{edition.name} has a config, which prompt_config has no place for.")
    return config, own


def _own_features(template: Template) -> Iterator[str]:
    for mark in template.tree.marks:
        if feature := _STATEMENTS.get(mark.keyword) or _MARKS.get(mark.kind):
            yield feature
        yield from (f"the filter {name}" for name in _filters(mark.code.expression))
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


def _filters(node: object) -> Iterator[str]:
    if isinstance(node, Filtered):
        yield from _filters(node.subject)
        for call in node.calls:
            yield call.filter.name
            yield from _filters(list(call.arguments))
    elif isinstance(node, Comparison):
        yield from _filters([node.left, node.right])
    elif isinstance(node, Not):
        yield from _filters(node.operand)
    elif isinstance(node, Junction):
        yield from _filters(node.operands)
    elif isinstance(node, list):
        for inner in node:
            yield from _filters(inner)
