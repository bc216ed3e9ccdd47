"""A render that also says where each piece of its text came from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..analysis.catalog import Catalog
from ..language.limits import RenderError
from ..language.messages import Message
from ..language.problems import Problem
from ..syntax.actions import Statement, Tag
from ..syntax.expressions import Path
from ..syntax.nodes import Body, Node, Output, Text
from ..syntax.parser import Tree
from ..syntax.tokens import join_path
from ..syntax.uses import TagSummary, Use
from .context import RenderContext
from .empty_values import find_empty_values
from .render import Renderer
from .steps import Step, link

_WORK_PER_PIECE = 50
# It makes a named tuple with no call of a Python function.
_new_tuple = tuple.__new__
_NAMES_NOTHING = TagSummary("value", "", guarded=True, allows_empty=True)


class Piece(NamedTuple):
    text: str
    kind: Literal["text", "value", "block"]
    start: int
    end: int
    name: str = ""
    block: str = ""
    children: tuple["Piece", ...] = ()
    guarded: bool = False
    # Whether the tag itself handles an empty value, or prints one of the template's own names that is not missing.
    # Unlike `guarded`, this ignores an enclosing `if`, which may test another member of the family.
    allows_empty: bool = False


class TracedMessage(NamedTuple):
    """A message as the model gets it, and its text in pieces."""

    message: Message
    pieces: Sequence[Piece]


class Trace:
    def __init__(self, tree: Tree, context: RenderContext, catalog: Catalog) -> None:
        self._tracer, self._catalog = _Tracer(tree, context), catalog
        self.text = self._tracer.render()
        self.pieces = self._tracer.pieces
        # The ids of the nodes that the render visited: see `Branch.is_taken`.
        self.visited = self._tracer.visited
        # With no message statement, the whole text is one user message.
        self.messages = [TracedMessage(Message({"role": "user", "content": self.text}), self.pieces)]
        if tree.has_messages:
            self.messages, self.pieces = self._tracer.traced_messages, list(_holes(self.pieces))
            for position, (message, pieces) in enumerate(self.messages):
                self.pieces += [Piece(message.heading(is_first=not position), "text", 0, 0), *pieces]

    @cached_property
    def problems(self) -> list[Problem]:
        empty_tags = {piece.start: piece.name for piece in _holes(self.pieces) if not piece.guarded and not piece.block}
        return find_empty_values(self._tracer.top, empty_tags, self._tracer, self._catalog)

    @cached_property
    def block_problems(self) -> dict[str, list[Problem]]:
        """Return the warnings for the tags that printed nothing inside the context's blocks, by block."""
        blocks = self._tracer.context.blocks
        return {
            name: find_empty_values(blocks[name].tree, empty_tags, self._tracer, self._catalog)
            for name, empty_tags in self._tracer.empty_in_blocks.items()
            if name in blocks
        }


