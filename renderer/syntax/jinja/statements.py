"""What Jinja's statements do when they are rendered, and which names they bind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jinja2 import Undefined, UndefinedError

from ...language.jinja.values import MISFITS, MISSING, Namespace, Opaque, as_escaped, attribute
from ...language.limits import RenderError
from ..actions import RESERVED, Action, Bound, Runner, Statement
from ..expressions import Expression, Literal
from .expressions import Captured, Operation, misfit

NO_DEFAULT = Literal(MISSING)
WORK_PER_CALL = 1000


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
        parts = [MISSING] * len(target) if value is MISSING else value
        if type(parts) is not tuple:
            parts = items_of(parts, "A value that is unpacked")
        if len(parts) != len(target):
            raise RenderError(f"A value of {len(parts)} parts cannot be unpacked into {', '.join(names_in(target))}.")
        for at, inner in enumerate(target):
            if type(inner) is str:  # a fast path
                names[inner] = parts[at]
            else:
                assign(names, inner, parts[at])


def items_of(value: Any, written: str) -> list[Any]:
    """Return what a loop goes through. `written` names the value in an error."""
    if type(value) is list:
        return value
    if value is not None and not hasattr(value, "__iter__"):
        what = value.description if isinstance(value, Opaque) else f"{written} is no list, mapping or text, and"
        raise RenderError(f"{what} cannot be looped over.")
    try:
        return list(value or ())
    except UndefinedError:
        return []
    except MISFITS as error:
        raise misfit(written, error) from None


def body_text(scope: Runner, statement: Statement) -> str:
    return as_escaped(scope.capture(statement.body, scope.inner_names()), scope.origin[0].kind)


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
            scope.names[Captured.NAME] = body_text(scope, statement)
        assign(scope.names, self.target, self.value.evaluate(scope))

    def preview(self, scope: Runner, *, is_inside: bool) -> None:
        if not is_inside:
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
        outer, inner = scope.names, scope.inner_names()
        for target, value in self.assignments:
            assign(inner, target, value.evaluate(scope))
        scope.names = inner
        scope.write(statement.body)
        scope.names = outer

    def preview(self, scope: Runner, *, is_inside: bool) -> None:
        for target, value in self.assignments if is_inside else ():
            assign(scope.names, target, value.evaluate(scope))

    def bound_inside(self) -> Iterable[Bound]:
        return [bound for target, value in self.assignments for bound in _bound(target, value)]


class Section(With):
    """A `block` statement. With no `extends`, it just prints its text."""

    __slots__ = ("is_scoped",)

    def __init__(self, is_scoped: bool) -> None:
        super().__init__(())
        self.is_scoped = is_scoped


@dataclass(slots=True, eq=False)
class Reserve(Action):
    """Takes the value from names that the body around it goes on to set. See `frames`."""

    names: Sequence[str]

    def run(self, scope: Runner, statement: Statement) -> None:
        names: dict[str, Any] = scope.names
        scope.spend_work(WORK_PER_CALL + len(reserved := names.get(RESERVED, ())))
        unset = Undefined()  # Not MISSING, which a set may give too.
        names[RESERVED] = [*reserved, *((name, unset, names.get(name, unset)) for name in self.names)]
        names.update(dict.fromkeys(self.names, unset))

    def bound_after(self) -> Iterable[Bound]:
        return _bound(list(self.names))


@dataclass(slots=True, eq=False)
class FilterBlock(Action):
    filters: Expression

    def run(self, scope: Runner, statement: Statement) -> None:
        scope.names[Captured.NAME] = body_text(scope, statement)
        scope.write_value(self.filters.evaluate(scope), statement.tag)


class Macro(Opaque):
    __slots__ = ("_absent", "_closure", "_origin", "_parameters", "_statement")

    def __init__(self, scope: Runner, statement: Statement, parameters: Mapping[str, Expression]) -> None:
        self._closure, self._absent, self._origin = scope.names, scope.absent, scope.origin
        self._statement, self._parameters = statement, parameters

    def call(self, scope: Runner, arguments: Sequence[Any], named: Mapping[str, Any]) -> object:
        scope.spend_iterations(1, WORK_PER_CALL + self._statement.work + 2 * len(self._closure))
        parameters = self._parameters
        given, others = dict(zip(parameters, arguments, strict=False)), dict(named)
        for name in named:
            if name in parameters and name not in given:
                given[name] = others.pop(name)
        names = self._closure.copy()
        names["caller"] = others.pop("caller", MISSING)
        lacking = [name for name in parameters if name not in given] if len(given) < len(parameters) else ()
        for name in lacking:
            names[name] = MISSING
        names["varargs"], names["kwargs"] = tuple(arguments[len(parameters) :]), others
        names.update(given)
        outer, scope.names, scope.absent = (scope.names, scope.absent), names, self._absent
        for name in lacking:
            names[name] = parameters[name].evaluate(scope)
        text = scope.capture(self._statement.body, names, self._origin)
        scope.names, scope.absent = outer
        return as_escaped(text, self._origin[0].kind)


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
