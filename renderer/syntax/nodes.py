"""The tree of a parsed template."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .batch import Batch
from .expressions import Expression, item_field
from .scanner import Tag

_FEWEST_TAGS_IN_A_BATCH = 8


class Text(NamedTuple):
    text: str
    start: int
    end: int


class Output:
    """Text and tags with no statement between them."""

    __slots__ = ("batch", "head", "items", "steps", "text_length")

    def __init__(self, items: Sequence[Text | Tag], *, in_loop: bool) -> None:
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
        tags = list(zip(expressions, followers, strict=True))
        self.steps = [(*item_field(expression), expression, following) for expression, following in tags]
        self.batch = Batch(self.head, tags) if len(tags) >= _FEWEST_TAGS_IN_A_BATCH and not in_loop else None


@dataclass(slots=True, eq=False)
class If:
    """An `if` or an `elif`. The next `elif` is its `otherwise`."""

    condition: Expression
    statement: Tag
    then: "Node"
    otherwise: "Node"


@dataclass(slots=True, eq=False)
class For:
    name: str
    items: Expression
    body: "Body"
    otherwise: "Body"
    statement: Tag
    work: int  # the cost of one iteration


Body: TypeAlias = list["Node"]
Node: TypeAlias = Output | If | For | Body
