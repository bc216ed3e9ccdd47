"""The expression nodes that only Jinja has."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import TemplateError, UndefinedError

from ...language.jinja.library import FUNCTIONS
from ...language.jinja.values import METHODS_OF_MAPPINGS, MISSING, Namespace, attribute, item
from ...language.limits import RenderError
from ...language.values import Keys
from ..expressions import NO_FAMILIES, BlockName, EvaluationScope, Expression, Path, PathRef

# What Python raises for values that do not fit an operation.
MISFITS = (TypeError, ValueError, ArithmeticError, LookupError, AttributeError, AssertionError, TemplateError)


class Lookup(Path):
    """A name with the attributes and literal keys after it."""

    __slots__ = ("_steps", "dotted")

    def __init__(self, keys: Keys, dotted: tuple[bool, ...], start: int, end: int) -> None:
        """`dotted` says of each key after the first whether it is an attribute, and not an item."""
        super().__init__(keys, start, end)
        self.dotted = dotted
        self._steps = [
            (key, key not in METHODS_OF_MAPPINGS, attribute if is_dotted else item)
            for key, is_dotted in zip(self.steps, dotted, strict=True)
        ]
        if self.field in METHODS_OF_MAPPINGS:
            self.field = None

    def evaluate(self, scope: EvaluationScope) -> object:
        value: Any = scope.names.get(self.root, scope)
        if value is scope:
            value = scope.load_json(self.root, MISSING)
        for key, is_plain, step in self._steps:
            value = value.get(key, MISSING) if is_plain and type(value) is dict else step(value, key)  # type: ignore[arg-type]
        return value


class Callee(Lookup):
    """The name of a macro, or of one of Jinja's functions."""

    __slots__ = ()

    def evaluate(self, scope: EvaluationScope) -> object:
        return scope.names.get(self.root, FUNCTIONS.get(self.root, MISSING))

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        if self.root not in FUNCTIONS:
            yield PathRef(self, printed, guarded, is_called=True)


@dataclass(slots=True, eq=False)
class Operation(Expression):
    """An operator, a filter, a test, a call or a collection: a function of the values of its operands."""

    function: Callable[..., Any]
    operands: Sequence[Expression]
    written: str
    # Whether the operands' text can show in the result, and whether the first may be missing without harm.
    prints_operands: bool = True
    has_default: bool = False

    def evaluate(self, scope: EvaluationScope) -> object:
        values = [operand.evaluate(scope) for operand in self.operands]
        try:
            return self.function(scope, *values)
        except MISFITS as error:
            if isinstance(error, UndefinedError) or any(value is MISSING for value in values):
                return MISSING
            raise RenderError(f"{self.written[:80]} cannot be worked out for these values: {error}.") from None

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        for position, operand in enumerate(self.operands):
            is_guarded = guarded or (self.has_default and not position)
            yield from operand.path_refs(printed and self.prints_operands, is_guarded)

    def narrows(self, outcome: bool) -> frozenset[str]:
        is_only_operand = len(self.operands) == 1 and self.prints_operands
        return self.operands[0].narrows(outcome) if is_only_operand and not self.has_default else NO_FAMILIES


@dataclass(slots=True, eq=False)
class Predicate(Expression):
    """A question about one value that cannot fail, such as `is defined` or `== "open"`."""

    function: Callable[[Any], Any]
    subject: Expression

    def evaluate(self, scope: EvaluationScope) -> object:
        return self.function(self.subject.evaluate(scope))

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        return self.subject.path_refs(False, guarded)

    def narrows(self, outcome: bool) -> frozenset[str]:
        shows_a_value = type(self.subject) is Lookup and bool(self.function(MISSING)) != outcome
        return self.subject.narrows(True) if shows_a_value else NO_FAMILIES


@dataclass(slots=True, eq=False)
class Conditional(Expression):
    then: Expression
    condition: Expression
    otherwise: Expression

    def evaluate(self, scope: EvaluationScope) -> object:
        return (self.then if self.condition.evaluate(scope) else self.otherwise).evaluate(scope)

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        yield from self.then.path_refs(printed, True)
        yield from self.condition.path_refs(False, guarded)
        yield from self.otherwise.path_refs(printed, True)


class Captured(Expression):
    """The text of a statement's body, where a chain of filters starts from that."""

    __slots__ = ()
    # No template can write this name.
    NAME = "the body"

    def evaluate(self, scope: EvaluationScope) -> object:
        return scope.names.pop(self.NAME)


@dataclass(slots=True, eq=False)
class Include(Expression):
    block: BlockName
    with_context: bool

    def evaluate(self, scope: EvaluationScope) -> object:
        return scope.include(self.block.name, with_context=self.with_context)[0]

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        yield PathRef(self.block, printed, True)


class Import(Include):
    __slots__ = ()

    def evaluate(self, scope: EvaluationScope) -> object:
        _, names = scope.include(self.block.name, with_context=self.with_context)
        return Namespace({name: value for name, value in names.items() if name[0] != "_"})