class _Tracer(Renderer):
    """A renderer that records pieces and visited nodes. It leaves the text to `Renderer`."""

    __slots__ = ("_block_pieces", "_captured", "empty_in_blocks", "pieces", "traced_messages", "visited")

    def __init__(self, tree: Tree, context: RenderContext) -> None:
        super().__init__(tree, context)
        self.is_tracing = True
        self.pieces: list[Piece] = []
        self.visited: set[int] = set()
        self.empty_in_blocks: dict[str, dict[int, str]] = {}
        self.traced_messages: list[TracedMessage] = []
        # The text and pieces of each block as it was last used, and the pieces of the last capture.
        self._block_pieces: dict[str, tuple[str, tuple[Piece, ...]]] = {}
        self._captured: list[Piece] = []

    def steps_of(self, body: Body) -> Step:
        steps: Step | None = body.traced_steps
        if steps is None:
            steps = body.traced_steps = link(body, _Tracer._observe)
        return steps

    def _observe(self, node: Node) -> None:
        """Record a node. After an `Output`, `out` ends with a value and a text for each of its tags."""
        self.visited.add(id(node))
        if type(node) is not Output:
            return
        block_name, out, pieces = self.origin[1], self.out, self.pieces
        if (traced := node.traced.get(block_name)) is None:
            traced = node.traced[block_name] = [self._shared(item, block_name) for item in node.items]
        self.spend_work(_WORK_PER_PIECE * len(traced))
        at = -2 * len(node.tags)
        for piece, tag, rest in traced:
            if piece is None:
                text = out[at]
                at += 2
                if rest and text and type(text) is str:  # a fast path
                    piece = _new_tuple(Piece, (text,) + rest)  # noqa: RUF005
                else:
                    piece = self._tag_piece(tag, str(text), block_name)
            pieces.append(piece)

    def _shared(self, item: Text | Tag, block_name: str) -> tuple[Piece | None, Tag | None, tuple[Any, ...]]:
        """Return a text's piece, or a tag with the other fields of its piece, where any text of it has the same."""
        if isinstance(item, Text):
            return Piece(item.text, "text", item.start, item.end, "", block_name), None, ()
        piece = self._tag_piece(item, "any text", block_name)
        return None, item, piece[1:] if piece.kind == "value" else ()

    def write_value(self, value: object, tag: Tag) -> None:
        super().write_value(value, tag)
        self.pieces.append(
            Piece(self.out[-1], "value", tag.start, tag.end, tag.keyword, self.origin[1], (), True, True)
        )

    def capture(self, body: Body | Callable[[], None], names: dict[str, Any], origin: Any = None) -> str:
        """What becomes of a captured text cannot be followed, so only its holes are kept."""
        outer, self.pieces = self.pieces, []
        text = super().capture(body, names, origin)
        self._captured, self.pieces = self.pieces, outer
        self.pieces += _holes(self._captured)
        return text

    def _without_captured_holes(self, count: int) -> list[Piece]:
        """Return the last capture's pieces whole, and take back the holes that it left after the first `count`."""
        del self.pieces[count:]
        return self._captured

    def write_block(self, name: str, tree: Tree, names: dict[str, object], *, trims: bool) -> str:
        count = len(self.pieces)
        text = super().write_block(name, tree, names, trims=trims)
        self._block_pieces[name] = text, _truncate(self._without_captured_holes(count), len(text))
        return text

    def write_message(self, role: str, is_cached: bool, statement: Statement) -> None:
        count = len(self.pieces)
        super().write_message(role, is_cached, statement)
        pieces, content = self._without_captured_holes(count), self.messages[-1].text
        whole = "".join(piece.text for piece in pieces)
        kept = _truncate(_skip(pieces, len(whole) - len(whole.lstrip())), len(content))
        self.traced_messages.append(TracedMessage(self.messages[-1], kept))

    def pass_messages(self, messages: Sequence[Mapping[str, Any]], tag: Tag) -> None:
        super().pass_messages(messages, tag)
        for message in map(Message, messages):
            piece = self._tag_piece(tag, message.text, "")._replace(guarded=True, allows_empty=True)
            self.traced_messages.append(TracedMessage(message, [piece]))

    def _tag_piece(self, tag: Tag, text: str, block_name: str) -> Piece:
        kind, name, guarded, allows_empty = self.origin[0].tag_summaries.get(tag.start, _NAMES_NOTHING)
        if not text and not guarded and self.origin[0].is_jinja and not isinstance(tag.content.expression, Path):
            # A filter or a method can make nothing of values that are there.
            blank = next((use for use in self.origin[0].uses_by_tag[tag.start] if self._is_blank(use)), None)
            if blank is None:
                guarded = allows_empty = True
            elif kind == "value":
                name = join_path(blank.path.keys)
        if not text and allows_empty and (missing := self._missing_local(tag)):
            kind, name, guarded, allows_empty = "value", join_path(missing.path.keys), False, False
        if block_name and not text and not guarded:
            self.empty_in_blocks.setdefault(block_name, {})[tag.start] = name
        block_text, children = self._block_pieces.get(name, ("", ())) if kind == "block" else ("", ())
        children = children if block_text == text else ()
        return Piece(text, kind, tag.start, tag.end, name, block_name, children, guarded, allows_empty)

    def _missing_local(self, tag: Tag) -> Use | None:
        needed = self.origin[0].locals_needed.get(tag.start, ())
        return next((use for use in needed if use.path.is_missing(self)), None)

    def _is_blank(self, use: Use) -> bool:
        with suppress(RenderError):
            if use.printed_unguarded:
                return bool(use.block) or not ((value := use.path.evaluate(self)) or isinstance(value, int | float))
        return False


def _holes(pieces: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in pieces if not piece.text and piece.kind != "text"]


def _skip(pieces: Sequence[Piece], length: int) -> tuple[Piece, ...]:
    """Return the pieces without their first `length` characters."""
    kept = []
    for piece in pieces:
        skipped = min(length, len(piece.text))
        kept.append(
            piece._replace(text=piece.text[skipped:], children=_skip(piece.children, skipped)) if skipped else piece
        )
        length -= skipped
    return tuple(kept)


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
