"""Where a render printed nothing."""

from collections.abc import Iterator, Sequence

from renderer import Piece


def variable_of(piece: Piece) -> str:
    return f"context.{piece.name}" if piece.kind == "block" else piece.name


def holes_in(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Yield the tags that printed nothing, and have no default of their own, in blocks too."""
    for piece in pieces:
        if not piece.text and not piece.allows_empty and piece.kind != "text":
            yield piece
        elif piece.children:
            yield from holes_in(piece.children)
