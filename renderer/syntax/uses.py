"""The one walk over a tree: every path that it names, with the loops and guards around it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..language.kinds import ALL_RUNS
from ..language.variables import BLOCKS_ROOT, RUNS_OF_ROOT
from .expressions import NO_FAMILIES, Expression, Filtered, Path
from .nodes import Body, Branch, For, Node, Passage
from .scanner import Mark
from .tokens import join_path

RUN_FAMILIES = frozenset(root for root, runs in RUNS_OF_ROOT.items() if runs != ALL_RUNS)


class Binding:
    """What a loop binds a name to. `loop` itself has no `statement`."""

    __slots__ = ("items", "items_binding", "statement")

    def __init__(self, statement: Mark | None, outer: "dict[str, Binding]") -> None:
        self.statement = statement
        self.items = _looped_path(statement.code.expression) if statement else None
        self.items_binding = outer.get(self.items.root) if self.items else None


LOOP = Binding(None, {})


class Use(NamedTuple):
    path: Path
    tag: Mark
    printed: bool
    guarded: bool
    in_query: bool
    binding: Binding | None
    proved: frozenset[str]  # which of RUN_FAMILIES have a value here

    @property
    def start(self) -> int:
        return self.tag.start + self.path.start

    @property
    def end(self) -> int:
        return self.tag.start + self.path.end

    @property
    def block(self) -> str:
        is_block = self.path.root == BLOCKS_ROOT and self.path.steps and not (self.binding or self.in_query)
        return str(self.path.steps[0]) if is_block else ""

    @property
    def is_exposed(self) -> bool:
        """Whether a missing value would leave a hole in the text."""
        return self.printed and not self.guarded


class Subject(NamedTuple):
    """What a tag prints, as its pieces in a trace say it."""

    kind: Literal["value", "block"]
    name: str
    guarded: bool
    excused: bool


def subject_of(uses: Sequence[Use]) -> Subject:
    """From all the uses of one tag."""
    main = next((use for use in uses if use.printed), uses[0])
    own_guards = (mention.guarded for mention in main.tag.code.mentions)
    excused = all(guard or use.binding or not use.printed for use, guard in zip(uses, own_guards, strict=True))
    guarded = not any(use.is_exposed for use in uses)
    return Subject("block" if main.block else "value", main.block or join_path(main.path.keys), guarded, excused)


def find_uses(body: Body) -> list[Use]:
    walk = _Walk()
    walk.visit(body, {})
    return walk.uses


def bind(outer: dict[str, Binding], statement: Mark) -> dict[str, Binding]:
    """The names in force inside a `for`."""
    return {**outer, statement.code.loop_name: Binding(statement, outer), "loop": LOOP}


def _looped_path(items: Expression) -> Path | None:
    if isinstance(items, Filtered) and all(call.filter.name == "default" for call in items.calls):
        items = items.subject
    return items if isinstance(items, Path) else None


class _Walk:
    def __init__(self) -> None:
        self.uses: list[Use] = []
        self._proofs: Counter[str] = Counter()
        self._proved = NO_FAMILIES

    def visit(self, node: Node, bindings: dict[str, Binding], proved: frozenset[str] = NO_FAMILIES) -> None:
        self._count_proofs(proved, 1)
        if isinstance(node, Passage):
            for item in node.items:
                if isinstance(item, Mark):
                    self._tag(item, bindings)
        elif isinstance(node, Branch):
            self._branches(node, bindings)
        elif isinstance(node, For):
            self._tag(node.statement, bindings)
            self.visit(node.body, bind(bindings, node.statement), node.items.proves(True))
            self.visit(node.otherwise, bindings)
        else:
            for inner in node:
                self.visit(inner, bindings)
        self._count_proofs(proved, -1)

    def _branches(self, node: Node, bindings: dict[str, Binding]) -> None:
        """A loop and not recursion, since a chain of `elif` has no limit."""
        proved_by_failing: list[str] = []
        while isinstance(node, Branch):
            self._tag(node.statement, bindings)
            self.visit(node.then, bindings, node.condition.proves(True))
            failed = node.condition.proves(False)
            self._count_proofs(failed, 1)
            proved_by_failing += failed
            node = node.otherwise
        self.visit(node, bindings)
        self._count_proofs(proved_by_failing, -1)

    def _tag(self, tag: Mark, bindings: dict[str, Binding]) -> None:
        for path, printed, guarded, in_query in tag.code.mentions:
            binding = None if in_query else bindings.get(path.root)
            guarded = guarded or binding is not None or (bool(self._proofs) and path.family in self._proofs)
            self.uses.append(Use(path, tag, printed, guarded, in_query, binding, self._proved))

    def _count_proofs(self, families: Iterable[str], change: int) -> None:
        for family in families:
            self._proofs[family] += change
            if not self._proofs[family]:
                del self._proofs[family]
            if family in RUN_FAMILIES:
                self._proved = frozenset(each for each in RUN_FAMILIES if each in self._proofs)
