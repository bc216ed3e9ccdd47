"""The tree of a parsed template."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ..language.shortcuts import Shortcut
from .actions import Statement, Tag
from .expressions import Expression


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
        self.steps = [(*each.fast_path(), each, text) for each, text in zip(expressions, followers, strict=True)]


@dataclass(slots=True, eq=False)
class If:
    """An `if` or an `elif`. The next `elif` is its `otherwise`."""

    condition: Expression
    statement: Tag
    then: "Node"
    otherwise: "Node"
    # The condition's `fast_path`.
    name: str = field(init=False)
    key: str = field(init=False)
    shortcut: Shortcut | None = field(init=False)

    def __post_init__(self) -> None:
        self.name, self.key, self.shortcut = self.condition.fast_path()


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
