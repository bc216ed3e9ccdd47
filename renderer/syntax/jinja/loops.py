"""Jinja's `for`, and its `loop` variable."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

from ...language.jinja.functions import Function
from ...language.jinja.values import MISSING, Opaque, OwnList, as_escaped
from ...language.limits import RenderError
from ...language.schemas import ANYTHING, NUMBER, described, record
from ...language.values import Keys
from ..actions import LOOP_FIELDS, Action, Bound, Runner, Statement
from ..expressions import EvaluationScope, Expression, FastPath
from .expressions import Lookup
from .statements import WORK_PER_CALL, Target, assign, items_of, names_in


class Loop(Opaque):
    __slots__ = ("_again", "_last_values", "_rest", "depth0", "index", "seen")

    def __init__(self, seen: list[Any], rest: Iterator[Any], depth0: int, again: Callable[[Any], str] | None) -> None:
        self.seen, self._rest, self.depth0, self._again = seen, rest, depth0, again
        self.index = 1
        self._last_values: object = MISSING

    def has(self, position: int) -> bool:
        if position >= len(self.seen):
            for item in self._rest:
                self.seen.append(item)
                break
        return position < len(self.seen)

    def __len__(self) -> int:
        if self._rest is not _NO_MORE:  # Otherwise `seen` may be the caller's own list.
            self.seen += self._rest
        return len(self.seen)

    def changed(self, *values: Any) -> bool:
        has_changed, self._last_values = values != self._last_values, values
        return has_changed

    def attribute(self, name: str) -> object:
        return _ATTRIBUTES[name](self) if name in _ATTRIBUTES else MISSING

    def call(self, scope: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> object:
        if not self._again:
            raise TypeError("only a loop that is marked recursive can be called")
        return self._again(*arguments)


_ATTRIBUTES: Mapping[str, Callable[[Loop], Any]] = {
    "index": attrgetter("index"),
    "index0": lambda loop: loop.index - 1,
    "revindex": lambda loop: len(loop) - loop.index + 1,
    "revindex0": lambda loop: len(loop) - loop.index,
    "first": lambda loop: loop.index == 1,
    "last": lambda loop: loop.index >= len(loop.seen) and not loop.has(loop.index),
    "length": len,
    "depth": lambda loop: loop.depth0 + 1,
    "depth0": lambda loop: loop.depth0,
    "previtem": lambda loop: loop.seen[loop.index - 2] if loop.index > 1 else MISSING,
    "nextitem": lambda loop: loop.seen[loop.index] if loop.has(loop.index) else MISSING,
    "cycle": lambda loop: Function(lambda *values: values[(loop.index - 1) % len(values)]),
    "changed": lambda loop: Function(loop.changed),
}
_WORK_PER_LOOP = 500
_UNSET = object()
_NO_MORE: Iterator[Any] = iter(())
_SCHEMA = record(
    {
        **LOOP_FIELDS,
        "index0": described(NUMBER, "The position of the loop's current item, from 0."),
        "revindex": described(NUMBER, "The position of the current item from the end, down to 1."),
        "revindex0": described(NUMBER, "The position of the current item from the end, down to 0."),
        "length": described(NUMBER, "How many items the loop has."),
        "depth": described(NUMBER, "How deep a recursive loop is, from 1."),
        "depth0": described(NUMBER, "How deep a recursive loop is, from 0."),
        "previtem": described(ANYTHING, "The item before this one."),
        "nextitem": described(ANYTHING, "The item after this one."),
    }
)


class LoopField(Lookup):
    """A path like `loop.index`. This is a fast path."""

    __slots__ = ("_read",)

    def __init__(self, name: str, start: int, end: int) -> None:
        super().__init__(("loop", name), (True,), start, end)
        self._read = _ATTRIBUTES[name]

    def fast_path(self) -> FastPath:
        read = self._read
        if self.field == "index":
            return "loop", "", lambda loop: loop.index if type(loop) is Loop else None
        return "loop", "", lambda loop: read(loop) if type(loop) is Loop else None

    def evaluate(self, scope: EvaluationScope) -> object:
        loop = scope.names.get("loop")
        return self._read(loop) if type(loop) is Loop else super().evaluate(scope)


def path_of(keys: Keys, dotted: tuple[bool, ...], start: int, end: int) -> Lookup:
    if keys[0] == "loop" and dotted == (True,) and keys[1] in _ATTRIBUTES:
        return LoopField(str(keys[1]), start, end)
    return Lookup(keys, dotted, start, end)


@dataclass(slots=True, eq=False)
class JinjaFor(Action):
    target: Target
    items: Expression
    written: str
    condition: Expression | None
    is_recursive: bool
    work: int  # the cost of each turn, besides its body

    def run(self, scope: Runner, statement: Statement, value: Any = _UNSET, depth0: int = 0) -> None:
        """A recursive call gives its own `value` to loop over."""
        if value is _UNSET:
            value = self.items.evaluate(scope)
        items, outer = value if type(value) is list else items_of(value, self.written), scope.names
        copying = 2 * len(outer)
        work_each = statement.work + self.work + (copying if statement.assigns else 0)
        scope.spend_iterations(len(items), work_each, _WORK_PER_LOOP + copying)
        again = partial(self._again, scope, statement, outer, depth0 + 1) if self.is_recursive else None
        if self.condition:
            loop = Loop([], self._passing(scope, items, self.condition), depth0, again)
        else:
            loop = Loop(items, _NO_MORE, depth0, again)
        scope.names = names = outer.copy()
        if loop.seen or loop.has(0):
            scope.write(statement.body, self._turns(names, outer if statement.assigns else None, loop))
        else:
            scope.write(statement.otherwise)
        scope.names = outer
        if type(value) is OwnList and len(value) != len(items):
            raise RenderError(f"{self.written} cannot be changed inside a loop over it.")

    def _again(self, scope: Runner, statement: Statement, names: dict[str, Any], depth0: int, value: Any) -> str:
        scope.spend_work(WORK_PER_CALL)
        text = scope.capture(partial(self.run, scope, statement, value, depth0), names)
        return as_escaped(text, scope.origin[0].kind)

    def _passing(self, scope: Runner, items: Iterable[Any], condition: Expression) -> Iterator[Any]:
        """Return the items that meet the condition. Each is tested only when it is needed, as in Jinja."""
        names = scope.inner_names()

        def passes(item: Any) -> bool:
            outer, scope.names = scope.names, names
            assign(names, self.target, item)
            result = bool(condition.evaluate(scope))
            scope.names = outer
            return result

        return filter(passes, items)

    def _turns(self, names: dict[str, Any], start: dict[str, Any] | None, loop: Loop) -> Iterator[None]:
        """Set the names for each turn. What one turn sets is gone in the next, which begins again from `start`."""
        names["loop"] = loop
        target, items = self.target, loop.seen
        if type(target) is str and start is None and not self.condition:  # a fast path
            for loop.index, names[target] in enumerate(items, 1):
                yield
            return
        while True:
            assign(names, target, items[loop.index - 1])
            yield
            if loop.index >= len(items) and not loop.has(loop.index):
                return
            loop.index += 1
            if start is not None:
                names.clear()
                names.update(start, loop=loop)

    def preview(self, scope: Runner, *, is_inside: bool) -> None:
        if is_inside:
            items = items_of(self.items.evaluate(scope), self.written)
            loop = Loop([], self._passing(scope, items, self.condition) if self.condition else iter(items), 0, None)
            scope.spend_iterations(len(items), self.work)
            if len(loop):
                next(self._turns(scope.names, None, loop))

    def bound_inside(self) -> Iterable[Bound]:
        looped = self.items if isinstance(self.target, str) else None
        items = [Bound(name, "item", looped) for name in names_in(self.target)]
        return [*items, Bound("loop", "loop", schema=_SCHEMA)]
