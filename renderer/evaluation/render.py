"""Walk a tree and write its text."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from ..analysis.blocks import find_block
from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..language.limits import MAX_BLOCK_DEPTH, RenderError, too_much_text
from ..language.values import Xml, as_text, loop_items
from ..syntax.batch import Batch
from ..syntax.expressions import Expression, Filtered
from ..syntax.nodes import Body, For, If, Output
from ..syntax.parser import Tree
from ..syntax.tokens import join_path
from .context import RenderContext
from .scope import Scope

_WORK_PER_BLOCK = 50


class Renderer(Scope):
    """One render of one tree."""

    __slots__ = ("is_tracing", "is_verbatim", "open_blocks", "out", "top", "tree")

    def __init__(self, tree: Tree, context: RenderContext) -> None:
        Scope.__init__(self, context, tree.kind)
        self.top = self.tree = tree
        self.is_verbatim = tree.is_verbatim
        self.is_tracing = False
        self.open_blocks: list[str] = []
        self.out: list[str] = []

    def render(self) -> str:
        try:
            self.write(self.top.body)
        except RecursionError:
            raise RenderError("A value is nested too deeply to print.") from None
        return "".join(self.out)

    def write(self, body: Body, loop: For | None = None, items: Sequence[object] = (None,)) -> None:
        """Write the body once, or once for each of a loop's items.

        Iterations, ifs and short outputs are handled inline, because a method call costs as much as printing a tag.
        """
        out, names, is_verbatim, is_tracing = self.out, self.names, self.is_verbatim, self.is_tracing
        length, index, count = 0, 0, len(items)
        if loop:
            loop_state = names["loop"] = {"index": 1, "first": True, "last": False}
        for item in items:
            if loop:
                index += 1
                names[loop.name] = item
                loop_state["index"] = index
                if index == 2 or index == count:
                    loop_state["first"], loop_state["last"] = index == 1, index == count
            for node in body:
                while type(node) is If:
                    node = node.then if node.condition.evaluate(self) else node.otherwise
                if type(node) is Output:
                    length += node.text_length
                    if node.batch:
                        self._write_batch(node.batch)
                    else:
                        out.append(node.head)
                        for name, field, expression, following in node.steps:
                            parent = names.get(name)
                            text = parent.get(field) if type(parent) is dict else expression.evaluate(self)
                            if type(text) is not str or not is_verbatim:
                                text = f"{text}" if type(text) is int else self._printed(text, expression)
                            length += len(text)
                            out.append(text)
                            out.append(following)
                    if is_tracing:
                        self.trace_output(node)
                elif type(node) is For:
                    self._write_loop(node)
                elif type(node) is list and (node or is_tracing):
                    self.write(node)
        self.characters -= length
        if self.characters < 0:
            raise too_much_text()

    def trace_output(self, output: Output) -> None:
        """Let a tracer record the `Output` just written. `out` ends with its head, then a value and a text per tag."""

    def _write_batch(self, batch: Batch) -> None:
        texts = self.look_up_batch(batch)
        length = _total_length(texts) if batch.is_all_plain and self.is_verbatim else None
        if length is None:
            texts = [
                self._printed(value if type(value) is str else expression.evaluate(self), expression)
                for expression, value in zip_longest(batch.expressions, texts)
            ]
            length = sum(map(len, texts))
        self.characters -= length + batch.repeated_length(texts)
        self.out += batch.arrange(texts)

    def _write_loop(self, loop: For) -> None:
        items = loop_items(loop.items.evaluate(self))
        if not items:
            self.write(loop.otherwise)
            return
        self.spend_iterations(len(items), loop.work)
        outer = self.names
        self.names = outer.copy()
        self.write(loop.body, loop, items)
        self.names = outer

    def _printed(self, value: object, expression: Expression) -> str:
        """Return a value's text, escaped as this kind of template requires."""
        text, kind = as_text(value), self.tree.kind
        if not text and kind.is_field:
            _require_empty_default(expression)
        self.spend_work(len(text))  # the character limit is checked only when a body ends, which may be too late
        return kind.encode(text) if kind.encode else text

    def use_block(self, name: str) -> object:
        tree = find_block(name, self.context.blocks)
        if tree is None or tree is self.top or name in self.open_blocks:
            return None
        if name in BUILTIN_BLOCKS and not self.has_any(BUILTIN_BLOCKS[name].data):
            return None
        if len(self.open_blocks) == MAX_BLOCK_DEPTH:
            path = " → ".join([*self.open_blocks, name])
            raise RenderError(f"Blocks can nest {MAX_BLOCK_DEPTH} deep at most: {path}.")
        self.spend_iterations(1, _WORK_PER_BLOCK + tree.work)
        text = self.write_block(name, tree)
        return Xml(text) if tree.kind.is_xml else text

    def write_block(self, name: str, tree: Tree) -> str:
        outer = self.tree, self.is_verbatim, self.names, self.out
        self.open_blocks.append(name)
        self.tree, self.is_verbatim, self.names, self.out = tree, tree.is_verbatim, {}, []
        self.write(tree.body)
        text = "".join(self.out)
        self.tree, self.is_verbatim, self.names, self.out = outer
        self.open_blocks.pop()
        return "" if text.isspace() else text.rstrip("\r\n")


def _total_length(values: list[Any]) -> int | None:
    """Return the total length, or None unless all values are strings. A join is the fastest way to learn both."""
    try:
        return len("".join(values))
    except TypeError:
        return None


def _require_empty_default(expression: Expression) -> None:
    if not (isinstance(expression, Filtered) and expression.ends_in_empty_default()):
        name = join_path(next(expression.path_refs(True, False)).path.keys)
        raise RenderError(f'{name} has no value. If it may be empty, end its tag with | default("").')
