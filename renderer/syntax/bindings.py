"""The names that a template binds itself: its inputs, and those of its loops, sets and macros."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from ..language.inputs import Inputs
from ..language.schemas import Schema
from .actions import Bound, Origin
from .expressions import Expression, Path
from .galley_expressions import Filtered

ABOUT = {"input": "An input of this template.", "value": "Set in this template.", "macro": "A macro."}


@dataclass(slots=True, eq=False)
class Binding:
    origin: Origin
    # The path that its value, or its list, is taken from, and what that path's root is bound to.
    source: Path | None = None
    source_binding: "Binding | None" = None
    schema: Schema | None = None
    # False if it may not have been set, so that the name can still mean what it did before.
    is_certain: bool = True
    # Whether it is an input, or is taken from one.
    is_from_input: bool = False
    # Whether its own statement allows for a missing value, as `set title = name if name` does.
    is_guarded: bool = False


class Bindings:
    """The names that one scope binds, over those of the scopes around it."""

    __slots__ = ("outer", "own")

    def __init__(self, outer: "Bindings | None" = None) -> None:
        self.outer = outer
        self.own: dict[str, Binding] = {}

    @classmethod
    def of(cls, inputs: Inputs) -> "Bindings":
        return cls().add(Bound(name, "input", schema=schema) for name, schema in inputs.properties.items())

    def get(self, name: str) -> Binding | None:
        return self.own.get(name) or (self.outer.get(name) if self.outer else None)

    def add(self, names: Iterable[Bound]) -> "Bindings":
        self.own |= {name: self._binding(origin, source, schema) for name, origin, source, schema in names}
        return self

    def _binding(self, origin: Origin, source: Expression | None, schema: Schema | None) -> Binding:
        read = [ref for ref in source.path_refs(True, False) if ref.printed] if source else []
        is_from_input = origin == "input" or any((of := self.get(ref.path.root)) and of.is_from_input for ref in read)
        is_guarded = origin == "value" and source is not None and all(ref.guarded for ref in read)
        if isinstance(source, Filtered) and all(call.filter.name == "default" for call in source.calls):
            source = source.subject
        path = source if isinstance(source, Path) else None
        source_binding = self.get(path.root) if path else None
        return Binding(origin, path, source_binding, schema, is_from_input=is_from_input, is_guarded=is_guarded)

    def join(self, branches: Sequence["Bindings"]) -> None:
        """Take in the names that an if's branches set. One that only some of them set may stay as it was."""
        times = Counter(name for branch in branches for name in branch.own)
        unsure = {name for branch in branches for name, binding in branch.own.items() if not binding.is_certain}
        for name, count in times.items():
            was_set = bool((before := self.get(name)) and before.is_certain and before.origin != "input")
            self.own[name] = Binding("value", is_certain=was_set or (count == len(branches) and name not in unsure))


class SetLater(Bindings):
    """What a macro sees: the names around it, and any that may have been set by the time that it is called."""

    __slots__ = ("_names",)

    def __init__(self, outer: Bindings, names: Container[str]) -> None:
        super().__init__(outer)
        self._names = names

    def get(self, name: str) -> Binding | None:
        found = super().get(name)
        if name not in self._names:
            return found
        is_set = found is not None and found.is_certain and found.origin != "input"
        return Binding("macro" if found and found.origin == "macro" else "value", is_certain=is_set)
