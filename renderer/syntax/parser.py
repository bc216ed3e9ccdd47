"""Build the tree from the scanner's tags, and trim the whitespace around them."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, cast

from ..language.inputs import Inputs
from ..language.kinds import Kind
from ..language.limits import Budget
from ..language.problems import Finding
from ..language.syntaxes import GALLEY, JINJA
from . import errors
from .actions import MESSAGE_KEYWORDS, Action, Statement, Tag
from .nodes import Body, If, Node, Output, Text, walk
from .pairing import OPENERS, Pairing
from .passages import with_passages
from .scanner import Scanner
from .uses import TagSummary, Use, find_uses, locals_needed, summarize_tag

if TYPE_CHECKING:
    from .jinja.scanner import JinjaScanner

NO_INPUTS = Inputs()
_WORK_PER_TOKEN = 10
_ENDS_A_BODY = frozenset({"elif", "else", *(f"end{keyword}" for keyword in OPENERS)})


class Scanned(Protocol):
    """A source as one syntax reads it."""

    source: str
    tags: list[Tag]
    findings: list[Finding]

    def as_text(self, budget: Budget, value: object) -> str: ...
    def text(self, start: int, end: int) -> str: ...
    def span_with_whitespace(self, tag: Tag, text_start: int, previous_end: int) -> tuple[int, int]: ...


def scan(source: str, kind: Kind, syntax: str, options: Collection[str] = ()) -> Scanned:
    if syntax == GALLEY:
        return Scanner(source, kind)
    # Imported here, so that a team with no template in this syntax never waits for Jinja2 to load.
    from .jinja.scanner import JinjaScanner

    return JinjaScanner(source, kind, options)


class Tree:
    """A parsed source. `tags` leaves out the broken tags, which are printed as text."""

    def __init__(
        self, source: str, kind: Kind, syntax: str = GALLEY, inputs: Inputs = NO_INPUTS, options: Collection[str] = ()
    ) -> None:
        self.source, self.kind, self.syntax, self.inputs = source, kind, syntax, inputs
        self.is_jinja, self.options = syntax == JINJA, options
        self.is_verbatim = kind.encode is None and not kind.is_field
        scanned = scan(source, kind, syntax, options)
        self.as_text = scanned.as_text
        effective, unpaired = Pairing(scanned.tags).finish()
        self.tags = [
            tag for tag in scanned.tags if tag.kind != "statement" or tag.start in effective or "raw" in tag.keyword
        ]
        builder = _Builder(scanned, self.tags)
        self.body, _ = builder.body()
        self.work = builder.work
        self.has_messages = kind.has_messages and any(tag.keyword in MESSAGE_KEYWORDS for tag in self.tags)
        self.findings = [*scanned.findings, *unpaired, *(self._misplaced() if self.has_messages else ())]
        if self.is_jinja:
            self.findings += cast("JinjaScanner", scanned).finish(self.body)

    def _misplaced(self) -> Iterator[Finding]:
        """Report text that is outside the messages, and messages that are inside other text."""
        for node, around in walk(self.body):
            holder = next((keyword for keyword in around if keyword not in ("for", "with", "block")), "")
            if isinstance(node, Statement) and node.tag.keyword in MESSAGE_KEYWORDS and holder:
                yield errors.misplaced_message(node.tag.start, node.tag.end, holder)
            elif isinstance(node, Output) and not {"message", "macro", "set"}.intersection(around):
                start, end = node.items[0].start, node.items[-1].end
                if any(isinstance(item, Tag) or item.text.strip() for item in node.items):
                    typed = self.source[start:end]
                    yield errors.outside_any_message(end - len(typed.lstrip()), start + len(typed.rstrip()))

    @cached_property
    def uses(self) -> Sequence[Use]:
        return find_uses(self.body, self.inputs)

    @cached_property
    def blocks(self) -> frozenset[str]:
        return frozenset(use.block for use in self.uses if use.block)

    @cached_property
    def exported_names(self) -> frozenset[str]:
        """Return the names that a template which imports this one can take."""
        nodes = (node for node, around in walk(self.body) if isinstance(node, Statement) and not around)
        defined = (node.action for node in nodes if node.tag.keyword in ("set", "macro"))
        return frozenset(bound.name for action in defined for bound in action.bound_after() if bound.name[0] != "_")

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

    @cached_property
    def locals_needed(self) -> dict[int, list[Use]]:
        """Return the uses of the template's own names that leave a hole if they are missing, by their tag's start."""
        return {start: locals_needed(uses, is_jinja=self.is_jinja) for start, uses in self.uses_by_tag.items()}


class HasTree(Protocol):
    """A `Template`, as seen by the stages that it imports and that therefore cannot import it."""

    @property
    def tree(self) -> Tree: ...


class _Builder:
    def __init__(self, scanned: Scanned, tags: Sequence[Tag]) -> None:
        self.work = 0
        self._scanned, self._source = scanned, scanned.source
        self._tags = iter(tags)
        self._text_start = 0
        self._previous_end = 0
        self._assignments = 0

    def body(self) -> tuple[Body, Tag | None]:
        """Parse up to the next `elif`, `else` or end statement. Return the nodes and that statement."""
        nodes: list[Node] = []
        items: list[Text | Tag] = []
        for tag in self._tags:
            self._advance_past(tag, items)
            if tag.kind == "output":
                items.append(tag)
            elif tag.kind == "escape":
                items.append(self._unescaped(tag))
            elif tag.keyword in _ENDS_A_BODY:
                return with_passages(nodes + self._output(items)), tag
            elif tag.keyword == "if" or tag.content.action:
                nodes += self._output(items)
                nodes.append(self._statement(tag, tag.content.action) if tag.content.action else self._if(tag))
                items = []
        self._take_text(len(self._source), items)
        return with_passages(nodes + self._output(items)), None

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

    def _statement(self, opening: Tag, action: Action) -> Statement:
        work_before, assignments_before = self.work, self._assignments
        body, following = (Body(), None) if opening.content.stands_alone else self.body()
        work, assigns = self.work - work_before, self._assignments > assignments_before
        self._assignments += any(action.bound_after())
        return Statement(opening, action, body, self._else(following), work, assigns)

    def _else(self, statement: Tag | None) -> Body:
        return self.body()[0] if statement and statement.keyword == "else" else Body()

    def _advance_past(self, tag: Tag, items: list[Text | Tag]) -> None:
        """Add the text before a tag to `items`, then skip the tag and the whitespace that it trims."""
        start, end = self._scanned.span_with_whitespace(tag, self._text_start, self._previous_end)
        self._take_text(start, items)
        self._text_start, self._previous_end = end, tag.end
        if tag.content.tokens:
            self.work += tag.end - tag.start + _WORK_PER_TOKEN * len(tag.content.tokens)

    def _take_text(self, end: int, items: list[Text | Tag]) -> None:
        if end > self._text_start:
            items.append(Text(self._scanned.text(self._text_start, end), self._text_start, end))

    def _unescaped(self, tag: Tag) -> Text:
        typed = self._source[tag.start : tag.end]
        return Text("\\" * (typed.count("\\") // 2) + typed.lstrip("\\"), tag.start, tag.end)

    def _output(self, items: list[Text | Tag]) -> list[Node]:
        return [Output(items)] if items else []


def _unwrapped(body: Body) -> Node:
    return body[0] if len(body) == 1 else body
