"""Link a body's nodes into a chain of steps, which a render follows with no call for an if, a tag or a text."""

from collections.abc import Callable
from typing import Any

from ..syntax.actions import NOTHING, Statement, Tag
from ..syntax.expressions import Expression
from ..syntax.nodes import If, Node, Output
from ..syntax.passages import Passage, write_passage

# Something to do with a renderer and a node.
Run = Callable[[Any, Any], None]

# The text after an if is copied to the end of each branch, which saves a step, unless it is longer than this.
_LONGEST_COPIED_TEXT = 200


class Step:
    """Prints a value, tests one or runs something, and then writes `text` and goes on to `next`.

    A test that fails takes its `text` and `next` from `otherwise`.
    """

    __slots__ = (
        "expression",
        "field",
        "length",
        "name",
        "next",
        "node",
        "otherwise",
        "prints",
        "run",
        "shortcut",
        "text",
    )

    def __init__(self, text: str, following: "Step | None") -> None:
        self.text, self.next = text, following
        # The length of the texts from here up to the next test, which are counted at once.
        self.length: int = len(text) + (following.length if following and not following.otherwise else 0)
        self.expression: Expression = NOTHING
        # The expression's `fast_path`.
        self.name = self.field = ""
        self.shortcut: Callable[[Any], Any] | None = None
        self.prints = False
        self.otherwise: Step | None = None
        self.run: Run | None = None
        self.node: Node | None = None

    def reading(self, expression: Expression) -> "Step":
        self.expression = expression
        self.name, self.field, self.shortcut = expression.fast_path()
        return self

    def running(self, run: Run, node: Node) -> "Step":
        self.run, self.node = run, node
        return self


def link(node: Node, observe: Run | None = None) -> Step:
    """Return the start of a node's chain: its first text and step. `observe` is run on each node that is no `If`."""
    return Step(*_link(node, "", None, observe))


def _link(node: Node, text: str, step: Step | None, observe: Run | None) -> tuple[str, Step | None]:
    """Put a node in front of the text and the step that follow it, and return the text and the step that start it."""
    if isinstance(node, If):
        return _link_branches(node, text, step, observe)
    if isinstance(node, Statement):
        text, step = "", Step(text, step).running(node.action.run, node)
    elif isinstance(node, Passage) and not observe:
        text, step = "", Step(text, step).running(write_passage, node)
    if observe:
        text, step = "", Step(text, step).running(observe, node)
    if isinstance(node, Output):
        texts = [text]
        for item in reversed(node.items):
            if isinstance(item, Tag):
                texts, step = [], Step("".join(texts[::-1]), step).reading(item.content.expression)
                step.prints = True
            else:
                texts.append(item.text)
        text = "".join(texts[::-1])
    elif isinstance(node, list) and (observe or not isinstance(node, Passage)):
        for inner in reversed(node):
            text, step = _link(inner, text, step, observe)
    return text, step


def _link_branches(node: Node, text: str, step: Step | None, observe: Run | None) -> tuple[str, Step | None]:
    """Link an `if` and its `elif`s without recursion, since their number has no limit."""
    if len(text) > _LONGEST_COPIED_TEXT:
        text, step = "", Step(text, step)
    branches = []
    while isinstance(node, If):
        branches.append(node)
        node = node.otherwise
    otherwise = _link(node, text, step, observe)
    for branch in reversed(branches):
        test = Step(*_link(branch.then, text, step, observe)).reading(branch.condition)
        test.otherwise = Step(*otherwise)
        otherwise = "", test
    return otherwise
