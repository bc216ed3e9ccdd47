"""The expression nodes that only Galley's syntax has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..language.comparisons import COMPARISONS
from ..language.filters import Filter
from ..language.shortcuts import shortcut_for
from ..language.values import Family, as_text
from .expressions import (
    NO_FAMILIES,
    NO_FAST_PATH,
    BoolOp,
    EvaluationScope,
    Expression,
    FastPath,
    Literal,
    Not,
    PathRef,
    item_field,
)


class FilterCall(NamedTuple):
    filter: Filter
    arguments: tuple[Expression, ...]


@dataclass(slots=True, eq=False)
class Filtered(Expression):
    subject: Expression
    calls: list[FilterCall]

    def evaluate(self, scope: EvaluationScope) -> object:
        value = self.subject.evaluate(scope)
        for filter, arguments in self.calls:
            if isinstance(value, Family):
                return None
            if filter.takes_text:
                value = scope.spend_on_result(as_text(value), value)
                scope.spend_reading(value)
            value = scope.spend_on_result(
                filter.apply(value, *[argument.evaluate(scope) for argument in arguments]), value
            )
        return value

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        last_default = self._last_default()
        yield from self.subject.path_refs(printed, guarded or last_default >= 0)
        for position, call in enumerate(self.calls):
            for argument in call.arguments:
                yield from argument.path_refs(printed, guarded or position < last_default)

    def narrows(self, outcome: bool) -> frozenset[str]:
        return self.subject.narrows(outcome) if self._last_default() < 0 else NO_FAMILIES

    def ends_in_empty_default(self) -> bool:
        filter, arguments = self.calls[-1]
        return filter.name == "default" and isinstance(arguments[0], Literal) and arguments[0].value == ""

    def fast_path(self) -> FastPath:
        (filter, arguments), *others = self.calls
        literals = [each.value for each in arguments if isinstance(each, Literal)]
        shortcut = None if others or len(literals) < len(arguments) else shortcut_for(filter.name, literals)
        return self.subject.fast_path_through(shortcut)

    def _last_default(self) -> int:
        return max((at for at, call in enumerate(self.calls) if call.filter.name == "default"), default=-1)


class Comparison(Expression):
    __slots__ = ("compare", "field", "left", "operator", "right", "root")

    def __init__(self, left: Expression, operator: str, right: Expression) -> None:
        self.left, self.operator, self.right = left, operator, right
        self.compare = COMPARISONS[operator]
        root, self.field = item_field(left)
        self.root = root if self.field else ""

    def evaluate(self, scope: EvaluationScope) -> object:
        if type(self.right) is Literal:
            parent = scope.names.get(self.root)
            value = parent.get(self.field) if type(parent) is dict else self.left.evaluate(scope)
            return self.compare(value, self.right.value)
        left, right = self.left.evaluate(scope), self.right.evaluate(scope)
        if isinstance(left, (str, int)):
            scope.spend_reading(right)
        else:
            scope.spend_comparing(right)
        return self.compare(left, right)

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        yield from self.left.path_refs(False, guarded)
        yield from self.right.path_refs(False, guarded)

    def only_reads(self) -> bool:
        return self.left.only_reads() and self.right.only_reads()

    def fast_path(self) -> FastPath:
        if isinstance(self.right, Literal) and self.operator in ("==", "!="):
            return self.left.fast_path_through(partial(self.compare, self.right.value))
        return NO_FAST_PATH

    def narrows(self, outcome: bool) -> frozenset[str]:
        """Narrow an operand that is compared with a literal, if a missing value would give the other outcome."""
        if isinstance(self.right, Literal):
            return self.left.narrows(self.compare(_when_missing(self.left), self.right.value) != outcome)
        if isinstance(self.left, Literal):
            return self.right.narrows(self.compare(self.left.value, _when_missing(self.right)) != outcome)
        return self.right.narrows(self.operator == ("in" if outcome else "not in"))


def _when_missing(expression: Expression) -> object:
    if not isinstance(expression, Filtered):
        return None
    return 0 if expression.calls[-1].filter.name == "length" else ""


def filters_in(expression: Expression) -> Iterator[str]:
    """Yield the name of each filter that an expression calls, in source order."""
    if isinstance(expression, Filtered):
        yield from filters_in(expression.subject)
        for call in expression.calls:
            yield call.filter.name
            for argument in call.arguments:
                yield from filters_in(argument)
    elif isinstance(expression, Comparison):
        yield from filters_in(expression.left)
        yield from filters_in(expression.right)
    elif isinstance(expression, Not):
        yield from filters_in(expression.operand)
    elif isinstance(expression, BoolOp):
        for operand in expression.operands:
            yield from filters_in(operand)
