"""The variables that a writer can use, and what they hold now."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ..analysis.catalog import Catalog
from ..analysis.resolver import Resolver, Symbol
from ..analysis.rules import is_in_scope
from ..evaluation.context import RenderContext
from ..evaluation.render import Renderer
from ..language import schemas
from ..language.kinds import Kind, kind_named
from ..language.limits import RenderError
from ..language.schemas import Schema
from ..language.syntaxes import GALLEY
from ..language.values import Keys
from ..language.variables import BLOCKS_ROOT, FAMILIES
from ..syntax.parser import Tree
from ..syntax.tokens import join_path

# What stands for a value that would take too long to work out.
TOO_COSTLY = "…"
_WORK_FOR_ALL_PEEKS, _LEAST_WORK_PER_PEEK = 2_000_000, 5_000


class Suggestion(NamedTuple):
    name: str
    kind: Literal["variable", "block", "filter", "test", "macro", "statement"]
    description: str
    value: str = ""
    ends_tag: bool = True


def offered(kind: str, catalog: Catalog | None = None, context: RenderContext | None = None) -> list[Suggestion]:
    """Return every variable and block that this kind of template can use, with their values if given a context."""
    catalog = catalog or Catalog()
    template_kind, resolver = kind_named(kind), Resolver(catalog)
    found = [
        Suggestion(join_path(keys), "block" if keys[0] == BLOCKS_ROOT else "variable", schemas.description_of(schema))
        for keys, schema in paths_under((), catalog.schema)
        if is_usable(resolver.resolve(keys), template_kind, catalog)
    ]
    return Peeker(_one_tag("", kind, GALLEY), context).with_values(found) if context else found


def peek(name: str, kind: str, context: RenderContext) -> str:
    """Return what `{{ name }}` would print now, or "" if it cannot be rendered."""
    return Peeker(_one_tag("", kind, GALLEY), context).peek(name)


class Peeker:
    """Shows what names would print in a template's syntax and with its inputs, all within one small budget."""

    def __init__(self, template: Tree, context: RenderContext) -> None:
        self._template, self._context = template, context
        self._work = _WORK_FOR_ALL_PEEKS

    def peek(self, name: str, own_names: dict[str, object] | None = None) -> str:
        """`own_names` are those that the template's statements have bound."""
        tree = _one_tag(name, self._template.kind.name, self._template.syntax)
        if [(tag.start, tag.end) for tag in tree.tags] != [(0, len(tree.source))]:
            return ""
        renderer = Renderer(tree, self._context)
        renderer.take_inputs(self._template.inputs)
        renderer.names = {**renderer.inputs, **(own_names or {})}
        # A costly block must leave something for the names after it.
        renderer.limit_work(share := max(self._work // 4, _LEAST_WORK_PER_PEEK))
        try:
            return renderer.render()
        except RenderError:
            return TOO_COSTLY if renderer.work < 0 else ""
        finally:
            self._work -= share - max(renderer.work, 0)

    def with_values(self, found: Iterable[Suggestion], own_names: dict[str, object] | None = None) -> list[Suggestion]:
        return [each._replace(value=self.peek(each.name, own_names)) for each in found]


def paths_under(keys: Keys, schema: Schema) -> Iterator[tuple[Keys, Schema]]:
    """Yield every path that a schema declares, each before its own fields."""
    for name in schemas.fields(schema):
        inner = schemas.field(schema, name) or schemas.ANYTHING
        yield (*keys, name), inner
        yield from paths_under((*keys, name), inner)


def is_usable(symbol: Symbol, kind: Kind, catalog: Catalog) -> bool:
    return (
        symbol.schema is not None
        and symbol.keys not in FAMILIES
        and is_in_scope(symbol.keys, kind, catalog.runs_of(kind))
        and (kind.is_field or not symbol.is_secret)
    )


@lru_cache(maxsize=2048)
def _one_tag(name: str, kind: str, syntax: str) -> Tree:
    return Tree(f"{{{{ {name} }}}}", kind_named(kind), syntax)
