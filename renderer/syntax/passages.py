"""A fast path for long stretches of text, tags and small ifs, whose parts are chosen in bulk and not one by one."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any

from ..language.limits import MAX_CHARACTERS
from ..language.variables import BUILTIN_ROOTS
from .expressions import EvaluationScope, Expression, item_field
from .nodes import Body, If, Node, Output

_FEWEST_NODES, _FEWEST_TAGS = 5, 12
# A passage pays for the branches that it does not take, so a large `if` stays outside.
_MOST_TAGS_IN_AN_IF = 8

Printed = Callable[[object, Expression], str]


class Passage(list[Node]):
    """Outputs and ifs whose expressions only read, so that equal ones can be evaluated once, in any order.

    To all but a plain render it is a body like any other.
    """

    @cached_property
    def layout(self) -> "Layout":
        return Layout(self)


def with_passages(body: Body) -> Body:
    if len(body) < _FEWEST_NODES and all(len(node.steps) < _FEWEST_TAGS for node in body if type(node) is Output):
        return body  # Most bodies are small, and looking closer would slow parsing.
    grouped: Body = []
    for fits, run in groupby(((node, _tags_in(node)) for node in body), key=lambda each: each[1] is not None):
        nodes, counts = zip(*run, strict=True)
        grouped += [Passage(nodes)] if fits and sum(counts) >= _FEWEST_TAGS else nodes
    return grouped


def _tags_in(node: Node) -> int | None:
    """Return how many tags and conditions a node has, or None if it cannot be in a passage."""
    expressions: list[Expression] = []
    pending = [node]
    for each in pending:
        if isinstance(each, Output):
            expressions += [expression for *_, expression, _ in each.steps]
        elif isinstance(each, If):
            expressions.append(each.condition)
            pending += [each.then, each.otherwise]
        elif isinstance(each, list):
            pending += each
        else:
            return None
        if len(expressions) > _MOST_TAGS_IN_AN_IF and isinstance(node, If):
            return None
    return len(expressions) if all(each.only_reads() for each in set(expressions)) else None


@dataclass(slots=True, eq=False)
class _Branch:
    # The branches around it.
    outer: tuple["_Branch", ...] = ()
    # For each condition in it, the name that it is (or "") and two branches, which all ifs with that condition share.
    forks: dict[Expression, tuple[str, "_Branch", "_Branch"]] = field(default_factory=dict)
    # The places of its cells, and the length of its texts, with those of the branches in it.
    places: list[int] = field(default_factory=list)
    length: int = 0


class Layout:
    """A passage as fixed texts with a gap between each two, which a cell fills.

    The cells are the tags' values, and then the texts in branches. Those of a branch that is not taken are emptied.
    """

    def __init__(self, passage: Passage) -> None:
        self._top, self._row, gaps = _Branch(), [""], []
        for part, branch in _parts(passage, self._top):
            if isinstance(part, str) and branch is self._top:
                self._row[-1] += part
                self._top.length += len(part)
            else:
                self._row += ["", ""]
                gaps.append((part, branch))
        counts = Counter(gaps)
        by_holder: dict[str | None, list[tuple[Expression, _Branch]]] = {}
        for part, branch in counts:
            if not isinstance(part, str):
                by_holder.setdefault(_holder(part), []).append((part, branch))
        tags = [tag for group in by_holder.values() for tag in group]
        texts = [(part, branch) for part, branch in counts if isinstance(part, str)]
        # The keys by which to fetch the tags' values from each holder.
        self.groups = [(root, [_key(each) for each, _ in group]) for root, group in by_holder.items()]
        self._expressions, self._texts = [each for each, _ in tags], [each for each, _ in texts]
        self._repeats = [(place, counts[tag] - 1) for place, tag in enumerate(tags) if counts[tag] > 1]
        cells: list[tuple[Expression | str, _Branch]] = [*tags, *texts]
        places = {cell: place for place, cell in enumerate(cells)}
        for (part, branch), place in places.items():
            for each in (branch, *branch.outer):
                each.places.append(place)
                each.length += len(part) * counts[part, branch] if isinstance(part, str) else 0
        # With fewer than two places, `itemgetter` gives no tuple.
        self._fillings = itemgetter(*map(places.get, gaps)) if len(gaps) > 1 else list

    def write(self, out: list[str], values: list[Any], scope: EvaluationScope, printed: Printed) -> int:
        """Add the passage to `out`, and return its length. `values` has None for each that could not be fetched."""
        cells, length = values, self._top.length
        if self._top.forks:
            cells = values + self._texts
            length -= _empty_untaken(cells, self._top, scope)
            values = cells[: len(values)]
        if (of_values := _length_of_texts(values)) is None:
            for place, expression in enumerate(self._expressions):
                if type(cells[place]) is not str:
                    cells[place] = printed(expression.evaluate(scope), expression)
            of_values = sum(map(len, cells[: len(values)]))
        for place, times in self._repeats:
            length += len(cells[place]) * times
        out += self._row
        out[len(out) - len(self._row) + 1 :: 2] = self._fillings(cells)
        return length + of_values


def _parts(node: Node, branch: _Branch) -> Iterator[tuple[Expression | str, _Branch]]:
    """Yield each text and each tag's expression with its branch, and add the forks to the branches."""
    if isinstance(node, Output):
        parts = [node.head, *(part for step in node.steps for part in step[-2:])]
        yield from ((part, branch) for part in parts if part)
    elif isinstance(node, If):
        name, outer = "" if node.key or node.shortcut else node.name, (branch, *branch.outer)
        _, then, otherwise = branch.forks.setdefault(node.condition, (name, _Branch(outer), _Branch(outer)))
        yield from _parts(node.then, then)
        yield from _parts(node.otherwise, otherwise)
    elif isinstance(node, list):
        for inner in node:
            yield from _parts(inner, branch)


def _empty_untaken(cells: list[Any], branch: _Branch, scope: EvaluationScope) -> int:
    """Empty the cells of the branches in this one that are not taken, and return the length of their own texts."""
    names, length = scope.names, 0
    for condition, (name, taken, untaken) in branch.forks.items():
        if not (names[name] if name in names else condition.evaluate(scope)):
            taken, untaken = untaken, taken
        for place in untaken.places:
            cells[place] = ""
        length += untaken.length
        if taken.forks:
            length += _empty_untaken(cells, taken, scope)
    return length


def _length_of_texts(values: list[Any]) -> int | None:
    """Return the values' length, or None if it is huge or not all are texts. A join is the fastest test of that."""
    try:
        return len("".join(values)) if sum(map(len, values)) <= MAX_CHARACTERS else None
    except TypeError:
        return None


def _holder(expression: Expression) -> str | None:
    """Return the root that holds a path's value, "" if the names themselves do, or None if it must be evaluated."""
    root, key = item_field(expression)
    return root if key else "" if root and root not in BUILTIN_ROOTS and root[0] != "$" else None


def _key(expression: Expression) -> str:
    root, key = item_field(expression)
    return key or root
