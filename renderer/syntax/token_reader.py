"""The base of both syntaxes' parsers."""

from collections.abc import Callable
from typing import NamedTuple

from ..language.limits import MAX_NESTING
from .expressions import BoolOp, Expression
from .queries import TOO_DEEP
from .tokens import TagError, Token, TokenKind, TooDeep


class FilterProblem(NamedTuple):
    """A wrong filter in a tag that is otherwise well-formed."""

    code: str
    message: str
    start: int
    end: int
    replacement: str | None = None


class TokenReader:
    """What the parsers of both syntaxes share: their place among a tag's tokens."""

    def __init__(self, tokens: list[Token], end: int) -> None:
        self.tokens = [*tokens, Token("end", "", end, end)]
        self.filter_problems: list[FilterProblem] = []
        self.position = 0
        self._depth = 0

    @property
    def previous(self) -> Token:
        return self.tokens[self.position - 1]

    @property
    def after_next(self) -> Token:
        return self.tokens[min(self.position + 1, len(self.tokens) - 1)]

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take_as(self, kind: TokenKind) -> Token:
        _, text, start, end = self.next
        token = self.tokens[self.position] = Token(kind, text, start, end)
        self.position += 1
        return token

    def accept(self, text: str) -> bool:
        if self.tokens[self.position].text != text:
            return False
        if text and self.next.kind == "path":
            self.tokens[self.position] = self.next._replace(kind="keyword")
        self.position += bool(text)
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise TagError(f"“{text}” is missing.") if self.next.kind == "end" else self.unexpected()

    def open(self, bracket: str) -> bool:
        if not self.accept(bracket):
            return False
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise TooDeep(TOO_DEEP)
        return True

    def close(self, bracket: str) -> None:
        self.expect(bracket)
        self._depth -= 1

    def bool_op(self, word: str, operand: Callable[[], Expression]) -> Expression:
        operands = [operand()]
        while self.accept(word):
            operands.append(operand())
        return operands[0] if len(operands) == 1 else BoolOp(word == "or", operands)

    def unexpected(self) -> TagError:
        kind, text, _, _ = self.next
        return TagError(
            "A variable or a value is missing." if kind == "end" else f"“{text[:40]}” does not belong here."
        )
