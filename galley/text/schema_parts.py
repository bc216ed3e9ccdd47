"""The parts of a schema, with each $ref checked: the validator lets a loop pass, and limits no chain of them."""

from collections.abc import Iterator, Mapping
from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012, specification_with

# How many parts may apply to one value, and how deep they may nest, with each $ref followed.
MAX_PARTS, MAX_DEPTH = 10_000, 64
_LISTS = ("allOf", "anyOf", "oneOf")
_SINGLES = ("not", "if", "then", "else")
_MAPS = ("dependentSchemas", "dependencies")


def checked_parts(schema: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Return all parts of a schema. Raise ValueError unless each $ref points at one, and following them soon ends."""
    draft = specification_with(schema["$schema"], default=DRAFT202012)
    measured: dict[int, tuple[int, int]] = {}
    root = Registry().with_resource("", draft.create_resource(schema)).crawl().resolver()
    pending, parts = [(schema, root)], []

    def measure(part: Any, resolver: Any, depth: int) -> tuple[int, int]:
        """Return how many parts apply to the same value as this one does, and how deep they nest."""
        if not isinstance(part, Mapping):
            return 1, 0
        if id(part) not in measured and depth <= MAX_DEPTH:
            resolver = resolver.in_subresource(draft.create_resource(part))
            inner = [measure(*each, depth + 1) for each in _applied_with(part, resolver)]
            measured[id(part)] = 1 + sum(count for count, _ in inner), 1 + max((deep for _, deep in inner), default=0)
            parts.append(part)
            pending.extend((each, resolver) for each in draft.subresources_of(part))
        count, deep = measured.get(id(part), (0, depth))
        if deep > MAX_DEPTH:
            raise ValueError(f"A $ref leads back to itself, or through more than {MAX_DEPTH} parts of this schema.")
        if count > MAX_PARTS:
            raise ValueError(f"This schema applies more than {MAX_PARTS:,} of its parts to one value.")
        return count, deep

    while pending:
        measure(*pending.pop(), 0)
    return parts


def _applied_with(part: Mapping[str, Any], resolver: Any) -> Iterator[tuple[Any, Any]]:
    for reference in (part[key] for key in ("$ref", "$dynamicRef", "$recursiveRef") if key in part):
        try:
            found = resolver.lookup(reference)
        except (Unresolvable, AttributeError, TypeError, ValueError):
            found = None
        if not found or not isinstance(found.contents, Mapping | bool):
            raise ValueError(f"A $ref must point at a part of this schema, and {reference} does not.")
        yield found.contents, found.resolver
    inner = [each for key in _LISTS for each in part.get(key, ())]
    inner += [part[key] for key in _SINGLES if key in part]
    inner += [each for key in _MAPS for each in part.get(key, {}).values()]
    yield from ((each, resolver) for each in inner)
