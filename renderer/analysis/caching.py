"""Find the values that are new in each run, and stand so early that the text after them cannot be cached."""

from functools import cached_property

from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..syntax.parser import Tree
from ..syntax.tokens import join_path
from ..syntax.uses import Use
from .blocks import BlockGraph, find_block
from .catalog import Catalog

_NEW_EACH_RUN = {("global", "timestamp"), ("global", "run_id")}
_WORTH_CACHING = 400


def _is_new_each_run(use: Use) -> bool:
    return use.path.root == "global" and use.path.keys in _NEW_EACH_RUN and use.printed and not use.binding


class CacheBreakers:
    def __init__(self, tree: Tree, catalog: Catalog, graph: BlockGraph) -> None:
        self._tree, self._catalog, self._graph = tree, catalog, graph

    def message(self, use: Use) -> str | None:
        inner = use.block and use.printed and self._blocks_new_each_run.get(use.block)
        if not inner and not _is_new_each_run(use):
            return None
        own = len(self._tree.source) - use.tag.end
        names = (name for name, start in self._last_block_uses.items() if start > use.tag.end)
        blocks = [tree for name in names if (tree := find_block(name, self._catalog.blocks))]
        if own + sum(len(tree.source) for tree in blocks) < max(_WORTH_CACHING, use.start):
            return None
        what = f"{join_path(use.path.keys)} prints {inner}, which" if inner else join_path(use.path.keys)
        why = "is new in each run, and providers cache a prompt only up to its first change"
        more = f" and {len(blocks)} block{'s' * (len(blocks) > 1)}" if blocks else ""
        return f"{what} {why}. About {own:,} characters{more} follow it: move it to the end."

    @cached_property
    def _blocks_new_each_run(self) -> dict[str, str]:
        return self._graph.find_reachable(_is_new_each_run, through=lambda use: use.printed)

    @cached_property
    def _last_block_uses(self) -> dict[str, int]:
        return {
            use.block: use.start
            for use in self._tree.uses
            if use.block in BUILTIN_BLOCKS or use.block in self._catalog.blocks
        }
