"""Finding blocks by name, and how they lead to one another."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice

from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..language.kinds import KINDS
from ..language.variables import FETCHED_ROOT, canonical
from ..syntax.parser import HasTree, Tree
from ..syntax.tokens import join_path
from ..syntax.uses import Use

_LONGEST_CYCLE_SEARCH = 200


@cache
def _default_tree(name: str) -> Tree:
    return Tree(BUILTIN_BLOCKS[name].source, KINDS[BUILTIN_BLOCKS[name].kind])


def find_block(name: str, blocks: Mapping[str, HasTree]) -> Tree | None:
    if name in blocks:
        return blocks[name].tree
    return _default_tree(name) if name in BUILTIN_BLOCKS else None


def blocks_needed(template: HasTree, blocks: Mapping[str, HasTree]) -> set[str]:
    """The name of every block that a template uses at any depth, whether or not such a block exists."""
    return set(BlockGraph(template.tree, blocks).leads_to)


def family_needed(use: Use) -> str:
    """The family whose scope decides whether a use has a value."""
    return BUILTIN_BLOCKS[use.block].family if use.block in BUILTIN_BLOCKS else use.path.family


class BlockGraph:
    """The blocks that a tree can reach. Each question takes one pass over them, and none recurses."""

    def __init__(self, tree: Tree, blocks: Mapping[str, HasTree]) -> None:
        self.leads_to: dict[str, list[str]] = {}
        self._blocks = blocks
        self._printers: dict[str, dict[str, str]] = {}
        pending = sorted(tree.blocks)
        while pending:
            name = pending.pop()
            if name not in self.leads_to:
                self.leads_to[name] = sorted(blocks[name].tree.blocks) if name in blocks else []
                pending += self.leads_to[name]

    def prints_unguarded(self, block: str, family: str) -> str | None:
        """A variable of the family that the block prints unguarded, itself or through other blocks."""
        if family not in self._printers:
            self._printers[family] = self.printers(
                lambda use: family_needed(use) == family and use.path.root != FETCHED_ROOT,
                through=lambda use: use.is_exposed and not use.in_query and family not in use.proved,
            )
        return self._printers[family].get(block)

    def cycle(self, block: str) -> list[str] | None:
        """A way from the block back to itself. One too long to be worth finding is cut short with "…"."""
        if not any(self._component[inner] == self._component[block] for inner in self.leads_to[block]):
            return None
        ways = [[block]]
        steps = ((way, inner) for way in ways for inner in self.leads_to[way[-1]])
        seen = set()
        for way, inner in islice(steps, _LONGEST_CYCLE_SEARCH):
            if inner == block:
                return [*way, block]
            if inner not in seen and self._component[inner] == self._component[block]:
                seen.add(inner)
                ways.append([*way, inner])
        return [block, "…", block]

    def printers(self, is_sought: Callable[[Use], bool], through: Callable[[Use], bool]) -> dict[str, str]:
        """For each block that has one, a sought variable that it reaches `through` such uses alone."""
        printers: dict[str, str] = {}
        printed_by: dict[str, list[str]] = {}
        for name in self.leads_to:
            for use in self._blocks[name].tree.uses if name in self._blocks else ():
                if not through(use):
                    continue
                if is_sought(use):
                    printers.setdefault(name, join_path(canonical(use.path.keys)))
                elif use.block:
                    printed_by.setdefault(use.block, []).append(name)
        pending = list(printers)
        for inner in pending:
            for outer in printed_by.get(inner, ()):
                if outer not in printers:
                    printers[outer] = printers[inner]
                    pending.append(outer)
        return printers

    @cached_property
    def _component(self) -> dict[str, str]:
        """Kosaraju's algorithm: blocks that lead to each other get the same label."""
        used_by: dict[str, list[str]] = {name: [] for name in self.leads_to}
        for outer, inners in self.leads_to.items():
            for inner in inners:
                used_by[inner].append(outer)
        finished = list(_post_order(self.leads_to, self.leads_to, set()))
        seen: set[str] = set()
        return {name: label for label in reversed(finished) for name in _post_order([label], used_by, seen)}


def _post_order(starts: Iterable[str], edges: Mapping[str, list[str]], seen: set[str]) -> Iterator[str]:
    stack = [("", iter(starts))]
    while stack:
        following = next((name for name in stack[-1][1] if name not in seen), None)
        if following is not None:
            seen.add(following)
            stack.append((following, iter(edges[following])))
        elif name := stack.pop()[0]:
            yield name
