"""What a template asks of its callers, and which real renders a change to that would break."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from galley.serving.context_variables import uses_with_fetchers
from galley.serving.declarations import Declarations
from galley.serving.labels import overlap, variables_read, with_blocks
from galley.serving.request_values import meant_by
from galley.serving.shapes import INPUT, RECORD, Shape, brings
from galley.text.schemas import Schema, json_type
from renderer import VARIABLES, Template
from renderer.language.variables import canonical

# The other built-in variables have a value whatever a caller brings.
_FROM_CALLERS = frozenset(each.name for each in VARIABLES if not each.name.startswith(("global.", "role_local.")))
_ALL_TYPES = ("object", "array", "string", "boolean", "integer", "number", "null")
_MESSAGES = {"type": ["array", "null"]}


@dataclass
class Demands:
    """By the names that a `Shape` has."""

    # Without one of these a render is refused.
    required: set[str] = field(default_factory=set)
    # Without one of these it has a hole.
    printed: set[str] = field(default_factory=set)
    schemas: list[tuple[str, Schema]] = field(default_factory=list)
    # The inputs and variables that it reads at all, and the keys of `values` that it knows.
    used: set[str] = field(default_factory=set)
    known: set[str] = field(default_factory=set)

    def misspelt(self, shape: Shape) -> set[tuple[str, str]]:
        """Return each name for which a render would be refused, since it lacks that and has a key like it."""
        lacking = [name.removeprefix(INPUT) for name in self.used if not _brings(shape, name)]
        unused = (key for key in shape if lacking and not key.startswith((INPUT, "headers.")) and key not in self.known)
        return {(name, "") for key in unused if shape[key] != RECORD and (name := meant_by(key, lacking))}

    def refused(self, shape: Shape) -> set[tuple[str, str]]:
        """Return each name in a shape whose type a schema refuses, with that type."""
        # Only an input can be refused for being null: for a variable, null is the same as nothing.
        sent = ((name, schema) for name, schema in self.schemas if shape.get(name, RECORD) != RECORD)
        return {
            (name, shape[name])
            for name, schema in sent
            if (shape[name] != "null" or name.startswith(INPUT)) and not _takes(schema, shape[name])
        }


def _takes(schema: Schema, sent: str) -> bool:
    return not types_taken(schema).isdisjoint(sent.split(" or "))


def types_taken(schema: Schema) -> set[str]:
    """Return the JSON types of which a schema may take a value."""
    if not isinstance(schema, Mapping):
        return set(_ALL_TYPES if schema else ())
    declared = schema.get("type", _ALL_TYPES)
    types = {declared} if isinstance(declared, str) else set(declared)
    types |= {"integer"} if "number" in types else set()
    for choices in filter(None, map(schema.get, ("anyOf", "oneOf"))):
        types &= set().union(*map(types_taken, choices))
    for part in schema.get("allOf", ()):
        types &= types_taken(part)
    if listed := schema.get("enum", [schema["const"]] if "const" in schema else ()):
        types &= set(map(json_type, listed))
    return types


def _brings(shape: Shape, name: str) -> bool:
    return brings(shape, name, is_built_in=name in _FROM_CALLERS)


def demands_of(template: Template, blocks: Mapping[str, Template], declared: Declarations) -> Demands:
    demands = Demands(schemas=[(f"headers.{name}", each.schema) for name, each in declared.headers.items()])
    parts, uses = with_blocks([template], blocks), variables_read(template, blocks)
    demands.known = {*declared.sendable, *(name for part in parts for name in part.inputs.properties)}
    demands.used = {INPUT + name for part in parts for name in part.inputs_used}
    # A family must be sent as an object, where it is read.
    demands.schemas += ((name, {"type": "object"}) for name in declared.families if overlap(uses, [name]))
    for name in declared.headers_in(uses_with_fetchers(declared, uses, {})):
        if declared.headers[name].required:
            demands.required.add(f"headers.{name}")
    for name in filter(None, (_variable_holding(used, declared) for used in uses)):
        demands.used.add(name)
        if declaration := declared.sendable.get(name):
            demands.schemas.append((name, declaration.schema))
    for part in parts:
        demands.required |= {INPUT + name for name in part.inputs.required}
        demands.schemas += ((INPUT + name, schema) for name, schema in part.inputs.properties.items())
        passed_on = (
            use for use in part.tree.uses if use.tag.keyword == "messages" and len(use.tag.content.tokens) == 1
        )
        demands.schemas += (
            (INPUT + use.path.root, _MESSAGES) for use in passed_on if not use.is_local and not use.path.steps
        )
        around = [other for other in parts if other is not part and other.blocks]
        demands.printed.update(_printed(part, around if part is not template else (), declared))
    return demands


def _printed(part: Template, around: Collection[Template], declared: Declarations) -> Iterator[str]:
    """Yield what a caller must bring for a template or a block to have no hole. Those `around` a block may guard it."""
    covered = {name for other in around for name in _guarded_or_set(other)}
    inputs = {name: each.inputs for each in (part, *around) for name in each.inputs.properties}
    for use in part.tree.uses:
        if (root := use.path.root) in covered or use.block or use.is_called or not use.printed_unguarded:
            continue
        if root in inputs:
            if root not in inputs[root].defaults:
                yield INPUT + root
        elif name := _variable_holding(".".join(map(str, canonical(use.path.keys))), declared):
            declaration = declared.sendable.get(name)
            if not declaration or (declaration.default is None and not declaration.fetcher):
                yield name


def _guarded_or_set(template: Template) -> Iterator[str]:
    """Yield the names that a template tests or gives a value, and so may have seen to before it includes a block."""
    yield from (use.path.root for use in template.tree.uses if not use.printed)
    for action in filter(None, (tag.content.action for tag in template.tree.tags)):
        yield from (bound.name for bound in (*action.bound_inside(), *action.bound_after()))


def _variable_holding(used: str, declared: Declarations) -> str | None:
    """Return the variable or header that a path names, or names a part of."""
    keys = used.partition("[")[0].split(".")
    for length in range(len(keys), 0, -1):
        if (name := ".".join(keys[:length])) in _FROM_CALLERS or name in declared.paths:
            return name
    return next((f"contextVariable.{name}" for name in declared.context_variables_in([used])), None)


class Mismatch(NamedTuple):
    """One way in which real renders of a template do not fit what it would ask."""

    template: str
    version: int
    label: str
    name: str
    # The JSON type that would be refused; "" for a name that is lacking.
    refused_type: str
    # How many renders do not fit, and out of how many.
    renders: int
    total: int

    def __str__(self) -> str:
        subject, of = f"{self.template} v{self.version}", f"of {self.total:,} render{'s' * (self.total != 1)}"
        where = f"at {self.label} in the last seven days"
        if self.refused_type:
            return f"{subject} refuses {self.name} as {self.refused_type}, which {self.renders:,} {of} sent {where}."
        return f"{subject} needs {self.name}, which {self.total - self.renders:,} {of} brought {where}."


def misfits(before: Demands, after: Demands, renders: Iterable[tuple[Shape, int]]) -> Counter[tuple[str, str]]:
    """Count, by name and refused type, the renders that `after` would break and `before` did not."""
    needed = (after.required - before.required) | (after.printed - before.printed - before.required)
    found: Counter[tuple[str, str]] = Counter()
    for shape, count in renders:
        lacking = {(name, "") for name in needed if not _brings(shape, name)}
        # A required input is there even as null, unless its schema refuses that.
        lacking -= {(name, "") for name in after.required - after.printed if name.startswith(INPUT) and name in shape}
        faults = (
            lacking | (after.refused(shape) - before.refused(shape)) | (after.misspelt(shape) - before.misspelt(shape))
        )
        found.update({(name.removeprefix(INPUT), refused_type): count for name, refused_type in faults})
    return found
