"""A fast path for long stretches of text, tags and small ifs, whose parts are chosen in bulk and not one by one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, Protocol

from ..language.limits import MAX_CHARACTERS, require_room
from ..language.variables import BUILTIN_ROOTS
from .actions import Tag
from .expressions import EvaluationScope, Expression, item_field
from .nodes import Body, If, Node, Output

_FEWEST_NODES, _FEWEST_TAGS = 5, 12
# A passage pays for the branches that it does not take, so a large `if` stays outside.
_MOST_TAGS_IN_AN_IF = 8

# The name that a condition is (or ""), the condition, and for each outcome the cells to empty and the forks to go into.
_Fork = tuple[str, Expression, Any, Any]


class Writer(EvaluationScope, Protocol):
    """What a passage needs in order to write itself. `evaluation.render.Renderer` implements it."""

    out: list[str]
    origin: Any

    def holder_of(self, root: str, keys: Sequence[str]) -> object: ...
    def printed(self, value: object, expression: Expression) -> str: ...
    def spend_characters(self, count: int) -> None: ...


class Passage(Body):
    """Outputs and ifs whose expressions only read, so that equal ones can be evaluated once, in any order.

    To all but a plain render it is a body like any other.
    """

    @cached_property
    def layout(self) -> "Layout":
        return Layout(self)


def with_passages(body: list[Node]) -> Body:
    if len(body) < _FEWEST_NODES and all(len(node.tags) < _FEWEST_TAGS for node in body if type(node) is Output):
        return Body(body)  # Most bodies are small, and looking closer would slow parsing.
    grouped = Body()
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
            expressions += [tag.content.expression for tag in each.tags]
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
    # The places of its cells, with those of the branches in it.
    places: list[int] = field(default_factory=list)


class Layout:
    """A passage as a row of cells: first the tags' values, and then the texts. One cell can be written many times."""

    def __init__(self, passage: Passage) -> None:
        parts = list(_parts(passage, top := _Branch()))
        counts = Counter(parts)
        by_holder: dict[str | None, list[tuple[Expression, _Branch]]] = {}
        for part, branch in counts:
            if not isinstance(part, str):
                by_holder.setdefault(_holder(part), []).append((part, branch))
        tags = [tag for group in by_holder.values() for tag in group]
        texts = [(part, branch) for part, branch in counts if isinstance(part, str)]
        # The keys by which to fetch the tags' values from each holder.
        keys = {root: [_key(each) for each, _ in group] for root, group in by_holder.items()}
        self.groups = [(root, each, _getter(each)) for root, each in keys.items()]
        self.expressions, self.texts = [each for each, _ in tags], [each for each, _ in texts]
        self.most_repeats = max((counts[tag] for tag in tags), default=0)
        cells: list[tuple[Expression | str, _Branch]] = [*tags, *texts]
        places = {cell: place for place, cell in enumerate(cells)}
        for (_, branch), place in places.items():
            for each in (branch, *branch.outer):
                each.places.append(place)
        self.forks = _forks_in(top)
        self.in_order = _getter([places[part] for part in parts])


def _getter(keys: Sequence[Any]) -> Callable[[Any], Sequence[Any]]:
    """Return a function that gets these items. With fewer than two, `itemgetter` would give no tuple."""
    return itemgetter(*keys) if len(keys) > 1 else (lambda holder: (holder[keys[0]],)) if keys else lambda holder: ()


def write_passage(writer: Writer, passage: Passage) -> None:
    layout, names, is_verbatim = passage.layout, writer.names, writer.origin[0].is_verbatim
    cells: list[Any] = []
    for root, keys, fetch in layout.groups:
        holder: Any = None
        if root is not None and is_verbatim:
            holder = (names.get(root) if root else keys[0] in names and names) or writer.holder_of(root, keys)
        try:  # `fetch` is faster than `get`, but needs a plain mapping that has every key.
            cells += fetch(holder if type(holder) is dict else {})
        except KeyError:
            cells += map(holder.get, keys) if isinstance(holder, dict) else [None] * len(keys)
    cells += layout.texts
    _empty_untaken(cells, layout.forks, writer)
    try:
        text = _joined(cells, layout)
    except TypeError:  # Joining is the fastest test of whether all the values are texts.
        for place, expression in enumerate(layout.expressions):
            if type(cells[place]) is not str:
                cells[place] = writer.printed(expression.evaluate(writer), expression)
        text = _joined(cells, layout)
    writer.spend_characters(len(text))
    writer.out.append(text)


def _joined(cells: list[Any], layout: Layout) -> str:
    parts = layout.in_order(cells)
    if sum(map(len, cells[: len(layout.expressions)])) * layout.most_repeats > MAX_CHARACTERS:
        require_room(sum(len(part) for part in parts if isinstance(part, str)))
    return "".join(parts)


def _parts(node: Node, branch: _Branch) -> Iterator[tuple[Expression | str, _Branch]]:
    """Yield each text and each tag's expression with its branch, and add the forks to the branches."""
    if isinstance(node, Output):
        yield from ((item.content.expression if isinstance(item, Tag) else item.text, branch) for item in node.items)
    elif isinstance(node, If):
        (root, key), outer = item_field(node.condition), (branch, *branch.outer)
        fork = "" if key else root, _Branch(outer), _Branch(outer)
        _, then, otherwise = branch.forks.setdefault(node.condition, fork)
        yield from _parts(node.then, then)
        yield from _parts(node.otherwise, otherwise)
    elif isinstance(node, list):
        for inner in node:
            yield from _parts(inner, branch)


def _forks_in(branch: _Branch) -> list[_Fork]:
    return [
        (name, condition, (otherwise.places, _forks_in(then)), (then.places, _forks_in(otherwise)))
        for condition, (name, then, otherwise) in branch.forks.items()
    ]


def _empty_untaken(cells: list[Any], forks: list[_Fork], scope: EvaluationScope) -> None:
    names = scope.names
    for name, condition, if_true, if_false in forks:
        holds = names.get(name)
        untaken, inner = if_true if holds or (holds is None and condition.evaluate(scope)) else if_false
        for place in untaken:
            cells[place] = ""
        if inner:
            _empty_untaken(cells, inner, scope)


def _holder(expression: Expression) -> str | None:
    """Return the root that holds a path's value, "" if the names themselves do, or None if it must be evaluated."""
    root, key = item_field(expression)
    return root if key else "" if root and root not in BUILTIN_ROOTS and root[0] != "$" else None


def _key(expression: Expression) -> str:
    root, key = item_field(expression)
    return key or root
