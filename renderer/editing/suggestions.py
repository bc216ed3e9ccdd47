"""The variables that a writer can use, and what they hold now."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ..analysis.catalog import Catalog
from ..analysis.check import is_in_scope
from ..analysis.resolver import Resolver, Symbol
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
    return [each._replace(value=peek(each.name, kind, context)) for each in found] if context else found


def peek(name: str, kind: str, context: RenderContext) -> str:
    """Return what `{{ name }}` would print now, or "" if it cannot be rendered."""
    return peek_within(name, _one_tag("", kind, GALLEY), context, {})


def peek_within(name: str, template: Tree, context: RenderContext, own_names: dict[str, object]) -> str:
    """Like `peek`, in a template's syntax, with its inputs and the names that its statements have bound."""
    tree = _one_tag(name, template.kind.name, template.syntax)
    if [(tag.start, tag.end) for tag in tree.tags] != [(0, len(tree.source))]:
        return ""
    renderer = Renderer(tree, context)
    renderer.take_inputs(template.inputs)
    renderer.names = renderer.inputs | own_names
    try:
        return renderer.render()
    except RenderError:
        return ""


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
