"""`Template`, the entry point to parsing, checking and rendering."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from .analysis.branches import Branch, find_branches
from .analysis.catalog import Catalog
from .analysis.check import Analysis, Checker
from .editing.completion import Completion, complete
from .editing.suggestions import Peeker, Suggestion
from .evaluation.context import RenderContext
from .evaluation.render import Renderer
from .evaluation.trace import Trace
from .language.inputs import Inputs
from .language.kinds import kind_named
from .language.limits import MAX_SOURCE_LENGTH, RenderError
from .language.problems import Problem
from .language.schemas import Schema
from .language.syntaxes import GALLEY, require_syntax
from .language.variables import canonical
from .syntax.expressions import BlockName
from .syntax.parser import Tree
from .syntax.tokens import join_path

NO_DECLARATIONS = Catalog()


class Template:
    """A parsed template. It never changes, so threads can share it."""

    def __init__(
        self, source: str, kind: str, syntax: str = GALLEY, inputs: Schema | None = None, options: Collection[str] = ()
    ) -> None:
        """`inputs` is the JSON Schema of an object. `options` are those of `JINJA_OPTIONS` that are turned on."""
        if len(source) > MAX_SOURCE_LENGTH:
            raise RenderError(f"A template can have {MAX_SOURCE_LENGTH:,} characters. This one has {len(source):,}.")
        require_syntax(syntax, options)
        self.source, self.kind, self.syntax = source, kind, syntax
        self.inputs, self.options = Inputs(inputs), tuple(options)
        self.tree = Tree(source, kind_named(kind), syntax, self.inputs, options)

    def with_source(self, source: str) -> "Template":
        return Template(source, self.kind, self.syntax, self.inputs.schema, self.options)

    def __repr__(self) -> str:
        return f"<Template {self.kind} {self.source[:40]!r}>"

    @property
    def has_tags(self) -> bool:
        return any(tag.kind in ("output", "statement") for tag in self.tree.tags)

    @property
    def has_messages(self) -> bool:
        return self.tree.has_messages

    @cached_property
    def uses(self) -> frozenset[str]:
        """Return the variables and blocks that the source names, with aliases replaced. Its own names are left out."""
        outside = (use for use in self.tree.uses if use.reads_outside)
        paths = {use.path.keys for use in outside if not use.binding or use.path.root not in self.inputs.properties}
        return frozenset(join_path(canonical(keys)) for keys in paths)

    @cached_property
    def free_names(self) -> list[str]:
        """Return, in source order, each name whose value must come from outside: inputs and variables alike."""
        outside = (use.path for use in self.tree.uses if use.reads_outside)
        return list(dict.fromkeys(path.root for path in outside if not isinstance(path, BlockName)))

    @cached_property
    def inputs_used(self) -> list[str]:
        return [name for name in self.free_names if name in self.inputs.properties]

    @property
    def includes(self) -> list[tuple[int, int, str]]:
        """Return the span and the text of each quoted name that an include or an import has."""
        uses = ((use, use.path) for use in self.tree.uses)
        return [(use.start, use.end, path.file) for use, path in uses if isinstance(path, BlockName)]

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

    def peek(self, name: str, context: RenderContext) -> str:
        """Return what `{{ name }}` would print in this template, or "" if it cannot be rendered."""
        return Peeker(self.tree, context).peek(name)

    def peek_all(self, names: Iterable[str], context: RenderContext) -> list[str]:
        """Like `peek` for each name, with one budget for them all."""
        return list(map(Peeker(self.tree, context).peek, names))

    def complete(
        self, offset: int, catalog: Catalog, context: RenderContext, names: Sequence[Suggestion] | None = None
    ) -> Completion | None:
        return complete(self.source, offset, self.kind, catalog, context, names, like=self.tree)
