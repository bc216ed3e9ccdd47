"""A long passage laid out so that its plain variables are looked up in bulk, each only once."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from ..language.values import Keys
from ..language.variables import BLOCKS_ROOT, BUILTIN_ROOTS, canonical
from .expressions import Expression, Path


class Batch:
    """Only for passages outside loops, where a root cannot be a loop's name."""

    __slots__ = ("_order", "_parts", "_repeats", "expressions", "holders", "is_all_plain")

    def __init__(self, head: str, tags: Sequence[tuple[Expression, str]]) -> None:
        """`tags` has each tag's expression, and the text after it."""
        identities = [_identity(expression, at) for at, (expression, _) in enumerate(tags)]
        distinct = {identity: expression for identity, (expression, _) in zip(identities, tags, strict=True)}
        held: dict[Keys, list[Keys]] = {}
        for identity in distinct:
            if isinstance(identity, tuple):
                held.setdefault(identity[:-1], []).append(identity)
        self.holders = [
            (Path(holder, 0, 0) if holder else None, [keys[-1] for keys in paths]) for holder, paths in held.items()
        ]
        plain: list[object] = [keys for paths in held.values() for keys in paths]
        ordered = plain + [identity for identity in distinct if not isinstance(identity, tuple)]
        self.expressions = [distinct[identity] for identity in ordered]
        self.is_all_plain = len(plain) == len(ordered)

        self._parts = [head, *(part for _, following in tags for part in ("", following))]
        place = {identity: at for at, identity in enumerate(ordered)}
        order = [place[identity] for identity in identities]
        self._order = itemgetter(*order)
        self._repeats = [(at, count - 1) for at, count in Counter(order).items() if count > 1]

    def repeated_length(self, texts: list[str]) -> int:
        length = 0
        for at, count in self._repeats:
            length += len(texts[at]) * count
        return length

    def arrange(self, texts: list[str]) -> list[str]:
        """The head, then each tag's text and what follows it, given the text of each of `expressions`."""
        parts = self._parts.copy()
        parts[1::2] = self._order(texts)
        return parts


def _identity(expression: Expression, position: int) -> object:
    """What equal tags share: their keys, if they are plain. Each use of a block counts, so it equals no other."""
    if not isinstance(expression, Path):
        uses_block = any(mention.path.root == BLOCKS_ROOT for mention in expression.mentions(True, False))
        return position if uses_block else expression
    if expression.root == BLOCKS_ROOT:
        return position
    is_special_root = not expression.steps and (expression.root in BUILTIN_ROOTS or expression.root[0] == "$")
    return expression if is_special_root else canonical(expression.keys)
