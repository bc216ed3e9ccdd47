"""The expression nodes that only Jinja has."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Undefined, UndefinedError

from ...language.jinja.functions import FUNCTIONS
from ...language.jinja.values import ATTRIBUTES_OF_MAPPINGS, MISFITS, MISSING, Namespace, attribute, item
from ...language.limits import RenderError
from ...language.problems import COMPUTE_IT_FIRST
from ...language.shortcuts import Shortcut
from ...language.values import Keys
from ...language.variables import READ_BY_MEMBER, UNLISTED
from ..expressions import (
    NO_FAMILIES,
    NO_FAST_PATH,
    BlockName,
    EvaluationScope,
    Expression,
    FastPath,
    Literal,
    Path,
    PathRef,
)

_WORK_PER_OPERATION, _WORK_PER_STEP = 150, 60


class Lookup(Path):
    """A name with the attributes and literal keys after it."""

    __slots__ = ("dotted", "is_unlisted")

    def __init__(self, keys: Keys, dotted: tuple[bool, ...], start: int, end: int) -> None:
        """`dotted` says of each key after the first whether it is an attribute, and not an item."""
        super().__init__(keys, start, end)
        self.dotted, self.is_unlisted = dotted, keys[:2] in UNLISTED
        if self.field in ATTRIBUTES_OF_MAPPINGS or self.is_unlisted:
            self.field = None

    def evaluate(self, scope: EvaluationScope) -> object:
        value: Any = scope.names.get(self.root, scope)
        if value is scope:
            if self.steps and self.root in READ_BY_MEMBER:
                member = scope.member_of(self.root, str(self.steps[0]))
                return MISSING if member is None else self._follow(scope, member, 1)
            value = scope.load_json(self.root, MISSING)
        if not self.steps:
            return value
        if self.field and type(value) is dict:
            return value.get(self.field, MISSING)
        is_built_in = self.is_unlisted and value is scope.cached.get(self.root)
        if is_built_in and (member := scope.member_of(self.root, str(self.steps[0]))) is not None:
            return self._follow(scope, member, 1)
        return self._follow(scope, value, 0)

    def is_missing(self, scope: EvaluationScope) -> bool:
        return isinstance(self.evaluate(scope), Undefined)

    def _follow(self, scope: EvaluationScope, value: Any, first: int) -> object:
        scope.spend_work(_WORK_PER_STEP * len(self.steps))
        for at in range(first, len(self.steps)):
            key = self.steps[at]
            if type(value) is dict and key not in ATTRIBUTES_OF_MAPPINGS:
                value = value.get(key, MISSING)
            else:
                value = attribute(value, str(key)) if self.dotted[at] else item(value, key)
        return value


class Callee(Lookup):
    """The name of a macro, or of one of Jinja's functions."""

    __slots__ = ()

    def evaluate(self, scope: EvaluationScope) -> object:
        found = scope.names.get(self.root, MISSING)
        if found is MISSING and (found := FUNCTIONS.get(self.root)) is None:
            raise RenderError(f"There is no macro {self.root}. {COMPUTE_IT_FIRST}")
        return found

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        if self.root not in FUNCTIONS:
            yield PathRef(self, printed, guarded, is_called=True)


def misfit(written: str, error: Exception) -> RenderError:
    return RenderError(f"{written[:80]} cannot be worked out for these values: {str(error)[:200].rstrip('.')}.")


