"""The parser for the content of one Jinja tag."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath

from ..actions import NOTHING, Action, TagContent, parse_message, parse_messages
from ..expressions import BlockName, Expression, PathRef
from ..tags import content_of
from ..tokens import TagError, TooDeep, is_name
from .expression_parser import JinjaParser
from .expressions import Captured, Import, Include, Operation
from .loops import JinjaFor
from .reader import Surroundings
from .statements import (
    NO_DEFAULT,
    CallBlock,
    DefineMacro,
    Entry,
    FilterBlock,
    FromImport,
    Section,
    Set,
    Target,
    With,
    names_in,
)

_WORK_PER_TOKEN = 10
_NOT_NAMES = ("true", "false", "none", "True", "False", "None")


def block_name_for(file: str) -> str:
    """Return the name of the block that stands for an included file: its own name, without folders and endings."""
    stem = PurePosixPath(file).name.lstrip(".").partition(".")[0]
    return stem if is_name(stem) else re.sub(r"\W+", "_", stem)


class StatementParser(JinjaParser):
    def __init__(self, tag: str, start: int, end: int, around: Surroundings) -> None:
        super().__init__(tag, start, end, around)
        # The expressions that see only the names around the statement, and those that see its own too.
        self._outer: list[Expression] = []
        self._inner: list[Expression] = []

    def content(self, keyword: str) -> TagContent:
        """Parse an output tag, or what follows a statement's keyword."""
        stands_alone = keyword in ("import", "from", "messages", "include") or self._is_inline_set(keyword)
        try:
            parsed = STATEMENTS[keyword](self) if keyword else self._read(self.tuple())
            if keyword and not stands_alone:
                self.accept(":")
            self.expect("")
            refs = sorted(self._path_refs(printed=keyword in ("", "include")), key=lambda ref: ref.path.start)
        except TagError as error:
            return TagContent(error=error.with_traceback(None), stands_alone=stands_alone)
        except RecursionError:
            return TagContent(error=TooDeep("This expression has too many steps."), stands_alone=stands_alone)
        action = parsed if isinstance(parsed, Action) else None
        content = content_of(self, self._outer[0] if self._outer else NOTHING, refs, action, stands_alone=stands_alone)
        return content._replace(is_in_an_if=True, own_calls=self.own_calls) if self._around.is_in_an_if else content

    def _is_inline_set(self, keyword: str) -> bool:
        return keyword == "set" and next((each.text for each in self.tokens if each.text in ("=", "|")), "") == "="

    def _path_refs(self, *, printed: bool) -> Iterator[PathRef]:
        for expression in self._outer:
            yield from expression.path_refs(printed, False)
        for expression in self._inner:
            # In a loop's condition, `loop` is still what it was outside.
            yield from (ref._replace(is_inner=ref.path.root != "loop") for ref in expression.path_refs(False, False))

    def _read(self, expression: Expression) -> Expression:
        self._outer.append(expression)
        return expression

    def _target(self, *, allows_entry: bool = False) -> Target:
        targets, is_tuple = list[Target](), False
        while not targets or (self.accept(",") and (is_tuple := True) and self.next.text not in ("in", "=", ")")):
            if self.open("("):
                targets.append(self._target())
                self.close(")")
            else:
                name = self._new_name()
                targets.append(Entry(name, self.name().text) if allows_entry and self.accept(".") else name)
        return targets if is_tuple else targets[0]

    def _new_name(self) -> str:
        if self.next.text in _NOT_NAMES:
            raise TagError(f"{self.next.text} cannot be given a value.")
        return self.name().text

    def _if(self) -> Expression:
        return self._read(self.tuple(conditional=False))

    def _for(self) -> Action:
        if "loop" in names_in(target := self._target()):
            raise TagError("The name “loop” is taken by loop.index and its like. Choose another.")
        self.expect("in")
        start, items = self.next.start, self._read(self.tuple(conditional=False))
        written = self._tag[start : self.previous.end]
        self._inner = [self.expression()] if self.accept("if") else []
        condition, work = next(iter(self._inner), None), _WORK_PER_TOKEN * len(self.tokens)
        return JinjaFor(target, items, written, condition, self.accept("recursive"), work)

    def _set(self) -> Action:
        target = self._target(allows_entry=True)
        self._around.own_names.update(names_in(target))
        return Set(target, self._read(self.tuple() if self.accept("=") else self._filters()))

    def _filters(self, *, needs_bar: bool = True) -> Expression:
        result: Expression = Captured()
        start = self.next.start
        while not needs_bar or self.accept("|"):
            result, needs_bar = self.filter(result, start), True
        return result

    def _filter(self) -> Action:
        return FilterBlock(self._read(self._filters(needs_bar=False)))

    def _with(self) -> Action:
        assignments: list[tuple[Target, Expression]] = []
        while self.next.text and (not assignments or self.accept(",")):
            assignments.append((self._target(), self._read(self.expression_after("="))))
        return With(assignments)

    def _block(self) -> Action:
        """With no `extends`, a named section just prints its text."""
        self.name()
        return Section(self.accept("scoped"))

    def _parameters(self) -> dict[str, Expression]:
        def parameter() -> tuple[str, Expression]:
            return self._new_name(), self.expression() if self.accept("=") else NO_DEFAULT

        parameters = dict(self._items(")", parameter))
        self._around.own_names.update(parameters)
        self._inner = list(parameters.values())
        return parameters

    def _macro(self) -> Action:
        name = self.name("function").text
        if not self.open("("):
            raise TagError(f"A macro's name is followed by brackets: {name}().")
        return DefineMacro(name, self._parameters())

    def _call_block(self) -> Action:
        parameters = self._parameters() if self.open("(") else {}
        if not isinstance(call := self._read(self.expression()), Operation) or self.previous.text != ")":
            raise TagError("A call statement is written {% call name(…) %}.")
        return CallBlock(parameters, call)

    def _block_name(self) -> BlockName:
        start, is_quoted = self.next.start, self.next.kind == "string"
        file = self.string()
        if not is_quoted or (self.next.kind not in ("path", "end")) or self.next.text == "if":
            raise TagError("Name the block in quotes. To choose among blocks, put each include inside an if.")
        if not (name := block_name_for(file)):
            raise TagError("This is not the name of a block.")
        return BlockName(name, file, start, self.previous.end)

    def _with_context(self, *, default: bool) -> bool:
        if self.next.text not in ("with", "without") or self.after_next.text != "context":
            return default
        is_with = self.take_as("keyword").text == "with"
        self.expect("context")
        return is_with

    def _include(self) -> Expression:
        block = self._block_name()
        if self.accept("ignore"):
            self.expect("missing")
            block.may_be_missing = True
        return self._read(Include(block, self._with_context(default=True)))

    def _import(self) -> Action:
        block = self._block_name()
        self.expect("as")
        self._around.modules.add(name := self._new_name())
        return Set(name, self._read(Import(block, self._with_context(default=False))))

    def _from(self) -> Action:
        block, imported = self._block_name(), dict[str, str]()
        self.expect("import")
        while (not imported or self.accept(",")) and self.after_next.text != "context":
            name = self._new_name()
            imported[self._new_name() if self.accept("as") else name] = name
        return FromImport(self._read(Import(block, self._with_context(default=False))), imported)

    def _message(self) -> Action:
        return parse_message(self, lambda: self._read(self.expression(conditional=False)))

    def _messages(self) -> Action:
        return parse_messages(self, lambda: self._read(self.expression()))


STATEMENTS: Mapping[str, Callable[[StatementParser], Action | Expression]] = {
    "if": StatementParser._if,
    "elif": StatementParser._if,
    "for": StatementParser._for,
    "set": StatementParser._set,
    "with": StatementParser._with,
    "filter": StatementParser._filter,
    "macro": StatementParser._macro,
    "call": StatementParser._call_block,
    "block": StatementParser._block,
    "include": StatementParser._include,
    "import": StatementParser._import,
    "from": StatementParser._from,
    "message": StatementParser._message,
    "messages": StatementParser._messages,
}
