"""A render that also says where each piece of its text came from."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ..analysis.catalog import Catalog
from ..language.problems import Problem
from ..syntax.nodes import Body, For, Output, Text
from ..syntax.parser import Tree
from ..syntax.scanner import Tag
from .context import RenderContext
from .empty_values import find_empty_values
from .render import Renderer

_WORK_PER_PIECE = 50


class Piece(NamedTuple):
    text: str
    kind: Literal["text", "value", "block"]
    start: int
    end: int
    name: str = ""
    block: str = ""
    children: tuple["Piece", ...] = ()
    guarded: bool = False
    # Whether the tag itself handles an empty value, or prints a loop variable. Unlike `guarded`, this ignores an
    # enclosing `if`, which may test another member of the family.
    allows_empty: bool = False


class Trace:
    def __init__(self, tree: Tree, context: RenderContext, catalog: Catalog) -> None:
        self._tracer, self._catalog = _Tracer(tree, context), catalog
        self.text = self._tracer.render()
        self.pieces = self._tracer.pieces
        # The ids of the nodes that the render visited: see `Branch.is_taken`.
        self.visited = self._tracer.visited

    @cached_property
    def problems(self) -> list[Problem]:
        empty_tags = {piece.start for piece in self.pieces if not piece.text and not piece.guarded}
        return find_empty_values(self._tracer.top, empty_tags, self._tracer, self._catalog)


class _Tracer(Renderer):
    """A renderer that records pieces and visited nodes. It leaves the text to `Renderer`."""

    __slots__ = ("_block_pieces", "pieces", "visited")

    def __init__(self, tree: Tree, context: RenderContext) -> None:
        super().__init__(tree, context)
        self.is_tracing = True
        self.pieces: list[Piece] = []
        self.visited: set[int] = set()
        # The text and pieces of each block that the current template used. A block sees no loop variables, so one
        # entry serves all its uses.
        self._block_pieces: dict[str, tuple[str, tuple[Piece, ...]]] = {}

    def write(self, body: Body, loop: For | None = None, items: Sequence[object] = (None,)) -> None:
        self.visited.add(id(body))
        super().write(body, loop, items)

    def _write_loop(self, loop: For) -> None:
        self.visited.add(id(loop))
        super()._write_loop(loop)

    def trace_output(self, output: Output) -> None:
        self.visited.add(id(output))
        self.spend_work(_WORK_PER_PIECE * len(output.items))
        printed = iter(self.out[len(self.out) - 2 * len(output.steps) :: 2])
        block_name = self.open_blocks[-1] if self.open_blocks else ""
        for item in output.items:
            if isinstance(item, Text):
                self.pieces.append(Piece(item.text, "text", item.start, item.end, "", block_name))
            else:
                self.pieces.append(self._tag_piece(item, str(next(printed)), block_name))

    def write_block(self, name: str, tree: Tree) -> str:
        outer = self.pieces, self._block_pieces
        self.pieces, self._block_pieces = [], {}
        text = super().write_block(name, tree)
        children = _truncate(self.pieces, len(text))
        self.pieces, self._block_pieces = outer
        self._block_pieces[name] = text, children
        return text

    def _tag_piece(self, tag: Tag, text: str, block_name: str) -> Piece:
        kind, name, guarded, allows_empty = self.tree.tag_summaries[tag.start]
        block_text, children = self._block_pieces.get(name, ("", ())) if kind == "block" else ("", ())
        return Piece(
            text,
            kind,
            tag.start,
            tag.end,
            name,
            block_name,
            children if block_text == text else (),
            guarded,
            allows_empty,
        )


def _truncate(pieces: Sequence[Piece], length: int) -> tuple[Piece, ...]:
    """Return the pieces of a block's first `length` characters. Later tags stay, as empty pieces."""
    kept = []
    for piece in pieces:
        if len(piece.text) > length:
            piece = piece._replace(text=piece.text[:length], children=_truncate(piece.children, length))
        length -= len(piece.text)
        if piece.text or piece.kind != "text":
            kept.append(piece)
    return tuple(kept)
