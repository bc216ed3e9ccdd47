"""The tree of a parsed template."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from .actions import Statement, Tag
from .expressions import Expression


class Text(NamedTuple):
    text: str
    start: int
    end: int


class Output:
    """Text and tags with no statement between them."""

    __slots__ = ("items", "tags", "traced")

    def __init__(self, items: Sequence[Text | Tag]) -> None:
        self.items = items
        self.tags = [item for item in items if isinstance(item, Tag)]
        # What all traces of it share, by the name of the block that it is used as. The first trace fills it in.
        self.traced: dict[str, Any] = {}


@dataclass(slots=True, eq=False)
class If:
    """An `if` or an `elif`. The next `elif` is its `otherwise`."""

    condition: Expression
    statement: Tag
    then: "Node"
    otherwise: "Node"


class Body(list["Node"]):
    # Its chain of steps for a plain render, and for a trace. The first of each links it.
    steps: Any = None
    traced_steps: Any = None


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