@dataclass(slots=True, eq=False)
class Operation(Expression):
    """An operator, a filter, a test, a call or a collection: a function of the values of its operands."""

    function: Callable[..., Any]
    operands: Sequence[Expression]
    written: str
    depth: int  # how many operations lie under one another in it
    # Whether the operands' text can show in the result, and whether the first may be missing without harm.
    prints_operands: bool = True
    has_default: bool = False
    # A fast path, from the first operand alone.
    shortcut: Shortcut | None = None

    def evaluate(self, scope: EvaluationScope) -> object:
        scope.spend_work(_WORK_PER_OPERATION)
        first = self.operands[0].evaluate(scope) if self.operands else None
        if self.shortcut and (result := self.shortcut(first)) is not None:
            return result
        values = [first] if self.operands else []
        for operand in self.operands[1:]:  # A comprehension would cost one more call.
            values.append(operand.evaluate(scope))
        try:
            return self.function(scope, *values)
        except MISFITS as error:
            if isinstance(error, UndefinedError) or any(value is MISSING for value in values):
                return MISSING
            raise misfit(self.written, error) from None

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        for position, operand in enumerate(self.operands):
            is_guarded = guarded or (self.has_default and not position)
            yield from operand.path_refs(printed and self.prints_operands, is_guarded)

    def narrows(self, outcome: bool) -> frozenset[str]:
        is_only_operand = len(self.operands) == 1 and self.prints_operands
        return self.operands[0].narrows(outcome) if is_only_operand and not self.has_default else NO_FAMILIES

    def ends_in_empty_default(self) -> bool:
        return self.has_default and all(isinstance(each, Literal) and each.value == "" for each in self.operands[1:2])

    def fast_path(self) -> FastPath:
        return self.operands[0].fast_path_through(self.shortcut) if self.shortcut else NO_FAST_PATH


class Predicate(Expression):
    """A question about one value that cannot fail, such as `is defined` or `== "open"`."""

    __slots__ = ("function", "subject")

    def __init__(self, function: Callable[[Any], Any], subject: Expression) -> None:
        self.function, self.subject = function, subject

    def evaluate(self, scope: EvaluationScope) -> object:
        return self.function(self.subject.evaluate(scope))

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        return self.subject.path_refs(False, guarded)

    def narrows(self, outcome: bool) -> frozenset[str]:
        shows_a_value = isinstance(self.subject, Lookup) and bool(self.function(MISSING)) != outcome
        return self.subject.narrows(True) if shows_a_value else NO_FAMILIES

    def only_reads(self) -> bool:
        return self.subject.only_reads()

    def fast_path(self) -> FastPath:
        return self.subject.fast_path_through(self.function)


@dataclass(slots=True, eq=False)
class Conditional(Expression):
    then: Expression
    condition: Expression
    otherwise: Expression

    def evaluate(self, scope: EvaluationScope) -> object:
        return (self.then if self.condition.evaluate(scope) else self.otherwise).evaluate(scope)

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        yield from self._refs_of(self.then, self.otherwise, printed, guarded, outcome=True)
        yield from self.condition.path_refs(False, guarded)
        yield from self._refs_of(self.otherwise, self.then, printed, guarded, outcome=False)

    def _refs_of(
        self, branch: Expression, other: Expression, printed: bool, guarded: bool, *, outcome: bool
    ) -> Iterator[PathRef]:
        """Only beside a branch that is fixed text can an empty result be blamed on this one."""
        is_to_blame = isinstance(other, Literal) and isinstance(other.value, str) and bool(other.value)
        tested = self.condition.narrows(outcome)
        for each in branch.path_refs(printed, guarded or not is_to_blame):
            yield each._replace(guarded=True) if each.path.family in tested else each

    def fast_path(self) -> FastPath:
        if not (isinstance(self.then, Literal) and isinstance(self.otherwise, Literal)):
            return NO_FAST_PATH
        then, otherwise = self.then.value, self.otherwise.value
        return self.condition.fast_path_through(lambda holds: then if holds else otherwise)


class Captured(Expression):
    """The text of a statement's body, where a chain of filters starts from that."""

    __slots__ = ()
    # No template can write this name.
    NAME = "the body"

    def evaluate(self, scope: EvaluationScope) -> object:
        return scope.names.pop(self.NAME, MISSING)


@dataclass(slots=True, eq=False)
class Include(Expression):
    block: BlockName
    with_context: bool

    def evaluate(self, scope: EvaluationScope) -> object:
        return scope.include(self.block.name, with_context=self.with_context)

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        yield PathRef(self.block, printed, True)


class Import(Include):
    __slots__ = ()

    def evaluate(self, scope: EvaluationScope) -> object:
        return Namespace(scope.import_names(self.block.name, with_context=self.with_context))
