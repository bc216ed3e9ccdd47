"""Collect every path that a tree names, with the loops and guards around it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..language.kinds import ALL_RUNS
from ..language.variables import BLOCKS_ROOT, RUNS_OF_ROOT
from .expressions import NO_FAMILIES, Expression, Filtered, Path
from .nodes import Body, For, If, Node, Output
from .scanner import Tag
from .tokens import join_path

RUN_FAMILIES = frozenset(root for root, runs in RUNS_OF_ROOT.items() if runs != ALL_RUNS)


class Binding:
    """A loop variable, and the path that it loops over. The binding of `loop` itself has no `statement`."""

    __slots__ = ("items", "items_binding", "statement")

    def __init__(self, statement: Tag | None, outer: "dict[str, Binding]") -> None:
        self.statement = statement
        self.items = _looped_path(statement.content.expression) if statement else None
        self.items_binding = outer.get(self.items.root) if self.items else None


LOOP = Binding(None, {})


class Use(NamedTuple):
    path: Path
    tag: Tag
    printed: bool
    guarded: bool
    in_query: bool
    binding: Binding | None
    narrowed: frozenset[str]  # the RUN_FAMILIES that an enclosing `if` or `for` shows to have a value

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
    def printed_unguarded(self) -> bool:
        """Return whether a missing value would leave a hole in the text."""
        return self.printed and not self.guarded


class TagSummary(NamedTuple):
    """What a tag prints, in the fields that its `Piece` needs in a trace."""

    kind: Literal["value", "block"]
    name: str
    guarded: bool
    allows_empty: bool


def summarize_tag(uses: Sequence[Use]) -> TagSummary:
    """Summarize a tag, given all its uses."""
    main = next((use for use in uses if use.printed), uses[0])
    own_guards = (path_ref.guarded for path_ref in main.tag.content.path_refs)
    allows_empty = all(guard or use.binding or not use.printed for use, guard in zip(uses, own_guards, strict=True))
    guarded = not any(use.printed_unguarded for use in uses)
    return TagSummary(
        "block" if main.block else "value", main.block or join_path(main.path.keys), guarded, allows_empty
    )


def find_uses(body: Body) -> list[Use]:
    collector = _UseCollector()
    collector.visit(body, {})
    return collector.uses


def bind(outer: dict[str, Binding], statement: Tag) -> dict[str, Binding]:
    """Return the bindings in scope inside a `for`."""
    return {**outer, statement.content.loop_name: Binding(statement, outer), "loop": LOOP}


def _looped_path(items: Expression) -> Path | None:
    if isinstance(items, Filtered) and all(call.filter.name == "default" for call in items.calls):
        items = items.subject
    return items if isinstance(items, Path) else None


class _UseCollector:
    def __init__(self) -> None:
        self.uses: list[Use] = []
        self._guard_counts: Counter[str] = Counter()
        self._narrowed = NO_FAMILIES

    def visit(self, node: Node, bindings: dict[str, Binding], narrowed: frozenset[str] = NO_FAMILIES) -> None:
        self._count_guards(narrowed, 1)
        if isinstance(node, Output):
            for item in node.items:
                if isinstance(item, Tag):
                    self._tag(item, bindings)
        elif isinstance(node, If):
            self._branches(node, bindings)
        elif isinstance(node, For):
            self._tag(node.statement, bindings)
            self.visit(node.body, bind(bindings, node.statement), node.items.narrows(True))
            self.visit(node.otherwise, bindings)
        else:
            for inner in node:
                self.visit(inner, bindings)
        self._count_guards(narrowed, -1)

    def _branches(self, node: Node, bindings: dict[str, Binding]) -> None:
        """Visit an `if` and its `elif`s without recursion, since their number has no limit."""
        narrowed_by_else: list[str] = []
        while isinstance(node, If):
            self._tag(node.statement, bindings)
            self.visit(node.then, bindings, node.condition.narrows(True))
            failed = node.condition.narrows(False)
            self._count_guards(failed, 1)
            narrowed_by_else += failed
            node = node.otherwise
        self.visit(node, bindings)
        self._count_guards(narrowed_by_else, -1)

    def _tag(self, tag: Tag, bindings: dict[str, Binding]) -> None:
        for path, printed, guarded, in_query in tag.content.path_refs:
            binding = None if in_query else bindings.get(path.root)
            guarded = guarded or binding is not None or (bool(self._guard_counts) and path.family in self._guard_counts)
            self.uses.append(Use(path, tag, printed, guarded, in_query, binding, self._narrowed))

    def _count_guards(self, families: Iterable[str], change: int) -> None:
        for family in families:
            self._guard_counts[family] += change
            if not self._guard_counts[family]:
                del self._guard_counts[family]
            if family in RUN_FAMILIES:
                self._narrowed = frozenset(each for each in RUN_FAMILIES if each in self._guard_counts)
