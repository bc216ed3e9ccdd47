"""A traced render as HTML whose text is exactly the render. Markers hold no text: CSS draws their labels."""

import json
from collections.abc import Callable, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from galley.serving.holes import variable_of
from renderer import Piece, Template, Trace

# The browser lays out only the chunks in view, and replaces only those that changed.
LINES_PER_CHUNK = 200
# Marks beyond this many would slow typing, and no one reads them. The text goes on, unmarked.
MAX_MARKS = 5000
_CARD = (
    '<div class="message" role="group" aria-label="{role} message" data-role="{role}" data-fields="{fields}">'
    '<header data-speaker="{role}" data-label="{remarks}"></header>{body}</div>'
)

Reason = Callable[[Piece], tuple[str, str]]


def just_empty(piece: Piece) -> tuple[str, str]:
    return ("guarded" if piece.guarded else "blank"), "empty"


class _Chunks:
    """Collects HTML, closing and opening its spans again wherever a chunk ends."""

    def __init__(self) -> None:
        self.html = ['<div class="chunk">']
        self.length = 0
        self._open: list[str] = []
        self._lines_left = LINES_PER_CHUNK

    def open_span(self, attributes: str) -> None:
        self._open.append(f"<span {attributes}>")
        self.html.append(self._open[-1])

    def close_span(self) -> None:
        self._open.pop()
        self.html.append("</span>")

    def text(self, text: str) -> None:
        self.length += len(text)
        # The HTML parser would turn a bare carriage return into a line feed.
        text = escape(text, quote=False).replace("\r", "&#13;")
        if (count := text.count("\n")) < self._lines_left:
            self._lines_left -= count
            self.html.append(text)
            return
        *lines, last = text.split("\n")
        for line in lines:
            self.html.append(f"{line}\n")
            self._lines_left -= 1
            if not self._lines_left:
                self.html += ["</span>" * len(self._open), '</div><div class="chunk">', *self._open]
                self._lines_left = LINES_PER_CHUNK
        self.html.append(last)


class Marker:
    """Marks up traces. `tags` gathers the source span of each mark that leads back to the text being edited."""

    def __init__(self, block_url: Callable[[str], str], edited_block: str, reason: Reason) -> None:
        self.tags: dict[tuple[int, int], int] = {}
        self._block_url = block_url
        self._edited_block = edited_block
        self._reason = reason
        self._marks = 0

    def html(self, trace: Trace, *, edited: bool) -> SafeString:
        """Return a trace as HTML. `edited` says that the traced template is the one in the editor."""
        return self._chunks(trace.text, trace.pieces, edited=edited)

    def cards(self, trace: Trace, template: Template) -> SafeString:
        """Return a card for each message of the prompt in the editor."""
        passing = {tag.start for tag in template.tree.tags if tag.keyword == "messages"}
        cards = []
        for message, pieces in trace.messages:
            role, text = str(message.fields["role"]), message.text
            passed = [piece.name for piece in pieces if piece.start in passing and not piece.block]
            remarks = [f"from {name or 'a list'}, untouched" for name in passed]
            remarks += ["cached up to here"] if message.is_cached else []
            # Copy builds a message from its card's role and text, unless there is more to it.
            is_plain = message.fields == {"role": role, "content": text}
            fields = "" if is_plain else json.dumps(message.fields, ensure_ascii=False)
            body = self._chunks(text, pieces, edited=True)
            cards.append(
                _CARD.format(role=escape(role), remarks=escape(" · ".join(remarks)), fields=escape(fields), body=body)
            )
        return mark_safe("".join(cards))

    def _chunks(self, text: str, pieces: Sequence[Piece], *, edited: bool) -> SafeString:
        self._out, self._text, self._edited = _Chunks(), text, edited
        self._write(pieces)
        return mark_safe("".join(self._out.html) + "</div>")

    def _write(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            if piece.kind == "text" or self._marks >= MAX_MARKS:
                self._out.text(piece.text)
            else:
                self._marks += 1
                self._mark(piece)

    def _mark(self, piece: Piece) -> None:
        name = escape(variable_of(piece))
        in_editor = piece.block == self._edited_block if piece.block else self._edited
        link = f' data-tag="{self.tags.setdefault((piece.start, piece.end), len(self.tags))}"' if in_editor else ""
        if not piece.text:
            style, reason = self._reason(piece) if in_editor else just_empty(piece)
            self._out.html.append(f'<span class="hole {style}" data-label="{name}: {reason}"{link}></span>')
        elif piece.kind == "value":
            self._out.open_span(f'class="value" title="{name}"{link}')
            self._out.text(piece.text)
            self._out.close_span()
        else:
            self._out.open_span(f'class="block{" boxed" * self._fills_its_lines(piece)}" title="{name}"{link}')
            url = escape(self._block_url(piece.name))
            self._out.html.append(f'<a href="{url}" data-label="{name} · edit" aria-label="Edit {name}"></a>')
            if piece.children:
                self._write(piece.children)
            else:
                self._out.text(piece.text)
            self._out.close_span()

    def _fills_its_lines(self, piece: Piece) -> bool:
        start = self._out.length
        end = start + len(piece.text)
        return self._text[start - 1 : start] in "\n" and self._text[end : end + 1] in "\n"
