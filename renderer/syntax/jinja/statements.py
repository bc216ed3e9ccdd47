"""What Jinja's statements do when they are rendered, and which names they bind."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...language.jinja.values import MISSING, Namespace, Opaque, attribute
from ...language.limits import RenderError
from ..actions import Action, Bound, Runner, Statement
from ..expressions import Expression, Literal
from .expressions import MISFITS, Captured, Operation


class Entry(NamedTuple):
    """The target `namespace.name`."""

    namespace: str
    name: str


# What a value is assigned to: a name, an entry, or several targets to unpack it into.
Target = str | Entry | list["Target"]


def assign(names: dict[str, Any], target: Target, value: Any) -> None:
    if isinstance(target, str):
        names[target] = value
    elif isinstance(target, Entry):
        if not isinstance(namespace := names.get(target.namespace), Namespace):
            raise RenderError(f"{target.namespace} is no namespace. Make it one first: namespace({target.name}=…).")
        namespace.values[target.name] = value
    else:
        parts = [MISSING] * len(target) if value is MISSING else list(value) if isinstance(value, Iterable) else []
        if len(parts) != len(target):
            raise RenderError(f"A value of {len(parts)} parts cannot be unpacked into {', '.join(names_in(target))}.")
        for inner, part in zip(target, parts, strict=True):
            assign(names, inner, part)


def names_in(target: Target) -> list[str]:
    if isinstance(target, list):
        return [name for inner in target for name in names_in(inner)]
    return [target] if isinstance(target, str) else []


def _bound(target: Target, value: Expression | None = None) -> list[Bound]:
    return [Bound(name, "value", value if target == name else None) for name in names_in(target)]


@dataclass(slots=True, eq=False)
class Set(Action):
    """`set`, or `import`. With a body, the value is made from that body's text."""

    target: Target
    value: Expression

    def run(self, scope: Runner, statement: Statement) -> None:
        if not statement.tag.content.stands_alone:
            scope.names[Captured.NAME] = scope.capture(statement.body, scope.names.copy())
        assign(scope.names, self.target, self.value.evaluate(scope))

    def bound_after(self) -> Iterable[Bound]:
        return _bound(self.target, self.value)


@dataclass(slots=True, eq=False)
class FromImport(Action):
    module: Expression
    # By the name that each gets here.
    imported: Mapping[str, str]

    def run(self, scope: Runner, statement: Statement) -> None:
        module = self.module.evaluate(scope)
        scope.names.update({alias: attribute(module, name) for alias, name in self.imported.items()})

    def bound_after(self) -> Iterable[Bound]:
        return _bound(list(self.imported))


@dataclass(slots=True, eq=False)
class With(Action):
    assignments: Sequence[tuple[Target, Expression]]

    def run(self, scope: Runner, statement: Statement) -> None:
        outer, inner = scope.names, scope.names.copy()
        for target, value in self.assignments:
            assign(inner, target, value.evaluate(scope))
        scope.names = inner
        scope.write(statement.body)
        scope.names = outer

    def bound_inside(self) -> Iterable[Bound]:
        return [bound for target, value in self.assignments for bound in _bound(target, value)]


@dataclass(slots=True, eq=False)
class FilterBlock(Action):
    filters: Expression

    def run(self, scope: Runner, statement: Statement) -> None:
        scope.names[Captured.NAME] = scope.capture(statement.body, scope.names.copy())
        scope.write_value(self.filters.evaluate(scope), statement.tag)


class Macro(Opaque):
    __slots__ = ("_closure", "_origin", "_parameters", "_statement")

    def __init__(self, scope: Runner, statement: Statement, parameters: Mapping[str, Expression]) -> None:
        self._closure, self._origin = scope.names, scope.origin
        self._statement, self._parameters = statement, parameters

    def call(self, scope: Runner, arguments: Sequence[Any], named: Mapping[str, Any]) -> object:
        scope.spend_iterations(1, _WORK_PER_CALL + self._statement.work + len(self._closure))
        given = dict(zip(self._parameters, arguments, strict=False))
        others = {name: value for name, value in named.items() if name not in self._parameters or name in given}
        given = {name: named[name] for name in self._parameters if name in named} | given
        names = {**self._closure, "caller": others.pop("caller", MISSING), **dict.fromkeys(self._parameters, MISSING)}
        names |= {"varargs": tuple(arguments[len(self._parameters) :]), "kwargs": others, **given}
        outer, scope.names = scope.names, names
        for name, default in self._parameters.items():
            if name not in given:
                names[name] = default.evaluate(scope)
        scope.names = outer
        return scope.capture(self._statement.body, names, self._origin)


_WORK_PER_CALL = 200
NO_DEFAULT = Literal(MISSING)


@dataclass(slots=True, eq=False)
class DefineMacro(Action):
    name: str
    parameters: Mapping[str, Expression]
    is_deferred = True

    def run(self, scope: Runner, statement: Statement) -> None:
        scope.names[self.name] = Macro(scope, statement, self.parameters)

    def bound_inside(self) -> Iterable[Bound]:
        return [*self.bound_after(), *_bound([*self.parameters, "varargs", "kwargs", "caller"])]

    def bound_after(self) -> Iterable[Bound]:
        return [Bound(self.name, "macro")]


@dataclass(slots=True, eq=False)
class CallBlock(Action):
    """Calls a macro, which gets this statement's body as `caller`."""

    parameters: Mapping[str, Expression]
    call: Operation

    def run(self, scope: Runner, statement: Statement) -> None:
        values = [operand.evaluate(scope) for operand in self.call.operands]
        try:
            result = self.call.function(scope, *values, caller=Macro(scope, statement, self.parameters))
        except MISFITS:
            raise RenderError(f"{self.call.written[:80]} is not a call of a macro.") from None
        scope.write_value(result, statement.tag)

    def bound_inside(self) -> Iterable[Bound]:
        return _bound([*self.parameters, "varargs", "kwargs"])


def passing(scope: Runner, target: Target, items: Iterable[Any], condition: Expression) -> Iterator[Any]:
    """Yield the items that meet a loop's condition. Each is tested only when it is needed, as in Jinja."""
    names = scope.names.copy()

    def passes(item: Any) -> bool:
        outer, scope.names = scope.names, names
        assign(names, target, item)
        result = bool(condition.evaluate(scope))
        scope.names = outer
        return result

    return filter(passes, items)
