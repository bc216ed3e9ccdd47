"""Speed up an `Output` with many tags, by looking up each distinct variable only once."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from ..language.values import Keys
from ..language.variables import BLOCKS_ROOT, BUILTIN_ROOTS, canonical
from .expressions import Expression, Path


class Batch:
    """A look-up plan for one `Output`. It is valid only outside loops, where no loop variable shadows a root."""

    __slots__ = ("_order", "_parts", "_repeats", "expressions", "is_all_plain", "parents")

    def __init__(self, head: str, tags: Sequence[tuple[Expression, str]]) -> None:
        """Plan the look-ups. `tags` holds each tag's expression and the text that follows the tag."""
        dedup_keys = [_dedup_key(expression, at) for at, (expression, _) in enumerate(tags)]
        distinct = {dedup_key: expression for dedup_key, (expression, _) in zip(dedup_keys, tags, strict=True)}
        by_parent: dict[Keys, list[Keys]] = {}
        for dedup_key in distinct:
            if isinstance(dedup_key, tuple):
                by_parent.setdefault(dedup_key[:-1], []).append(dedup_key)
        self.parents = [
            (Path(parent, 0, 0) if parent else None, [keys[-1] for keys in paths])
            for parent, paths in by_parent.items()
        ]
        plain: list[object] = [keys for paths in by_parent.values() for keys in paths]
        ordered = plain + [dedup_key for dedup_key in distinct if not isinstance(dedup_key, tuple)]
        self.expressions = [distinct[dedup_key] for dedup_key in ordered]
        self.is_all_plain = len(plain) == len(ordered)

        self._parts = [head, *(part for _, following in tags for part in ("", following))]
        place = {dedup_key: at for at, dedup_key in enumerate(ordered)}
        order = [place[dedup_key] for dedup_key in dedup_keys]
        self._order = itemgetter(*order)
        self._repeats = [(at, count - 1) for at, count in Counter(order).items() if count > 1]

    def repeated_length(self, texts: list[str]) -> int:
        length = 0
        for at, count in self._repeats:
            length += len(texts[at]) * count
        return length

    def arrange(self, texts: list[str]) -> list[str]:
        """Return the parts of the output in order, given the text of each of `expressions`."""
        parts = self._parts.copy()
        parts[1::2] = self._order(texts)
        return parts


def _dedup_key(expression: Expression, position: int) -> object:
    """Return a key that equal tags share. A tag that uses a block gets a unique one, as limits count each use."""
    if not isinstance(expression, Path):
        uses_block = any(path_ref.path.root == BLOCKS_ROOT for path_ref in expression.path_refs(True, False))
        return position if uses_block else expression
    if expression.root == BLOCKS_ROOT:
        return position
    is_special_root = not expression.steps and (expression.root in BUILTIN_ROOTS or expression.root[0] == "$")
    return expression if is_special_root else canonical(expression.keys)
