"""Build the tree from the scanner's tags, and trim the whitespace around them."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from ..language.kinds import Kind
from .nodes import Body, For, If, Node, Output, Text
from .pairing import Pairing
from .scanner import Scanner, Tag
from .uses import TagSummary, Use, find_uses, summarize_tag

_WHITESPACE = re.compile(r"\s*+")
_REST_OF_BLANK_LINE = re.compile(r"[^\S\n]*+(?:\n|\Z)")
_WORK_PER_TOKEN = 10
_ENDS_A_BODY = frozenset({"elif", "else", "endif", "endfor"})


class Tree:
    """A parsed source. `tags` leaves out the broken tags, which are printed as text."""

    def __init__(self, source: str, kind: Kind) -> None:
        self.source = source
        self.kind = kind
        self.is_verbatim = kind.encode is None and not kind.is_field
        scanner = Scanner(source)
        effective, unpaired = Pairing(scanner.tags).finish()
        self.findings = scanner.findings + unpaired
        self.tags = [
            tag for tag in scanner.tags if tag.kind != "statement" or tag.start in effective or "raw" in tag.keyword
        ]
        builder = _Builder(source, self.tags)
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
    def tag_summaries(self) -> dict[int, TagSummary]:
        """Return the summary of each tag, by the tag's start offset."""
        return {start: summarize_tag(uses) for start, uses in self.uses_by_tag.items()}


class HasTree(Protocol):
    """A `Template`, as seen by the stages that it imports and that therefore cannot import it."""

    @property
    def tree(self) -> Tree: ...


class _Builder:
    def __init__(self, source: str, tags: Sequence[Tag]) -> None:
        self.work = 0
        self._source = source
        self._tags = iter(tags)
        self._text_start = 0
        self._previous_end = 0
        self._loop_depth = 0

    def body(self) -> tuple[Body, Tag | None]:
        """Parse up to the next `elif`, `else` or end statement. Return the nodes and that statement."""
        nodes: Body = []
        items: list[Text | Tag] = []
        for tag in self._tags:
            self._advance_past(tag, items)
            if tag.kind == "output":
                items.append(tag)
            elif tag.kind == "escape":
                items.append(self._unescaped(tag))
            elif tag.keyword in _ENDS_A_BODY:
                return nodes + self._output(items), tag
            elif tag.keyword in ("if", "for"):
                nodes += self._output(items)
                nodes.append(self._if(tag) if tag.keyword == "if" else self._for(tag))
                items = []
        self._take_text(len(self._source), items)
        return nodes + self._output(items), None

    def _if(self, opening: Tag) -> Node:
        branches = []
        statement: Tag | None = opening
        while statement and statement.keyword in ("if", "elif"):
            body, following = self.body()
            branches.append((statement, body))
            statement = following
        node = _unwrapped(self._else(statement))
        for statement, body in reversed(branches):
            node = If(statement.content.expression, statement, _unwrapped(body), node)
        return node

    def _for(self, opening: Tag) -> For:
        work_before = self.work
        self._loop_depth += 1
        body, following = self.body()
        self._loop_depth -= 1
        work = self.work - work_before
        return For(opening.content.loop_name, opening.content.expression, body, self._else(following), opening, work)

    def _else(self, statement: Tag | None) -> Body:
        return self.body()[0] if statement and statement.keyword == "else" else []

    def _advance_past(self, tag: Tag, items: list[Text | Tag]) -> None:
        """Add the text before a tag to `items`, then skip the tag and the whitespace that it trims."""
        start, end = self._span_with_whitespace(tag)
        self._take_text(start, items)
        self._text_start, self._previous_end = end, tag.end
        if tag.content.tokens:
            self.work += tag.end - tag.start + _WORK_PER_TOKEN * len(tag.content.tokens)

    def _span_with_whitespace(self, tag: Tag) -> tuple[int, int]:
        source, start, end = self._source, tag.start, tag.end
        if tag.kind == "escape":
            return start, end
        trims_left, trims_right = source[start + 2] == "-", source[end - 3] == "-" and end - start > 5
        if trims_left:
            start = self._previous_end + len(source[self._previous_end : start].rstrip())
        if trims_right and (whitespace := _WHITESPACE.match(source, end)):
            end = whitespace.end()
        if trims_left or trims_right or tag.kind == "output":
            return start, end
        return self._own_line(tag) or (start, end)

    def _own_line(self, tag: Tag) -> tuple[int, int] | None:
        line_start = self._source.rfind("\n", self._previous_end, tag.start) + 1
        if (self._previous_end and not line_start) or self._source[line_start : tag.start].strip():
            return None
        rest = _REST_OF_BLANK_LINE.match(self._source, tag.end)
        return (line_start, rest.end()) if rest else None

    def _take_text(self, end: int, items: list[Text | Tag]) -> None:
        if end > self._text_start:
            items.append(Text(self._source[self._text_start : end], self._text_start, end))

    def _unescaped(self, tag: Tag) -> Text:
        typed = self._source[tag.start : tag.end]
        return Text("\\" * (typed.count("\\") // 2) + typed.lstrip("\\"), tag.start, tag.end)

    def _output(self, items: list[Text | Tag]) -> Body:
        return [Output(items, in_loop=self._loop_depth > 0)] if items else []


def _unwrapped(body: Body) -> Node:
    return body[0] if len(body) == 1 else body
