"""The ways through a template's ifs and loops, for telling which of them no render took."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from ..syntax.nodes import Branch, For, Node


class Arm(NamedTuple):
    """The part of a template under one statement, or under that statement's `else`."""

    start: int
    end: int
    is_else: bool
    nodes: frozenset[int]

    def is_taken(self, visited: Set[int]) -> bool:
        """`visited` is that of a trace, or the union of many."""
        return not self.nodes.isdisjoint(visited)


def find_arms(body: Node) -> list[Arm]:
    arms = []
    pending = [body]
    for node in pending:
        if isinstance(node, list):
            pending += node
        elif isinstance(node, Branch | For):
            first = node.then if isinstance(node, Branch) else node.body
            pending += [first, node.otherwise]
            span = node.statement.start, node.statement.end
            arms.append(Arm(*span, False, frozenset(_ends(first))))
            is_elif = isinstance(node.otherwise, Branch) and node.otherwise.statement.keyword == "elif"
            if node.otherwise and not is_elif:
                arms.append(Arm(*span, True, frozenset(_ends(node.otherwise))))
    return sorted(arms, key=lambda arm: (arm.start, arm.is_else))


def _ends(node: Node) -> Iterator[int]:
    """The nodes at which a render can arrive from here, since it passes through an `if` without stopping."""
    pending = [node]
    for each in pending:
        if isinstance(each, Branch):
            pending += [each.then, each.otherwise]
        else:
            yield id(each)
