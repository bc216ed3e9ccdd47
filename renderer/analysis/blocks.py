"""Find blocks by name, and follow which blocks use which."""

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
    """Return the name of every block that a template uses at any depth, whether or not such a block exists."""
    return set(BlockGraph(template.tree, blocks).dependencies)


def family_needed(use: Use) -> str:
    """Return the family that must be in scope for a use to have a value."""
    return BUILTIN_BLOCKS[use.block].family if use.block in BUILTIN_BLOCKS else use.path.family


class BlockGraph:
    """The blocks that a tree uses at any depth. No method recurses, since a chain of blocks can be long."""

    def __init__(self, tree: Tree, blocks: Mapping[str, HasTree]) -> None:
        self.dependencies: dict[str, list[str]] = {}
        self._blocks = blocks
        self._unguarded_by_family: dict[str, dict[str, str]] = {}
        pending = sorted(tree.blocks)
        while pending:
            name = pending.pop()
            if name not in self.dependencies:
                self.dependencies[name] = sorted(blocks[name].tree.blocks) if name in blocks else []
                pending += self.dependencies[name]

    def prints_unguarded(self, block: str, family: str) -> str | None:
        """Return a variable of the family that the block prints unguarded, itself or through other blocks."""
        if family not in self._unguarded_by_family:
            self._unguarded_by_family[family] = self.find_reachable(
                lambda use: family_needed(use) == family and use.path.root != FETCHED_ROOT,
                through=lambda use: (
                    (use.printed_unguarded or use.tag.keyword == "include")
                    and not use.in_query
                    and family not in use.narrowed
                ),
            )
        return self._unguarded_by_family[family].get(block)

    def cycle(self, block: str) -> list[str] | None:
        """Return a cycle from the block back to itself, or None. A very long one is shortened with "…"."""
        if not any(self._component[inner] == self._component[block] for inner in self.dependencies[block]):
            return None
        paths = [[block]]
        steps = ((path, inner) for path in paths for inner in self.dependencies[path[-1]])
        seen = set()
        for path, inner in islice(steps, _LONGEST_CYCLE_SEARCH):
            if inner == block:
                return [*path, block]
            if inner not in seen and self._component[inner] == self._component[block]:
                seen.add(inner)
                paths.append([*path, inner])
        return [block, "…", block]

    def find_reachable(self, is_sought: Callable[[Use], bool], through: Callable[[Use], bool]) -> dict[str, str]:
        """Map each block to a variable that matches `is_sought`, following only the uses that `through` accepts."""
        found: dict[str, str] = {}
        printed_by: dict[str, list[str]] = {}
        for name in self.dependencies:
            for use in self._blocks[name].tree.uses if name in self._blocks else ():
                if not through(use) or use.binding:
                    continue
                if is_sought(use):
                    found.setdefault(name, join_path(canonical(use.path.keys)))
                elif use.block:
                    printed_by.setdefault(use.block, []).append(name)
        pending = list(found)
        for inner in pending:
            for outer in printed_by.get(inner, ()):
                if outer not in found:
                    found[outer] = found[inner]
                    pending.append(outer)
        return found

    @cached_property
    def _component(self) -> dict[str, str]:
        """Label each block with its strongly connected component, by Kosaraju's algorithm."""
        used_by: dict[str, list[str]] = {name: [] for name in self.dependencies}
        for outer, inners in self.dependencies.items():
            for inner in inners:
                used_by[inner].append(outer)
        finished = list(_post_order(self.dependencies, self.dependencies, set()))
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
