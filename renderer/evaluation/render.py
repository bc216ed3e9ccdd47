"""Walk a tree and write its text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..analysis.blocks import find_block
from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..language.limits import MAX_BLOCK_DEPTH, PastLimit, RenderError, too_much_text
from ..language.messages import Message, is_content_parts
from ..language.values import Family, Xml
from ..syntax.actions import RESERVED, Statement, Tag
from ..syntax.expressions import Expression
from ..syntax.nodes import Body
from ..syntax.parser import Tree
from ..syntax.tokens import join_path
from .context import RenderContext
from .scope import ISOLATED, Scope
from .steps import Step, link

_WORK_PER_BLOCK, _WORK_PER_STAND_IN = 50, 30
_ONCE = (None,)
# Small numbers, such as a loop's index, are printed from a table.
_SMALL = 1000
_NUMERALS = tuple(map(str, range(_SMALL)))


class Renderer(Scope):
    """One render of one tree."""

    __slots__ = ("is_tracing", "messages", "open_blocks", "origin", "out", "top")

    def __init__(self, tree: Tree, context: RenderContext) -> None:
        Scope.__init__(self, context, tree.kind)
        self.top = tree
        # The tree whose nodes are being written, and its name if it is a block.
        self.origin = tree, ""
        self.is_tracing = False
        self.open_blocks: list[str] = []
        self.out: list[str] = []
        self.messages: list[Message] = []
        if tree.inputs.properties:
            self.take_inputs(tree.inputs)
            self.names = dict(self.inputs)

    def render(self) -> str:
        """Return the text. That of a prompt with messages has each under a heading."""
        try:
            self.write(self.top.body)
        except RecursionError:
            raise PastLimit("A value, or a macro's calls of itself, is nested too deeply.") from None
        if self.top.has_messages:
            return "".join(each.heading(is_first=not at) + each.text for at, each in enumerate(self.messages))
        return "".join(self.out)

    def write(self, body: Body, turns: Iterable[None] = _ONCE) -> None:
        """Write the body once, or once for each of a loop's turns."""
        out, names = self.out, self.names
        start = (None if self.is_tracing else body.steps) or self.steps_of(body)
        # The type of value that is printed as it is.
        as_it_is = str if self.origin[0].is_verbatim else None
        length = 0
        step: Any
        for _ in self.timed(turns) if self.deadline and turns is not _ONCE else turns:
            out.append(start.text)
            length += start.length
            step = start.next
            while step is not None:
                value: Any = names.get(step.name)
                if step.field:
                    value = value.get(step.field) if type(value) is dict or type(value) is Family else None
                if step.shortcut is not None and value is not None:
                    shortcut = step.shortcut  # Python calls a local name faster than an attribute.
                    value = shortcut(value)
                if step.prints:
                    if type(value) is not as_it_is:
                        if value is None:
                            value = step.expression.evaluate(self)
                        if type(value) is int and value >= 0 and value < _SMALL:
                            value = _NUMERALS[value]
                        elif type(value) is not as_it_is:
                            value = self.printed(value, step.expression)
                    length += len(value)
                    out.append(value)
                elif step.otherwise is not None:
                    if not (step.expression.evaluate(self) if value is None else value):
                        step = step.otherwise
                    length += step.length
                elif (run := step.run) is not None:
                    run(self, step.node)
                out.append(step.text)
                step = step.next
        self.characters -= length
        if self.characters < 0:
            raise too_much_text()

    def steps_of(self, body: Body) -> Step:
        """Link a body for this kind of render, and keep its steps for the next."""
        steps = body.steps = link(body)
        return steps

    def write_value(self, value: object, tag: Tag) -> None:
        """Write what a statement has made of its body, with any other value that it holds escaped."""
        text, encode = self.origin[0].as_text(self, value), self.origin[0].kind.encode
        self.out.append(text := encode(text) if encode else text)
        self.spend_characters(len(text))

    def capture(self, body: Body | Callable[[], None], names: dict[str, Any], origin: Any = None) -> str:
        """Return a body's text, with these names, instead of writing it."""
        outer = self.out, self.names, self.origin
        self.out, self.names, self.origin = [], names, origin or self.origin
        if isinstance(body, list):
            self.write(body)
        else:
            body()
        text = "".join(self.out)
        self.out, self.names, self.origin = outer
        return text

    def write_message(self, role: str, is_cached: bool, statement: Statement) -> None:
        content = self.capture(statement.body, self.names).strip()
        self.messages.append(Message({"role": role, "content": content}, is_cached))

    def pass_messages(self, messages: Sequence[Mapping[str, Any]], tag: Tag) -> None:
        self.spend_characters(self.spend_size(messages))
        self.messages += map(Message, messages)

    def printed(self, value: object, expression: Expression) -> str:
        """Return a value's text, escaped as this kind of template requires."""
        tree = self.origin[0]
        # With no message statement, a Jinja prompt prints whatever Jinja would.
        if self.top.kind.has_messages and (self.top.has_messages or not tree.is_jinja) and is_content_parts(value):
            advice = "Put them in a message of a list, and pass that on with {% messages … %}."
            raise RenderError(f"{_first_name(expression)} holds content parts, which are no text. {advice}")
        text = tree.as_text(self, value)
        if not text and tree.kind.is_field:
            _require_empty_default(expression)
        self.spend_work(len(text))  # the character limit is checked only when a body ends, which may be too late
        return tree.kind.encode(text) if tree.kind.encode else text

    def use_block(self, name: str) -> object:
        if not (self._has_data_for(name) and (tree := self._usable(name))):
            return None
        text = self.write_block(name, tree, {}, trims=True)
        return Xml(text) if tree.kind.is_xml else text

    def include(self, block: str, *, with_context: bool) -> str:
        """Return a block's text, untrimmed. The team's own is not held to the data of a built-in one of its name."""
        if not ((block in self.context.blocks or self._has_data_for(block)) and (tree := self._usable(block))):
            return ""
        text = self.write_block(block, tree, self._names_for_block(with_context), trims=False)
        return Xml(text) if tree.kind.is_xml else text

    def import_names(self, block: str, *, with_context: bool) -> dict[str, object]:
        """Return the macros that a block defines, and the names that it sets."""
        if not (tree := self._usable(block)):
            return {}
        self.write_block(block, tree, names := self._names_for_block(with_context), trims=False)
        return {name: names[name] for name in tree.exported_names if name in names}

    def _names_for_block(self, with_context: bool) -> dict[str, object]:
        if not with_context:
            return {ISOLATED: True}
        names: dict[str, Any] = self.inner_names()
        # Take back what the template has not set itself.
        stand_ins = [*names.pop(RESERVED, ()), *((name, value, value) for name, value in self.cached.items())]
        self.spend_work(_WORK_PER_STAND_IN * len(stand_ins))
        for name, stand_in, before in stand_ins:
            if name in names and names[name] is stand_in:
                del names[name]
                names.update({} if before is stand_in else {name: before})
        return names

    def _has_data_for(self, block: str) -> bool:
        return block not in BUILTIN_BLOCKS or self.has_any(BUILTIN_BLOCKS[block].data)

    def _usable(self, name: str) -> Tree | None:
        tree = find_block(name, self.context.blocks)
        if tree is None or tree is self.top or name in self.open_blocks or self.top.kind.is_field:
            return None
        if len(self.open_blocks) == MAX_BLOCK_DEPTH:
            path = " → ".join([*self.open_blocks, name])
            raise PastLimit(f"Blocks can nest {MAX_BLOCK_DEPTH} deep at most: {path}.")
        self.spend_iterations(1, _WORK_PER_BLOCK + tree.work + len(self.inputs) + len(tree.inputs.properties))
        return tree

    def write_block(self, name: str, tree: Tree, names: dict[str, object], *, trims: bool) -> str:
        outer = self.inputs, self.absent
        if ISOLATED not in names:
            self.take_inputs(tree.inputs)
            names.update({key: value for key, value in self.inputs.items() if key not in names})
        self.open_blocks.append(name)
        text = self.capture(tree.body, names, (tree, name))
        self.open_blocks.pop()
        self.inputs, self.absent = outer
        return text if not trims else "" if text.isspace() else text.rstrip("\r\n")


def _first_name(expression: Expression) -> str:
    return next((join_path(ref.path.keys) for ref in expression.path_refs(True, False)), "A value")


def _require_empty_default(expression: Expression) -> None:
    if not expression.ends_in_empty_default():
        name = _first_name(expression)
        raise RenderError(f'{name} has no value. If it may be empty, end its tag with | default("").')
