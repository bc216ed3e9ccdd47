"""`Template`, the entry point to parsing, checking and rendering."""

from functools import cached_property

from .analysis.branches import Branch, find_branches
from .analysis.catalog import Catalog
from .analysis.check import Analysis, Checker
from .evaluation.context import RenderContext
from .evaluation.render import Renderer
from .evaluation.trace import Trace
from .language.kinds import kind_named
from .language.limits import MAX_SOURCE_LENGTH, RenderError
from .language.problems import Problem
from .language.variables import canonical
from .syntax.parser import Tree
from .syntax.tokens import join_path

NO_DECLARATIONS = Catalog()


class Template:
    """A parsed template. It never changes, so threads can share it."""

    def __init__(self, source: str, kind: str) -> None:
        if len(source) > MAX_SOURCE_LENGTH:
            raise RenderError(f"A template can have {MAX_SOURCE_LENGTH:,} characters. This one has {len(source):,}.")
        self.source = source
        self.kind = kind
        self.tree = Tree(source, kind_named(kind))

    def __repr__(self) -> str:
        return f"<Template {self.kind} {self.source[:40]!r}>"

    @property
    def has_tags(self) -> bool:
        return any(tag.kind in ("output", "statement") for tag in self.tree.tags)

    @cached_property
    def uses(self) -> frozenset[str]:
        """Return the variables that the source names directly, with aliases replaced and without loop variables."""
        paths = {use.path.keys for use in self.tree.uses if not use.binding}
        return frozenset(join_path(canonical(keys)) for keys in paths)

    @property
    def blocks(self) -> frozenset[str]:
        """Return the blocks that the source names directly."""
        return self.tree.blocks

    @cached_property
    def branches(self) -> list[Branch]:
        """Return each branch and loop body, in source order."""
        return find_branches(self.tree.body)

    def render(self, context: RenderContext) -> str:
        return Renderer(self.tree, context).render()

    def trace(self, context: RenderContext, catalog: Catalog | None = None) -> Trace:
        """Render into pieces that know their source, with a warning for each tag that printed nothing."""
        return Trace(self.tree, context, catalog or Catalog(blocks=context.blocks))

    def check(self, catalog: Catalog | None = None) -> list[Problem]:
        return self.analyse(catalog).problems

    def analyse(self, catalog: Catalog | None = None) -> Analysis:
        return Checker(self.tree, catalog or NO_DECLARATIONS).analyse()
