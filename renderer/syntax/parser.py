"""Builds the tree from the scanner's marks, and settles the whitespace around them."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from ..language.kinds import Kind
from .nodes import Body, Branch, For, Node, Passage, Text
from .pairing import Pairing
from .scanner import Mark, Scanner
from .uses import Subject, Use, find_uses, subject_of

_WHITESPACE = re.compile(r"\s*+")
_REST_OF_BLANK_LINE = re.compile(r"[^\S\n]*+(?:\n|\Z)")
_WORK_PER_TOKEN = 10
_ENDS_A_BODY = frozenset({"elif", "else", "endif", "endfor"})


class Tree:
    """A parsed source. `marks` holds only those that take effect."""

    def __init__(self, source: str, kind: Kind) -> None:
        self.source = source
        self.kind = kind
        self.is_verbatim = kind.encode is None and not kind.is_field
        scanner = Scanner(source)
        working, unpaired = Pairing(scanner.marks).finish()
        self.findings = scanner.findings + unpaired
        self.marks = [
            mark for mark in scanner.marks if mark.kind != "statement" or mark.start in working or "raw" in mark.keyword
        ]
        builder = _Builder(source, self.marks)
        self.body, _ = builder.body()
        self.work = builder.work

    @cached_property
    def uses(self) -> Sequence[Use]:
        return find_uses(self.body)

    @cached_property
    def blocks(self) -> frozenset[str]:
        return frozenset(use.block for use in self.uses if use.block)

    @cached_property
    def uses_by_tag(self) -> dict[int, list[Use]]:
        by_tag: dict[int, list[Use]] = {}
        for use in self.uses:
            by_tag.setdefault(use.tag.start, []).append(use)
        return by_tag

    @cached_property
    def subjects(self) -> dict[int, Subject]:
        """By where each tag starts."""
        return {start: subject_of(uses) for start, uses in self.uses_by_tag.items()}


class HasTree(Protocol):
    """A `Template`, as seen by the stages that it imports and that therefore cannot import it."""

    @property
    def tree(self) -> Tree: ...


class _Builder:
    def __init__(self, source: str, marks: Sequence[Mark]) -> None:
        self.work = 0
        self._source = source
        self._marks = iter(marks)
        self._text_start = 0
        self._previous_end = 0
        self._loop_depth = 0

    def body(self) -> tuple[Body, Mark | None]:
        """The nodes up to the next branch or end, and that statement."""
        nodes: Body = []
        items: list[Text | Mark] = []
        for mark in self._marks:
            self._pass(mark, items)
            if mark.kind == "output":
                items.append(mark)
            elif mark.kind == "escape":
                items.append(self._unescaped(mark))
            elif mark.keyword in _ENDS_A_BODY:
                return nodes + self._passage(items), mark
            elif mark.keyword in ("if", "for"):
                nodes += self._passage(items)
                nodes.append(self._if(mark) if mark.keyword == "if" else self._for(mark))
                items = []
        self._take_text(len(self._source), items)
        return nodes + self._passage(items), None

    def _if(self, opening: Mark) -> Node:
        branches = []
        statement: Mark | None = opening
        while statement and statement.keyword in ("if", "elif"):
            body, following = self.body()
            branches.append((statement, body))
            statement = following
        node = _unwrapped(self._else(statement))
        for statement, body in reversed(branches):
            node = Branch(statement.code.expression, statement, _unwrapped(body), node)
        return node

    def _for(self, opening: Mark) -> For:
        work_before = self.work
        self._loop_depth += 1
        body, following = self.body()
        self._loop_depth -= 1
        work = self.work - work_before
        return For(opening.code.loop_name, opening.code.expression, body, self._else(following), opening, work)

    def _else(self, statement: Mark | None) -> Body:
        return self.body()[0] if statement and statement.keyword == "else" else []

    def _pass(self, mark: Mark, items: list[Text | Mark]) -> None:
        """Take the text before a mark, and step over the mark and the whitespace that it removes."""
        start, end = self._reach(mark)
        self._take_text(start, items)
        self._text_start, self._previous_end = end, mark.end
        if mark.code.tokens:
            self.work += mark.end - mark.start + _WORK_PER_TOKEN * len(mark.code.tokens)

    def _reach(self, mark: Mark) -> tuple[int, int]:
        source, start, end = self._source, mark.start, mark.end
        if mark.kind == "escape":
            return start, end
        trims_left, trims_right = source[start + 2] == "-", source[end - 3] == "-" and end - start > 5
        if trims_left:
            start = self._previous_end + len(source[self._previous_end : start].rstrip())
        if trims_right and (whitespace := _WHITESPACE.match(source, end)):
            end = whitespace.end()
        if trims_left or trims_right or mark.kind == "output":
            return start, end
        return self._own_line(mark) or (start, end)

    def _own_line(self, mark: Mark) -> tuple[int, int] | None:
        line_start = self._source.rfind("\n", self._previous_end, mark.start) + 1
        if (self._previous_end and not line_start) or self._source[line_start : mark.start].strip():
            return None
        rest = _REST_OF_BLANK_LINE.match(self._source, mark.end)
        return (line_start, rest.end()) if rest else None

    def _take_text(self, end: int, items: list[Text | Mark]) -> None:
        if end > self._text_start:
            items.append(Text(self._source[self._text_start : end], self._text_start, end))

    def _unescaped(self, mark: Mark) -> Text:
        typed = self._source[mark.start : mark.end]
        return Text("\\" * (typed.count("\\") // 2) + typed.lstrip("\\"), mark.start, mark.end)

    def _passage(self, items: list[Text | Mark]) -> Body:
        return [Passage(items, in_loop=self._loop_depth > 0)] if items else []


def _unwrapped(body: Body) -> Node:
    return body[0] if len(body) == 1 else body
