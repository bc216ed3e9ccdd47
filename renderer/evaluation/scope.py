"""Look up the value of each root name during one render."""

import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from ..language.inputs import Inputs
from ..language.kinds import ALL_RUNS, Kind
from ..language.limits import Budget
from ..language.values import LISTS, CommaList, Family, Keys, NoRecord, WithUnlisted, as_data, child
from ..language.variables import (
    ALIASES,
    BLOCKS_ROOT,
    BUILTIN_ROOTS,
    FAMILIES,
    FETCHED_ROOT,
    HEADERS_ROOT,
    READ_BY_MEMBER,
    REQUEST_ROOTS,
    RUNS_OF_ROOT,
    VARIABLES,
)
from .context import RenderContext

NO_CONVERSATION = "default"
# Among the names of a block that is imported without context. No template can write it.
ISOLATED = "without context"
_WORK_PER_SCOPE, _WORK_PER_MEMBER = 300, 20
_NO_NAMES: frozenset[str] = frozenset()
_ROOTS_IN_EVERY_RUN = frozenset(root for root, runs in RUNS_OF_ROOT.items() if runs == ALL_RUNS)

_ROOTS_IN_RUN: Mapping[str | None, frozenset[str]] = {
    run: frozenset(root for root, runs in RUNS_OF_ROOT.items() if run is None or run in runs)
    for run in (None, *ALL_RUNS)
}


class _Headers(Family):
    __slots__ = ()

    def get(self, name: str, default: Any = None, /) -> Any:
        return super().get(name.lower(), default)

    def __contains__(self, name: object) -> bool:
        return False  # otherwise `in` could test for a secret header without the checker noticing


class _Blocks(Family):
    __slots__ = ("scope",)

    def __init__(self, scope: "Scope") -> None:
        # The scope holds this. A cycle would leave each render to the garbage collector, whose pauses stall a server.
        self.scope: Scope = weakref.proxy(scope)

    def get(self, name: str, default: Any = None, /) -> Any:
        return self.scope.use_block(name)


class _FamilyShape:
    """Which members of a family need a wrapper type to print, and which are families themselves."""

    __slots__ = ("inner", "wrappers")

    def __init__(self, keys: Keys) -> None:
        self.wrappers = [(each.keys[-1], each.wrapper) for each in VARIABLES if each.wrapper and each.keys[:-1] == keys]
        self.inner = [(each[-1], _FamilyShape(each)) for each in FAMILIES if each[:-1] == keys]

    def fill(self, given: object) -> Family:
        family = Family(given) if isinstance(given, (dict, Mapping)) else Family()
        if type(given) is NoRecord:
            family = NoRecord(given)
        elif type(given) is WithUnlisted:
            family = WithUnlisted(given, given.unlisted)
        for name, wrapper in self.wrappers:
            if name in family and isinstance(family[name], LISTS if wrapper is CommaList else Mapping):
                family[name] = wrapper(family[name])
        for name, shape in self.inner:
            family[name] = shape.fill(family.get(name))
        return family


_SHAPES = {keys[0]: _FamilyShape(keys) for keys in FAMILIES if len(keys) == 1}


