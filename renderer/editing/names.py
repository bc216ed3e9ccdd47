"""The names that can be used at one place in a template."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal, cast

from ..analysis.catalog import Catalog
from ..analysis.resolver import Resolver
from ..evaluation.context import RenderContext
from ..evaluation.render import Renderer
from ..language import schemas
from ..language.limits import MAX_NESTING, RenderError
from ..language.values import Keys
from ..language.variables import BLOCKS_ROOT
from ..syntax.actions import Action, Tag
from ..syntax.bindings import ABOUT, Bindings
from ..syntax.expressions import Path
from ..syntax.pairing import OPENERS, Pairing
from ..syntax.parser import Tree
from ..syntax.tokens import TagError, join_jinja_path, join_path, split_path
from .suggestions import Peeker, Suggestion, is_usable, offered, paths_under

_MOST_KEYS_FROM_VALUES = 500
_MOST_SETS = 200
_WORK_FOR_STATEMENTS = 2_000_000
_ENDS_OF_SCOPES = {f"end{keyword}" for keyword in OPENERS} - {"endif", "endmessage"}


def _not_ended(earlier: Sequence[Tag]) -> list[tuple[Tag, Action]]:
    """Return the statements that can bind a name here: all but those in a body whose own names are gone by now."""
    kept: list[tuple[Tag, Action]] = []
    bodies: list[int] = []
    for tag in earlier:
        if (action := tag.content.action) and tag.content.is_valid:
            kept.append((tag, action))
            if action.has_own_scope and not tag.content.stands_alone:
                bodies.append(len(kept))
        elif tag.keyword in _ENDS_OF_SCOPES and bodies:
            del kept[bodies.pop() :]
    return kept


class NamesInScope:
    """A loop variable shows the loop's first item."""

    def __init__(self, template: Tree, catalog: Catalog, context: RenderContext, earlier: Sequence[Tag]) -> None:
        self._template, self._catalog, self._peeker = template, catalog, Peeker(template, context)
        self._resolver = Resolver(catalog)
        self._scope = Renderer(template, context)
        self._scope.limit_work(_WORK_FOR_STATEMENTS)
        self._bindings = Bindings.of(template.inputs)
        self._join = join_jinja_path if template.is_jinja else join_path
        around = {group[0].start for group in Pairing(earlier).open[-MAX_NESTING:] if group[-1].keyword != "else"}
        statements = _not_ended(earlier)
        for position, (tag, action) in enumerate(statements):
            if tag.start in around or position >= len(statements) - _MOST_SETS:
                self._bind(action, is_inside=tag.start in around)

    def after(self, typed: str, names: Sequence[Suggestion] | None) -> list[Suggestion]:
        if parent := typed.rpartition(".")[0]:
            try:
                return self._with_values(self._under(parent, split_path(parent)))
            except TagError:
                return []
        if names is None:
            names = offered(self._template.kind.name, self._catalog, self._scope.context)
        unhidden = [each for each in names if not self._bindings.get(each.name.partition(".")[0])]
        if self._template.is_jinja:
            unhidden = [each._replace(name=join_jinja_path(split_path(each.name))) for each in unhidden]
        return [*self._with_values(self._own_names()), *unhidden]

    def _with_values(self, candidates: Iterable[Suggestion]) -> list[Suggestion]:
        names = {name: value for name, value in self._scope.names.items() if name in self._bindings.own}
        return self._peeker.with_values(candidates, names)

    def _bind(self, action: Action, *, is_inside: bool) -> None:
        bound = list(action.bound_inside() if is_inside else action.bound_after())
        self._bindings.add(bound)
        names, previewed = self._scope.names, dict[str, object]()
        self._scope.names = cast("dict[str, object]", ChainMap(previewed, names))
        with suppress(RenderError):
            action.preview(self._scope, is_inside=is_inside)
        self._scope.names = names | {each.name: previewed.get(each.name, "") for each in bound}

    def _own_names(self) -> Iterator[Suggestion]:
        """Yield the names that statements bind, the nearest first; then the loop's own; then the inputs."""
        last = {"loop": 1, "input": 2}
        bound = [each for each in self._bindings.own.items() if each[1].origin != "input"][::-1]
        inputs = [each for each in self._bindings.own.items() if each[1].origin == "input"]
        for name, binding in sorted(bound + inputs, key=lambda each: last.get(each[1].origin, 0)):
            if binding.origin == "macro":
                yield Suggestion(f"{name}(", "macro", ABOUT["macro"], ends_tag=False)
            elif binding.origin != "loop":
                about = schemas.description_of(binding.schema or {}) or ABOUT.get(binding.origin)
                yield Suggestion(name, "variable", about or "The loop's current item.")
            yield from self._under(name, (name,))

    def _under(self, written: str, parent: Keys) -> Iterator[Suggestion]:
        binding = self._bindings.get(str(parent[0]))
        declared = paths_under(parent, self._resolver.resolve(parent, binding).schema or schemas.ANYTHING)
        candidates = [*(keys for keys, _ in declared), *((*parent, key) for key in self._keys_of_value(parent))]
        for keys in dict.fromkeys(candidates):
            symbol = self._resolver.resolve(keys, binding)
            if symbol.schema is not None and (binding or is_usable(symbol, self._template.kind, self._catalog)):
                kind: Literal["variable", "block"] = "block" if keys[0] == BLOCKS_ROOT and not binding else "variable"
                yield Suggestion(
                    self._join((written, *keys[len(parent) :])), kind, schemas.description_of(symbol.schema)
                )

    def _keys_of_value(self, keys: Keys) -> list[str]:
        with suppress(RenderError):
            value = Path(keys, 0, 0).evaluate(self._scope)
            if isinstance(value, Mapping):
                return [str(key) for key in islice(value, _MOST_KEYS_FROM_VALUES)]
        return []
