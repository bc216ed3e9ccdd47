"""Writes message statements: for a list of messages, and for a text in which markers start each message."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from renderer import JINJA, Template
from renderer.conversion.writer import UNCONVERTED, literal

ONLY_TEXT = "A message here holds text. Send this one in a list, and pass that on with {% messages … %}."
_END = "{% endmessage %}"
_MARKERS = ("message", "messages")
# The statements whose body is not printed where it stands.
_SILENT = ("macro", "set")


def _opener(role: str) -> str:
    return f"{{% message role={role} %}}"


def marker(role: str) -> str:
    """Return an empty message, which marks where one starts in a `MarkedText`. `role` is a Jinja expression."""
    return _opener(role) + _END


def message(role: str, jinja: str) -> str:
    return f"{_opener(literal(role))}\n{jinja.strip()}\n{_END}\n"


def history(name: str) -> str:
    return f"{{% messages {name} %}}"


def unconverted(written: str) -> str:
    return f"{{% {UNCONVERTED} {literal(written)} %}}"


@dataclass
class _Piece:
    text: str
    keyword: str = ""
    prints: bool = False
    # For a statement that has messages inside: each branch's own tag, and the pieces under it.
    branches: list[tuple[str, list["_Piece"]]] = field(default_factory=list)


class MarkedText:
    """A Jinja text in which each message runs from its marker to the next, as in Prompty and Dotprompt."""

    def __init__(self, source: str, first_role: str, role_after_history: str = "") -> None:
        """With no `role_after_history`, the text after a list of messages goes on in the role that it had before."""
        self._opener = _opener(literal(first_role))
        self._after_history = role_after_history and _opener(literal(role_after_history))
        # The texts that would go on with a message from outside their loop or condition, which no statement can.
        self.strays: list[str] = []
        self.jinja = "".join(self._closed(_pieces(source), is_adrift=False))

    def _closed(self, pieces: list[_Piece], *, is_adrift: bool) -> Iterator[str]:
        run: list[_Piece] = []
        for piece in [*pieces, None]:
            if piece and piece.keyword not in _MARKERS and not piece.branches:
                run.append(piece)
                continue
            yield self._message(run, is_adrift=is_adrift)
            run, is_adrift = [], bool(piece and piece.branches)
            if piece and piece.keyword == "message":
                self._opener = piece.text
            elif piece and piece.keyword == "messages":
                self._opener = self._after_history or self._opener
                yield f"{piece.text}\n"
            for tag, inner in piece.branches if piece else ():
                yield f"{tag}\n"
                yield from self._closed(inner, is_adrift=True)

    def _message(self, run: list[_Piece], *, is_adrift: bool) -> str:
        text = "".join(piece.text for piece in run).strip()
        if not any(piece.prints for piece in run):
            return text and f"{text}\n"
        if is_adrift:
            self.strays.append(text)
            text = f"{unconverted('This text needs a role.')}\n{text}"
        return f"{self._opener}\n{text}\n{_END}\n"


def _pieces(source: str) -> list[_Piece]:
    """Split a text at its statements. One that has no marker inside is a single piece, with its whole body."""
    stack, position = [_Piece("", branches=[("", [])])], 0
    for tag in Template(source, "prompt", JINJA).tree.tags:
        if tag.kind == "output":
            continue
        before, text, position = source[position : tag.start], source[tag.start : tag.end], tag.end
        _add_text(stack[-1], before)
        if tag.keyword in ("if", "for", "with", "filter", "call", *_SILENT) and not tag.content.stands_alone:
            stack.append(_Piece("", tag.keyword, branches=[(text, [])]))
        elif len(stack) > 1 and tag.keyword in ("elif", "else", f"end{stack[-1].keyword}"):
            stack[-1].branches.append((text, []))
            if tag.keyword.startswith("end"):
                _close(stack)
        elif tag.keyword != "endmessage":
            stack[-1].branches[-1][1].append(_Piece(text, tag.keyword))
    _add_text(stack[-1], source[position:])
    while len(stack) > 1:
        _close(stack)
    return stack[0].branches[0][1]


def _add_text(statement: _Piece, text: str) -> None:
    statement.branches[-1][1].append(_Piece(text, prints=bool(text.strip())))


def _close(stack: list[_Piece]) -> None:
    whole = stack.pop()
    inner = [piece for _, pieces in whole.branches for piece in pieces]
    if not any(piece.keyword in _MARKERS or piece.branches for piece in inner):
        text = "".join(tag + "".join(piece.text for piece in pieces) for tag, pieces in whole.branches)
        whole = _Piece(text, prints=whole.keyword not in _SILENT and any(piece.prints for piece in inner))
    stack[-1].branches[-1][1].append(whole)
