"""Resolve a path against a catalog, and suggest a correction for an unknown one."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, cast

from ..language import schemas
from ..language.problems import nearest
from ..language.schemas import ANYTHING, Schema
from ..language.values import Keys
from ..language.variables import ALIASES, FETCHED_ROOT, HEADERS_ROOT, VARIABLES, canonical
from ..syntax.bindings import Binding
from .catalog import Catalog

# How a loop variable's schema follows from that of what is looped over.
_FROM_SOURCE: Mapping[str, Callable[[Schema], Schema]] = {
    "entry": schemas.loop_item,
    "item": lambda looped: schemas.loop_item(looped) if "items" in looped else ANYTHING,
}
_BUILTIN_NAMES = [variable.name for variable in VARIABLES]
_SHORTEST_ABBREVIATION = 3


class Symbol(NamedTuple):
    keys: Keys  # in full, with no alias or short form
    schema: Schema | None  # None if there is no such name
    is_secret: bool = False


class Resolver:
    def __init__(self, catalog: Catalog) -> None:
        self._roots = schemas.fields(catalog.schema)
        self._schema = catalog.schema
        self._short_forms = catalog.context_variables or {}
        self._items: dict[Binding, Schema] = {}

    def resolve(self, keys: Keys, binding: Binding | None = None) -> Symbol:
        if binding:
            return Symbol(keys, schemas.descend(self._bound(binding), keys[1:]))
        keys = canonical(keys)
        if keys[0] not in self._roots and keys[0] in self._short_forms:
            keys = (FETCHED_ROOT, *keys)
        header = schemas.descend(self._schema, keys[:2]) if keys[0] == HEADERS_ROOT else None
        return Symbol(keys, schemas.descend(self._schema, keys), bool(header and header.get("writeOnly")))

    def nearest(self, keys: Keys, binding: Binding | None, inputs: Collection[str] = ()) -> Keys | None:
        """Return the existing path that an unknown one is probably a typo for."""
        root = str(keys[0])
        if binding or self.resolve((root,)).schema is not None:
            return self._correct((root,), keys[1:], binding)
        if near_input := _nearest_key(root, list(inputs)):
            return (near_input, *keys[1:])
        near_root = _nearest_key(root, [*self._roots, *self._short_forms, *ALIASES])
        corrected = self._correct((near_root,), keys[1:], None) if near_root else None
        return canonical(corrected) if corrected else _builtin_like(".".join(map(str, keys)))

    def _correct(self, corrected: Keys, rest: Keys, binding: Binding | None) -> Keys | None:
        schema = self.resolve(corrected, binding).schema
        for key in rest:
            if schema is None:
                return None
            if schemas.field(schema, key) is None:
                near = _nearest_key(str(key), list(schemas.fields(schema)))
                if near is None:
                    return None
                key = near
            corrected, schema = (*corrected, key), schemas.field(schema, key)
        return corrected if schema is not None else None

    def _bound(self, binding: Binding) -> Schema:
        # From the far end of a chain of sets, which can be too long to recurse through.
        chain, each = [], cast(Binding | None, binding)
        while each and each not in self._items:
            chain.append(each)
            each = each.source_binding
        for each in reversed(chain):
            source = self.resolve(each.source.keys, each.source_binding).schema if each.source else each.schema
            self._items[each] = _FROM_SOURCE.get(each.origin, lambda same: same)(source or ANYTHING)
        return self._items[binding]


def _nearest_key(key: str, choices: list[str]) -> str | None:
    near = nearest(key, choices)
    if near is None and len(key) >= _SHORTEST_ABBREVIATION:
        return next((choice for choice in choices if choice.startswith(key)), None)
    return near


def _builtin_like(name: str) -> Keys | None:
    """Return the built-in variable that a name such as `project_name`, or a bare `title`, resembles."""
    fields = [each for each in _BUILTIN_NAMES if each.partition(".")[2] == name]
    found = fields[0] if len(fields) == 1 else nearest(name, _BUILTIN_NAMES, cutoff=0.8)
    return tuple(found.split(".")) if found else None
