"""Jinja's rule for a name that a body sets before it reads it.

Such a name has no value from the start of that body, even in a loop or a macro above the `set`. A body here is the
template's, or that of any statement but an `if`.
"""

from collections import ChainMap
from collections.abc import Iterator

from ...language.problems import Finding, Fix
from ..actions import Statement, Tag, TagContent
from ..nodes import Body, If, Node, Output, walk
from .statements import Reserve, Section


def reserve_names(body: Body, outer: ChainMap[str, object] | None = None) -> set[str]:
    """Start each body with a `Reserve` if it needs one, and return the names that it and the bodies in it read."""
    if not body:
        return set()
    frame = _Frame(body)
    outer = ChainMap() if outer is None else outer
    known = outer.new_child(dict.fromkeys((*frame.read, *frame.set_first, *frame.set_perhaps)))
    read_inside, names = set[str](), list[str]()
    for position, statement in enumerate(frame.statements):
        own = {bound.name for bound in statement.action.bound_inside()}
        in_tag = {ref.path.root for ref in statement.tag.content.path_refs if ref.is_inner}
        read = in_tag | reserve_names(statement.body, known.new_child(dict.fromkeys(own | in_tag)))
        read |= reserve_names(statement.otherwise, known)
        names += (name for name in read if frame.set_first.get(name, -1) > position and name not in outer)
        read_inside |= read
    if names:
        action = Reserve(names)
        body.insert(0, Statement(Tag("statement", 0, 0, TagContent(action=action)), action, Body(), Body(), 0, False))
    return frame.read | read_inside


class _Frame:
    """What one body reads and sets itself."""

    def __init__(self, body: Body) -> None:
        self.read: set[str] = set()
        # With each name, how many of `statements` come before it has its value.
        self.set_first: dict[str, int] = {}
        self.set_perhaps: set[str] = set()
        self.statements: list[Statement] = []
        pending: list[tuple[Node, bool]] = [(body, False)]
        while pending:
            node, is_in_an_if = pending.pop()
            if isinstance(node, list):
                pending += ((inner, is_in_an_if) for inner in reversed(node))
            elif isinstance(node, If):
                self._read(node.statement)
                pending += [(node.otherwise, True), (node.then, True)]
            elif isinstance(node, Output):
                for item in node.items:
                    if isinstance(item, Tag):
                        self._read(item)
            elif node.action.has_own_scope:
                self._statement(node, is_in_an_if)
            else:
                self._read(node.tag)
                pending.append((node.body, is_in_an_if))

    def _read(self, tag: Tag) -> None:
        self.read.update(ref.path.root for ref in tag.content.path_refs if not ref.is_inner)

    def _statement(self, node: Statement, is_in_an_if: bool) -> None:
        self._read(node.tag)
        if not node.tag.content.stands_alone:
            self.statements.append(node)
        for bound in node.action.bound_after():
            if is_in_an_if:
                self.set_perhaps.add(bound.name)
            elif bound.name not in self.read and bound.name not in self.set_perhaps:
                self.set_first.setdefault(bound.name, len(self.statements))


def unscoped_sections(body: Body) -> Iterator[Finding]:
    """Report each `block` from which Jinja would hide the names of the statements around it."""
    for node, around in walk(body):
        around = tuple(keyword for keyword in around if keyword != "message")
        if isinstance(node, Statement) and isinstance(node.action, Section) and around and not node.action.is_scoped:
            end = node.tag.start + node.tag.content.tokens[0].end
            message = f"A block inside a {around[-1]} must be marked scoped."
            yield Finding(
                "syntax", message, node.tag.start, node.tag.end, (Fix("Mark it scoped", end, end, " scoped"),)
            )
