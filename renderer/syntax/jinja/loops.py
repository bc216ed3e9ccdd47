"""Jinja's `for`, and its `loop` variable."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...language.jinja.library import Function
from ...language.jinja.values import MISSING, Opaque
from ...language.limits import RenderError
from ...language.schemas import ANYTHING, NUMBER, described, record
from ..actions import LOOP_FIELDS, Action, Bound, Runner, Statement
from ..expressions import Expression
from .statements import Target, assign, names_in, passing


class Loop(Opaque):
    __slots__ = ("_again", "_last_values", "_rest", "depth0", "index0", "seen")

    def __init__(self, seen: list[Any], rest: Iterator[Any], depth0: int, again: Callable[[Any], str] | None) -> None:
        self.seen, self._rest, self.depth0, self._again = seen, rest, depth0, again
        self.index0 = 0
        self._last_values: object = MISSING

    def has(self, position: int) -> bool:
        if position >= len(self.seen):
            for item in self._rest:
                self.seen.append(item)
                break
        return position < len(self.seen)

    def __len__(self) -> int:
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
    "index": lambda loop: loop.index0 + 1,
    "index0": lambda loop: loop.index0,
    "revindex": lambda loop: len(loop) - loop.index0,
    "revindex0": lambda loop: len(loop) - loop.index0 - 1,
    "first": lambda loop: not loop.index0,
    "last": lambda loop: not loop.has(loop.index0 + 1),
    "length": len,
    "depth": lambda loop: loop.depth0 + 1,
    "depth0": lambda loop: loop.depth0,
    "previtem": lambda loop: loop.seen[loop.index0 - 1] if loop.index0 else MISSING,
    "nextitem": lambda loop: loop.seen[loop.index0 + 1] if loop.has(loop.index0 + 1) else MISSING,
    "cycle": lambda loop: Function(lambda *values: values[loop.index0 % len(values)]),
    "changed": lambda loop: Function(loop.changed),
}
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


@dataclass(slots=True, eq=False)
class JinjaFor(Action):
    target: Target
    items: Expression
    written: str
    condition: Expression | None
    is_recursive: bool

    def run(self, scope: Runner, statement: Statement) -> None:
        self._write(scope, statement, self.items.evaluate(scope), 0)

    def _write(self, scope: Runner, statement: Statement, value: Any, depth0: int) -> None:
        if value is not None and not isinstance(value, Iterable):
            what = (
                value.description if isinstance(value, Opaque) else f"{self.written} is no list, mapping or text, and"
            )
            raise RenderError(f"{what} cannot be looped over.")
        items, outer = list(value or ()), scope.names
        scope.spend_iterations(len(items), statement.work + (len(outer) if statement.assigns else 0))

        def again(inner: Any) -> str:
            return scope.capture(lambda: self._write(scope, statement, inner, depth0 + 1), outer.copy())

        seen, rest = ([], passing(scope, self.target, items, self.condition)) if self.condition else (items, iter(()))
        loop = Loop(seen, rest, depth0, again if self.is_recursive else None)
        scope.names = outer.copy()
        if seen or loop.has(0):
            scope.write(statement.body, self._turns(scope.names, outer if statement.assigns else None, loop))
        else:
            scope.write(statement.otherwise)
        scope.names = outer

    def _turns(self, names: dict[str, Any], start: dict[str, Any] | None, loop: Loop) -> Iterator[None]:
        """Set the names for each turn. What one turn sets is gone in the next, which begins again from `start`."""
        target, seen, position = self.target, loop.seen, 0
        names["loop"] = loop
        while position < len(seen) or loop.has(position):
            if start is not None and position:
                names.clear()
                names.update(start, loop=loop)
            loop.index0 = position
            if type(target) is str:
                names[target] = seen[position]
            else:
                assign(names, target, seen[position])
            position += 1
            yield

    def bound_inside(self) -> Iterable[Bound]:
        looped = self.items if isinstance(self.target, str) else None
        items = [Bound(name, "item", looped) for name in names_in(self.target)]
        return [*items, Bound("loop", "loop", schema=_SCHEMA)]
