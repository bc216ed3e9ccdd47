"""Collect every path that a tree names, with the loops and guards around it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ..language.inputs import Inputs
from ..language.kinds import ALL_RUNS
from ..language.variables import BLOCKS_ROOT, RUNS_OF_ROOT
from .actions import Statement, Tag
from .bindings import Binding, Bindings, SetLater
from .expressions import NO_FAMILIES, BlockName, Path
from .nodes import Body, If, Node, Output, walk
from .tokens import join_path

RUN_FAMILIES = frozenset(root for root, runs in RUNS_OF_ROOT.items() if runs != ALL_RUNS)


class Use(NamedTuple):
    path: Path
    tag: Tag
    printed: bool
    guarded: bool
    in_query: bool
    is_called: bool
    binding: Binding | None
    narrowed: frozenset[str]  # the RUN_FAMILIES that an enclosing `if` or `for` shows to have a value

    @property
    def start(self) -> int:
        return self.tag.start + self.path.start

    @property
    def end(self) -> int:
        return self.tag.start + self.path.end

    @property
    def is_local(self) -> bool:
        """Return whether a statement of the template gives the name its value."""
        return self.binding is not None and self.binding.origin != "input"

    @property
    def reads_outside(self) -> bool:
        """Return whether the value may come from outside the template: from an input, or from a variable."""
        return not self.is_called and not (self.binding and self.is_local and self.binding.is_certain)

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
    allows_empty = all(guard or use.is_local or not use.printed for use, guard in zip(uses, own_guards, strict=True))
    guarded = not any(use.printed_unguarded for use in uses)
    return TagSummary(
        "block" if main.block else "value", main.block or join_path(main.path.keys), guarded, allows_empty
    )


def locals_needed(uses: Sequence[Use], *, is_jinja: bool) -> list[Use]:
    """Return the paths from a loop's item, a set name or an argument that a tag prints with no guard of its own.

    These may be empty, but not missing. In Galley's syntax that holds only for a loop over an input.
    """
    return [
        use
        for use, own in zip(uses, uses[0].tag.content.path_refs, strict=True)
        if use.binding and use.is_local and own.printed and not own.guarded and use.binding.origin != "loop"
        if (is_jinja or use.binding.is_from_input) and (use.path.steps or not use.binding.is_guarded)
    ]


def find_uses(body: Body, inputs: Inputs) -> list[Use]:
    collector = _UseCollector(body)
    collector.visit(body, Bindings.of(inputs))
    return collector.uses


class _UseCollector:
    def __init__(self, body: Body) -> None:
        self.uses: list[Use] = []
        self._body = body
        self._guard_counts: Counter[str] = Counter()
        self._narrowed = NO_FAMILIES

    def visit(self, node: Node, bindings: Bindings, narrowed: frozenset[str] = NO_FAMILIES) -> None:
        """Collect a node's uses, and add the names that it sets to `bindings`."""
        self._count_guards(narrowed, 1)
        if isinstance(node, Output):
            for item in node.items:
                if isinstance(item, Tag):
                    self._tag(item, bindings, bindings)
        elif isinstance(node, If):
            self._branches(node, bindings)
        elif isinstance(node, Statement):
            self._statement(node, bindings)
        else:
            for inner in node:
                self.visit(inner, bindings)
        self._count_guards(narrowed, -1)

    def _statement(self, node: Statement, bindings: Bindings) -> None:
        action = node.action
        inner = Bindings(bindings).add(action.bound_inside()) if action.has_own_scope else bindings
        if action.is_deferred:
            inner.outer = SetLater(bindings, self._set_anywhere)
        self._tag(node.tag, bindings, inner)
        self.visit(
            node.body, inner, node.tag.content.expression.narrows(True) if node.tag.keyword == "for" else NO_FAMILIES
        )
        self.visit(node.otherwise, Bindings(bindings))
        bindings.add(action.bound_after())

    @cached_property
    def _set_anywhere(self) -> frozenset[str]:
        statements = (node for node, _ in walk(self._body) if isinstance(node, Statement))
        return frozenset(bound.name for node in statements for bound in node.action.bound_after())

    def _branches(self, node: Node, bindings: Bindings) -> None:
        """Visit an `if` and its `elif`s without recursion, since their number has no limit."""
        narrowed_by_else: list[str] = []
        branches = []
        while isinstance(node, If):
            self._tag(node.statement, bindings, bindings)
            branches.append(Bindings(bindings))
            self.visit(node.then, branches[-1], node.condition.narrows(True))
            failed = node.condition.narrows(False)
            self._count_guards(failed, 1)
            narrowed_by_else += failed
            node = node.otherwise
        branches.append(Bindings(bindings))
        self.visit(node, branches[-1])
        self._count_guards(narrowed_by_else, -1)
        if any(branch.own for branch in branches):
            bindings.join(branches)

    def _tag(self, tag: Tag, outer: Bindings, inner: Bindings) -> None:
        for path, printed, guarded, in_query, is_called, is_inner in tag.content.path_refs:
            binding = None if in_query or type(path) is BlockName else (inner if is_inner else outer).get(path.root)
            is_local = binding is not None and binding.origin != "input"
            guarded = guarded or is_local or (bool(self._guard_counts) and path.family in self._guard_counts)
            self.uses.append(Use(path, tag, printed, guarded, in_query, is_called, binding, self._narrowed))

    def _count_guards(self, families: Iterable[str], change: int) -> None:
        for family in families:
            self._guard_counts[family] += change
            if not self._guard_counts[family]:
                del self._guard_counts[family]
            if family in RUN_FAMILIES:
                self._narrowed = frozenset(each for each in RUN_FAMILIES if each in self._guard_counts)
