"""The tree of a parsed template."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple, TypeAlias, cast

from ..language.variables import BLOCKS_ROOT, BUILTIN_ROOTS
from .actions import Statement, Tag
from .expressions import Expression, Path, item_field

_FEWEST_TAGS_IN_A_LONG_OUTPUT = 8


class Text(NamedTuple):
    text: str
    start: int
    end: int


class Output:
    """Text and tags with no statement between them."""

    __slots__ = ("head", "items", "steps", "text_length")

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
        self.text_length = len(self.head) + sum(map(len, followers))
        self.steps = [(*item_field(each), each, text) for each, text in zip(expressions, followers, strict=True)]


class LongOutput(Output):
    """An output with many tags, all plain paths. Equal ones are evaluated once, and texts are fetched in bulk."""

    __slots__ = ("_counts", "_order", "_parts", "groups", "paths")

    def __init__(self, items: Sequence[Text | Tag]) -> None:
        super().__init__(items)
        paths = cast("list[Path]", [expression for _, _, expression, _ in self.steps])
        by_parent: dict[str, list[Path]] = {}
        for path in dict.fromkeys(paths):
            by_parent.setdefault(path.root if path.field else "", []).append(path)
        self.paths = [path for group in by_parent.values() for path in group]
        # The keys to fetch from each root, with "" for the names themselves. Empty if any path needs more than that.
        self.groups = [(root, [path.field or path.root for path in group]) for root, group in by_parent.items()]
        if any(path.steps or path.root in BUILTIN_ROOTS or path.root[0] == "$" for path in by_parent.get("", ())):
            self.groups = []
        places = {path: place for place, path in enumerate(self.paths)}
        order = [places[path] for path in paths]
        self._order = itemgetter(*order)
        self._counts = [(place, count - 1) for place, count in Counter(order).items() if count > 1]
        self._parts = [self.head, *(part for *_, following in self.steps for part in ("", following))]

    def lay_out(self, out: list[str], texts: Sequence[str]) -> int:
        """Add its parts to `out`, given the text of each of `paths`. Return its length, less one of each text."""
        parts, length = self._parts.copy(), self.text_length
        parts[1::2] = self._order(texts)
        out += parts
        for place, count in self._counts:
            length += len(texts[place]) * count
        return length


def output_of(items: Sequence[Text | Tag]) -> Output:
    if len(items) < _FEWEST_TAGS_IN_A_LONG_OUTPUT:
        return Output(items)
    expressions = [item.content.expression for item in items if isinstance(item, Tag)]
    # Each use of a block counts against the limits, so none can be left out.
    is_plain = all(isinstance(each, Path) and each.root != BLOCKS_ROOT for each in set(expressions))
    return LongOutput(items) if is_plain and len(expressions) >= _FEWEST_TAGS_IN_A_LONG_OUTPUT else Output(items)


@dataclass(slots=True, eq=False)
class If:
    """An `if` or an `elif`. The next `elif` is its `otherwise`."""

    condition: Expression
    statement: Tag
    then: "Node"
    otherwise: "Node"
    # The condition, if it is one name. This is a fast path.
    name: str = field(init=False)

    def __post_init__(self) -> None:
        self.name = self.condition.root if isinstance(self.condition, Path) and not self.condition.steps else ""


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
