"""Tags, and what a statement does: each action renders itself, and says which names it binds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol
from typing import Literal as OneOf

from ..language.messages import ROLES, given_messages, require_role
from ..language.schemas import NUMBER, Schema, described, record
from ..language.values import loop_items
from .expressions import EvaluationScope, Expression, Literal, PathRef
from .token_reader import FilterProblem, TokenReader
from .tokens import TagError, Token

NOTHING = Literal(None)
MESSAGE_KEYWORDS = ("message", "messages")
# Among the names, those that `Reserve` has emptied, each with its stand-in and its old value.
RESERVED = "reserved names"
LOOP_FIELDS = {
    "index": described(NUMBER, "The position of the loop's current item, from 1."),
    "first": described({"type": "boolean"}, "True for the loop's first item."),
    "last": described({"type": "boolean"}, "True for the loop's last item."),
}

# What a name stands for. An entry is an item of a loop that gives a mapping's keys with their values.
Origin = OneOf["input", "item", "entry", "loop", "value", "macro"]


class Bound(NamedTuple):
    """A name that a statement binds, with the expression that it is taken from, if that tells its shape."""

    name: str
    origin: Origin
    source: Expression | None = None
    schema: Schema | None = None


class Action:
    __slots__ = ()
    # Whether the body runs later, and so can see names that are set after the statement.
    is_deferred: ClassVar[bool] = False
    # Whether a name that is set in the body is gone after it.
    has_own_scope: ClassVar[bool] = True

    def run(self, scope: "Runner", statement: "Statement") -> None:
        raise NotImplementedError

    def preview(self, scope: "Runner", *, is_inside: bool) -> None:
        """Give its names the values that they first have in its body, or after it, as far as that writes nothing."""

    def bound_inside(self) -> Iterable[Bound]:
        return ()

    def bound_after(self) -> Iterable[Bound]:
        return ()


class TagContent(NamedTuple):
    """The parsed content of a tag. Its offsets count from the tag's start."""

    expression: Expression = NOTHING
    path_refs: Sequence[PathRef] = ()
    tokens: Sequence[Token] = ()
    action: Action | None = None
    # Whether it is a statement with no body, and so with no end.
    stands_alone: bool = False
    filter_problem: FilterProblem | None = None
    error: TagError | None = None
    # Only Jinja has these: whether an `if` is around the tag, and its calls that fail if a render gets there.
    is_in_an_if: bool = False
    own_calls: Sequence[FilterProblem] = ()

    @property
    def is_valid(self) -> bool:
        return self.filter_problem is None and self.error is None


class Tag(NamedTuple):
    """A stretch of the source that is not plain text."""

    kind: OneOf["output", "statement", "comment", "escape"]
    start: int
    end: int
    content: TagContent = TagContent()
    keyword: str = ""


@dataclass(slots=True, eq=False)
class Statement:
    """Any statement but an `if`, with the nodes under it."""

    tag: Tag
    action: Action
    # Each is a `nodes.Body`. That module imports this one.
    body: Any
    otherwise: Any
    work: int  # the cost of rendering the body once
    assigns: bool  # whether the body sets a name


class Runner(EvaluationScope, Protocol):
    """What an action needs in order to render itself. `evaluation.render.Renderer` implements it."""

    # The tree that is being written, and its block's name.
    origin: Any
    absent: frozenset[str]

    def write(self, body: Any, turns: Iterable[None] = ...) -> None: ...
    def write_value(self, value: object, tag: Tag) -> None: ...
    def write_message(self, role: str, is_cached: bool, statement: Statement) -> None: ...
    def pass_messages(self, messages: Sequence[Mapping[str, Any]], tag: Tag) -> None: ...
    def capture(self, body: Any, names: dict[str, Any], origin: Any = None) -> str: ...
    def inner_names(self) -> dict[str, Any]: ...
    def spend_iterations(self, count: int, work_each: int, work_once: int = 0) -> None: ...


@dataclass(slots=True, eq=False)
class For(Action):
    name: str
    items: Expression

    def run(self, scope: Runner, statement: Statement) -> None:
        if not (items := loop_items(self.items.evaluate(scope))):
            scope.write(statement.otherwise)
            return
        scope.spend_iterations(len(items), statement.work)
        outer = scope.names
        scope.names = outer.copy()
        scope.write(statement.body, self._turns(scope.names, items))
        scope.names = outer

    def preview(self, scope: Runner, *, is_inside: bool) -> None:
        if is_inside:
            next(self._turns(scope.names, loop_items(self.items.evaluate(scope))), None)

    def _turns(self, names: dict[str, object], items: Sequence[object]) -> Iterator[None]:
        name, count = self.name, len(items)
        loop = names["loop"] = {"index": 1, "first": True, "last": False}
        for index, names[name] in enumerate(items, 1):
            loop["index"] = index
            if index == 2 or index == count:
                loop["first"], loop["last"] = index == 1, index == count
            yield

    def bound_inside(self) -> Iterable[Bound]:
        return Bound(self.name, "entry", self.items), Bound("loop", "loop", schema=record(LOOP_FIELDS))


@dataclass(slots=True, eq=False)
class Message(Action):
    role: Expression
    cache: Expression
    has_own_scope = False

    def run(self, scope: Runner, statement: Statement) -> None:
        scope.write_message(require_role(self.role.evaluate(scope)), bool(self.cache.evaluate(scope)), statement)


@dataclass(slots=True, eq=False)
class Messages(Action):
    messages: Expression
    written: str

    def run(self, scope: Runner, statement: Statement) -> None:
        if value := self.messages.evaluate(scope):
            scope.pass_messages(given_messages(value, self.written), statement.tag)


def parse_message(reader: TokenReader, expression: Callable[[], Expression]) -> Action:
    given: dict[str, Expression] = {}
    while reader.next.text in {"role", "cache"} - given.keys():
        name = reader.take_as("word").text
        reader.expect("=")
        given[name] = expression()
    if "role" not in given or reader.next.text:
        raise TagError('A message is written {% message role="user" %}, and may also have cache=true.')
    if isinstance(role := given["role"], Literal) and role.value not in ROLES:
        raise TagError(f"A message's role is one of {', '.join(ROLES)}.")
    return Message(role, given.get("cache", NOTHING))


def parse_messages(reader: TokenReader, expression: Callable[[], Expression]) -> Action:
    written = reader.next.text
    return Messages(expression(), written)
