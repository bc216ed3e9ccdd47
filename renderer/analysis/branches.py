"""List the branches of a template's ifs and loops, so that coverage can tell which ones no render took."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from ..syntax.actions import Statement
from ..syntax.nodes import If, Node, walk


class Branch(NamedTuple):
    """The part of a template under one statement, or under that statement's `else`."""

    start: int
    end: int
    is_else: bool
    nodes: frozenset[int]

    def is_taken(self, visited: Set[int]) -> bool:
        """Return whether a render took this branch. `visited` is one `Trace.visited`, or the union of many."""
        return not self.nodes.isdisjoint(visited)


def find_branches(body: Node) -> list[Branch]:
    branches = []
    for node, _ in walk(body):
        if isinstance(node, If) or (isinstance(node, Statement) and node.tag.keyword == "for"):
            tag, first = (node.statement, node.then) if isinstance(node, If) else (node.tag, node.body)
            branches.append(Branch(tag.start, tag.end, False, frozenset(_entry_nodes(first))))
            is_elif = isinstance(node.otherwise, If) and node.otherwise.statement.keyword == "elif"
            if node.otherwise and not is_elif:
                branches.append(Branch(tag.start, tag.end, True, frozenset(_entry_nodes(node.otherwise))))
    return sorted(branches, key=lambda branch: (branch.start, branch.is_else))


def _entry_nodes(node: Node) -> Iterator[int]:
    """Yield the ids of the nodes that a render can visit first in `node`. A trace never records an `If`."""
    pending = [node]
    for each in pending:
        if isinstance(each, If):
            pending += [each.then, each.otherwise]
        else:
            yield id(each)