class Scope(Budget):
    __slots__ = (
        "__weakref__",
        "_loaded",
        "_query_data",
        "absent",
        "cached",
        "context",
        "inputs",
        "names",
        "team_values",
        "visible_roots",
    )

    def __init__(self, context: RenderContext, kind: Kind) -> None:
        Budget.__init__(self)
        self.context = context
        self.team_values = {} if kind.is_field else context.values
        run = kind.name if kind.name in ALL_RUNS else context.run
        self.visible_roots = (
            REQUEST_ROOTS if kind.is_field else _ROOTS_IN_EVERY_RUN if kind.has_messages else _ROOTS_IN_RUN[run]
        )
        # The inputs that have a value, and those that have none but still hide a variable of their name.
        self.inputs: Mapping[str, object] = {}
        self.absent = _NO_NAMES
        # The inputs, the names that statements have bound, and a cache of the built-in roots that they do not shadow.
        self.names: dict[str, object] = {}
        # What `load_json` has put among the names, which an included block must look up for itself.
        self.cached: dict[str, object] = {}
        self._loaded: dict[str, object] = {}
        self._query_data: dict[str, object] = {}

    def use_block(self, name: str) -> object:
        raise NotImplementedError

    def take_inputs(self, declared: Inputs) -> None:
        """Add a template's inputs to those of the templates around it."""
        given, names = self.context.inputs, declared.properties
        own = given if declared.names.issuperset(given) else {name: given[name] for name in names if name in given}
        if len(own) < len(names):
            self.absent = self.absent | declared.names if self.absent else declared.names
            own = {**declared.defaults, **own}
        self.inputs = {**own, **self.inputs} if self.inputs else own

    def holder_of(self, root: str, keys: Sequence[str]) -> object:
        """Return a root as it was given, or with "" the mapping of these names. None if it needs more than that."""
        if not root and not self.names.keys().isdisjoint(keys):
            return self.names
        if root in self.names:
            return self.names[root]
        if ISOLATED in self.names or (self.absent and not self.absent.isdisjoint([root] if root else keys)):
            return None
        is_hidden = root in BUILTIN_ROOTS and root not in self.visible_roots
        if is_hidden or root in _ADJUSTMENTS or root in ALIASES or root.startswith("$"):
            return None
        return self.team_values.get(root) if root else self.team_values

    def inner_names(self) -> dict[str, object]:
        """Return a copy of the names, for a statement whose own are gone after it."""
        self.spend_work(_WORK_PER_SCOPE + 2 * len(self.names))
        return self.names.copy()

    def load_json(self, root: str, missing: object) -> object:
        """Return the value of a root that `names` lacks, with none of the wrappers by which Galley's syntax prints."""
        if ISOLATED in self.names or root in READ_BY_MEMBER:
            return missing
        if root in self.absent:
            value = missing
        elif root in BUILTIN_ROOTS:
            value = self.builtin(root)
            self.spend_work(_WORK_PER_MEMBER * len(value) if isinstance(value, Family) else 0)
            value = _without_wrappers(value)
            value = missing if value is None else value
        elif root in self.context.values:
            value = self.team_values.get(root, missing)
        else:
            value = (self.context.values.get(FETCHED_ROOT) or {}).get(root, missing)
        self.names[root] = self.cached[root] = value
        return value

    def member_of(self, family: str, name: str) -> object:
        """Return a block's text, a header's value or an unlisted variable, unless an input hides the family."""
        return None if family in self.absent or ISOLATED in self.names else child(self.builtin(family), name)

    def load(self, root: str) -> object:
        """Return the value of a root for which `names.get` gave None."""
        if root in self.names or root in self.absent:
            return None
        if root in BUILTIN_ROOTS:
            value = self.names[root] = self.builtin(root)
            return value
        if root[0] == "$":
            return None
        values = self.context.values
        value = self.team_values.get(root) if root in values else child(values.get(FETCHED_ROOT), root)
        self.names[root] = value
        return value

    def builtin(self, root: str) -> object:
        if root in self._loaded:
            return self._loaded[root]
        if root in ALIASES:
            return self.look_up(ALIASES[root])
        is_visible = root in self.visible_roots
        value = self.context.values.get(root) if is_visible else None
        if root in _SHAPES:
            value = _SHAPES[root].fill(value)
            if root in _ADJUSTMENTS and is_visible:
                value = _ADJUSTMENTS[root](self, value)
        self._loaded[root] = value
        return value

    def look_up(self, keys: Keys) -> object:
        """Return the value at a path from a built-in root, even if a loop variable shadows that root."""
        return reduce(child, keys[1:], self.builtin(str(keys[0])))

    def has_any(self, names: Iterable[str]) -> bool:
        return any(self.look_up(tuple(name.split("."))) for name in names)

    def query_data(self, root: str) -> object:
        """Return a root as plain data for JMESPath, which reads only the context variables."""
        if root not in self._query_data:
            fetched = self.context.values.get(FETCHED_ROOT)
            is_short_form = root not in BUILTIN_ROOTS and root not in self.context.values and root[0] != "$"
            value = fetched if root == FETCHED_ROOT else child(fetched, root) if is_short_form else None
            self._query_data[root] = as_data(value)
        return self._query_data[root]

    def spend_on_result(self, result: object, original: object) -> object:
        """Return `result`, and count it against the character limit if it is a new string."""
        if result is not original and isinstance(result, str):
            self.spend_characters(len(result))
            if isinstance(original, (list, tuple, dict)):  # Its items were converted one by one.
                self.spend_work(len(original) + len(result))
        return result


def _without_wrappers(value: object) -> object:
    """Return a family as a plain mapping of the members that have a value, or None if it has no such member."""
    if not isinstance(value, Family):
        return value
    members = {name: each for name, member in value.items() if (each := _without_wrappers(member)) is not None}
    return (NoRecord(members) if type(value) is NoRecord else members) if members else None


def _with_generated_globals(scope: Scope, given: Family) -> Family:
    given.update({name: value for name, value in scope.context.generated_globals().items() if given.get(name) is None})
    return given


_ADJUSTMENTS: Mapping[str, Callable[[Scope, Family], Family]] = {
    BLOCKS_ROOT: lambda scope, given: _Blocks(scope),
    HEADERS_ROOT: lambda scope, given: _Headers({str(name).lower(): value for name, value in given.items()}),
    "$conversation": lambda scope, given: Family(id=None if given.get("id") == NO_CONVERSATION else given.get("id")),
    "global": _with_generated_globals,
}
