"""The tree of a parsed template."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ..language.variables import BLOCKS_ROOT
from .actions import Statement, Tag
from .expressions import Expression, Path, item_field

_FEWEST_REPEATS = 4


class Text(NamedTuple):
    text: str
    start: int
    end: int


class Output:
    """Text and tags with no statement between them."""

    __slots__ = ("head", "items", "repeats", "steps", "tag_count", "text_length")

    def __init__(self, items: Sequence[Text | Tag]) -> None:
        self.items = items
        texts: list[list[str]] = [[]]
        expressions = []
        for item in items:
            if isinstance(item, Text):
                texts[-1].append(item.text)
            else:
                expressions.append(item.content.expression)
                texts.append([])
        self.head, *followers = map("".join, texts)
        self.text_length, self.tag_count = len(self.head) + sum(map(len, followers)), len(expressions)
        self.repeats = None
        distinct = list(dict.fromkeys(expressions))
        if len(expressions) - len(distinct) >= _FEWEST_REPEATS and all(map(_is_plain, distinct)):
            self.repeats = Repeats(distinct, expressions, followers)
            expressions, followers = distinct, [""] * len(distinct)
        self.steps = [(*item_field(each), each, text) for each, text in zip(expressions, followers, strict=True)]


def _is_plain(expression: Expression) -> bool:
    """Tell whether an expression gives the same each time. Each use of a block counts against the limits."""
    return isinstance(expression, Path) and expression.root != BLOCKS_ROOT


class Repeats:
    """Lays out an `Output` in which equal tags were evaluated only once."""

    __slots__ = ("_counts", "_order", "_parts")

    def __init__(self, distinct: Sequence[Expression], expressions: Sequence[Expression], texts: Sequence[str]) -> None:
        places = {expression: place for place, expression in enumerate(distinct)}
        order = [places[expression] for expression in expressions]
        self._order = itemgetter(*order)
        self._counts = [(place, count - 1) for place, count in Counter(order).items() if count > 1]
        self._parts = [part for text in texts for part in ("", text)]

    def lay_out(self, out: list[str], distinct: int) -> int:
        """Put each tag and its following text in the place of the last values written. Return the length added."""
        values, parts = out[-2 * distinct :: 2], self._parts.copy()
        parts[::2] = self._order(values)
        out[-2 * distinct :] = parts
        length = 0
        for place, count in self._counts:
            length += len(values[place]) * count
        return length


@dataclass(slots=True, eq=False)
class If:
    """An `if` or an `elif`. The next `elif` is its `otherwise`."""

    condition: Expression
    statement: Tag
    then: "Node"
    otherwise: "Node"


Body: TypeAlias = list["Node"]
Node: TypeAlias = Output | If | Statement | Body


def walk(body: Node) -> Iterator[tuple[Node, tuple[str, ...]]]:
    """Yield each node, with the keywords of the statements around it, other than ifs."""
    pending: list[tuple[Node, tuple[str, ...]]] = [(body, ())]
    for node, around in pending:
        yield node, around
        if isinstance(node, list):
            pending += ((inner, around) for inner in node)
        elif isinstance(node, If):
            pending += [(node.then, around), (node.otherwise, around)]
        elif isinstance(node, Statement):
            pending += [(part, (*around, node.tag.keyword)) for part in (node.body, node.otherwise)]
