"""Expression nodes. Each can evaluate itself, and reports the paths below it for the analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import not_
from typing import NamedTuple, Protocol

from ..language.shortcuts import Shortcut, chained
from ..language.values import Family, Keys, child, has_child
from ..language.variables import BLOCKS_ROOT, FETCHED_ROOT, canonical

NO_FAMILIES: frozenset[str] = frozenset()
# A name, any field of its value, and any shortcut from that. Where one of them gives None, the expression is evaluated.
FastPath = tuple[str, str, Shortcut | None]
NO_FAST_PATH: FastPath = "", "", None


class EvaluationScope(Protocol):
    """What an expression needs in order to evaluate itself. `evaluation.scope.Scope` implements it."""

    names: dict[str, object]
    cached: dict[str, object]

    def load(self, root: str) -> object: ...
    def load_json(self, root: str, missing: object) -> object: ...
    def member_of(self, family: str, name: str) -> object: ...
    def include(self, block: str, *, with_context: bool) -> str: ...
    def import_names(self, block: str, *, with_context: bool) -> dict[str, object]: ...
    def query_data(self, root: str) -> object: ...
    def spend_on_result(self, result: object, original: object) -> object: ...
    def spend_work(self, amount: int) -> None: ...
    def spend_reading(self, value: object) -> None: ...
    def spend_comparing(self, value: object) -> None: ...


class PathRef(NamedTuple):
    """A path in an expression: whether its value is printed, and whether a `default` or `or` guards it."""

    path: "Path"
    printed: bool
    guarded: bool
    in_query: bool = False
    is_called: bool = False
    # Whether it sees the names that its own statement binds, as a loop's condition does.
    is_inner: bool = False


class Expression:
    __slots__ = ()

    def evaluate(self, scope: EvaluationScope) -> object:
        raise NotImplementedError

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        return iter(())

    def narrows(self, outcome: bool) -> frozenset[str]:
        """Return the families that must have a value when this expression's truth value is `outcome`."""
        return NO_FAMILIES

    def ends_in_empty_default(self) -> bool:
        return False

    def only_reads(self) -> bool:
        """Return whether it is sure to change nothing, and to use no block: each use counts against the limits."""
        return False

    def fast_path(self) -> FastPath:
        return NO_FAST_PATH

    def fast_path_through(self, shortcut: Shortcut | None) -> FastPath:
        """Return the fast path of an expression whose value `shortcut` gives from this one's."""
        name, field, first = self.fast_path()
        return (name, field, chained(first, shortcut) if first else shortcut) if name and shortcut else NO_FAST_PATH


@dataclass(slots=True, eq=False)
class Literal(Expression):
    value: object

    def evaluate(self, scope: EvaluationScope) -> object:
        return self.value

    def only_reads(self) -> bool:
        return True


class Path(Expression):
    __slots__ = ("end", "field", "keys", "root", "start", "steps")

    def __init__(self, keys: Keys, start: int, end: int) -> None:
        self.keys, self.start, self.end = keys, start, end
        self.root = str(keys[0])
        self.steps = keys[1:]
        self.field = keys[1] if len(keys) == 2 and isinstance(keys[1], str) else None

    def evaluate(self, scope: EvaluationScope) -> object:
        value = scope.names.get(self.root)
        if value is None:
            value = scope.load(self.root)
        if self.field is not None and (type(value) is dict or type(value) is Family):  # a fast path for `task.title`
            return value.get(self.field)
        for key in self.steps:
            value = child(value, key)
        return value

    def is_missing(self, scope: EvaluationScope) -> bool:
        """Return whether a path from a name that the template binds leads to nothing, not even an empty value."""
        names: object = scope.names
        return not has_child(reduce(child, self.keys[:-1], names), self.keys[-1])

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        yield PathRef(self, printed, guarded)

    def narrows(self, outcome: bool) -> frozenset[str]:
        return frozenset({self.family}) if outcome else NO_FAMILIES

    def only_reads(self) -> bool:
        return self.root != BLOCKS_ROOT

    def fast_path(self) -> FastPath:
        match self.steps:
            case (str(field), str(inner)) if not hasattr(dict, field) and not hasattr(dict, inner):
                return self.root, field, lambda value: value.get(inner) if type(value) is dict else None
        return *item_field(self), None

    @property
    def family(self) -> str:
        """Return the family that a test of this path narrows. Each block and context variable is its own family."""
        if self.steps and self.root == FETCHED_ROOT:
            return str(self.steps[0])
        if self.steps and self.root == BLOCKS_ROOT:
            return f"{BLOCKS_ROOT}.{self.steps[0]}"
        return str(canonical(self.keys)[0])


class BlockName(Path):
    """A block as an include names it. No input or loop variable can hide it."""

    __slots__ = ("file", "may_be_missing", "name")

    def __init__(self, name: str, file: str, start: int, end: int) -> None:
        super().__init__((BLOCKS_ROOT, name), start, end)
        self.name, self.file, self.may_be_missing = name, file, False


def item_field(expression: Expression) -> tuple[str, str]:
    """Return the names of a path like `item` or `item.name`, with "" for each that it lacks. This is a fast path."""
    if isinstance(expression, Path) and (expression.field or not expression.steps):
        return expression.root, expression.field or ""
    return "", ""


@dataclass(slots=True, eq=False)
class Not(Expression):
    operand: Expression

    def evaluate(self, scope: EvaluationScope) -> object:
        return not self.operand.evaluate(scope)

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        return self.operand.path_refs(False, guarded)

    def narrows(self, outcome: bool) -> frozenset[str]:
        return self.operand.narrows(not outcome)

    def only_reads(self) -> bool:
        return self.operand.only_reads()

    def fast_path(self) -> FastPath:
        return self.operand.fast_path_through(not_)


@dataclass(slots=True, eq=False)
class BoolOp(Expression):
    """Operands joined by `or`, or by `and`. As in Jinja, its value is the last operand that was evaluated."""

    is_or: bool
    operands: list[Expression]

    def evaluate(self, scope: EvaluationScope) -> object:
        value = None
        for operand in self.operands:
            value = operand.evaluate(scope)
            if bool(value) is self.is_or:
                break
        return value

    def path_refs(self, printed: bool, guarded: bool) -> Iterator[PathRef]:
        for operand in self.operands[:-1]:
            yield from operand.path_refs(printed and self.is_or, guarded or self.is_or)
        yield from self.operands[-1].path_refs(printed, guarded)

    def narrows(self, outcome: bool) -> frozenset[str]:
        each = [operand.narrows(outcome) for operand in self.operands]
        return frozenset.intersection(*each) if outcome is self.is_or else NO_FAMILIES.union(*each)

    def only_reads(self) -> bool:
        return all(operand.only_reads() for operand in self.operands)
