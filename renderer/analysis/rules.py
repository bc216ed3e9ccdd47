"""The rules that each path in a template must meet."""

from functools import cached_property
from typing import NamedTuple

from ..language import schemas
from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..language.kinds import ALL_RUNS, Kind, list_runs
from ..language.problems import FAILS_IF_REACHED, Severity, nearest
from ..language.values import Keys
from ..language.variables import (
    ALIASES,
    BLOCKS_ROOT,
    FAMILIES,
    FETCHED_ROOT,
    HEADERS_ROOT,
    READ_BY_MEMBER,
    REQUEST_ROOTS,
    RUNS_OF_ROOT,
    variable_holding,
)
from ..syntax.expressions import BlockName
from ..syntax.parser import Tree
from ..syntax.tokens import join_jinja_path, join_path
from ..syntax.uses import RUN_FAMILIES, Use
from .blocks import BlockGraph
from .catalog import Catalog
from .resolver import Resolver, Symbol


class Diagnosis(NamedTuple):
    """A problem without a position, so that equal uses can share it."""

    code: str
    message: str
    replacement: str | None = None
    severity: Severity | None = None


def runs_with(keys: Keys) -> frozenset[str]:
    """Return the kinds of run in which a path is in scope. `keys` must hold no alias or short form."""
    if keys[0] == BLOCKS_ROOT and len(keys) > 1 and keys[1] in BUILTIN_BLOCKS:
        return BUILTIN_BLOCKS[str(keys[1])].runs
    return RUNS_OF_ROOT.get(str(keys[0]), ALL_RUNS)


def is_in_scope(keys: Keys, kind: Kind, runs: frozenset[str]) -> bool:
    if kind.has_messages:
        return runs_with(keys) == ALL_RUNS
    return keys[0] in REQUEST_ROOTS if kind.is_field else not runs.isdisjoint(runs_with(keys))


class Rules:
    def __init__(self, tree: Tree, catalog: Catalog) -> None:
        self._tree = tree
        self._kind = tree.kind
        self._catalog = catalog
        self._runs = catalog.runs_of(tree.kind)
        self.resolver = Resolver(catalog)
        self._checked: dict[object, tuple[Symbol, Diagnosis | None]] = {}
        self._nearest: dict[object, Keys | None] = {}

    def has_value(self, keys: Keys) -> bool:
        symbol = self.resolver.resolve(keys)
        return symbol.schema is not None and is_in_scope(symbol.keys, self._kind, self._runs)

    def check_use(self, use: Use) -> tuple[Symbol, Diagnosis | None]:
        key = (use.path if use.block else use.path.keys, use.tag.keyword, use.tag.content.is_in_an_if, use[2:])
        checked = self._checked.get(key)
        if checked is None:
            symbol = self.resolver.resolve(self._checked_keys(use), use.binding)
            checked = self._checked[key] = symbol, self._diagnose(use, symbol)
        return checked

    def _checked_keys(self, use: Use) -> Keys:
        """Return a use's path, up to any index into a text: in Jinja, that gives one of its characters."""
        keys = use.path.keys
        for length in range(1, len(keys)) if self._tree.is_jinja else ():
            if isinstance(keys[length], int):
                parent = self.resolver.resolve(keys[:length], use.binding).schema
                if parent and parent.get("type") == "string":
                    return keys[:length]
        return keys

    def _diagnose(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        """Return the diagnosis of the first rule that finds a problem."""
        if use.is_called and not use.is_local:
            return self._no_macro(use)
        if symbol.schema is None:
            return None if isinstance(use.path, BlockName) and use.path.may_be_missing else self._unknown(use)
        if use.binding:
            # A name that only some branches set may still be the headers.
            may_be_a_variable = use.reads_outside and use.path.root not in self._tree.inputs.properties
            return self._secret(use, self.resolver.resolve(use.path.keys)) if may_be_a_variable else None
        for rule in (
            self._unreadable_by_query,
            self._family,
            self._out_of_scope,
            self._secret,
            self._block,
            self._legacy,
        ):
            if diagnosis := rule(use, symbol):
                return diagnosis
        return self._maybe_empty(use, symbol)

    def _no_macro(self, use: Use) -> Diagnosis:
        reason = f"There is no macro {_name(use)}."
        advice = "Define it with macro, or work the value out in your own code and send it as an input."
        if self._kind.is_block:  # It may be given the macro by the template that includes it.
            return Diagnosis("syntax", f"{reason} {advice}", severity="warning")
        if use.tag.content.is_in_an_if and not nearest(use.path.root, self._callable_names, cutoff=0.7):
            return Diagnosis("cannot-call", f"{reason} {FAILS_IF_REACHED} {advice}")
        return Diagnosis("syntax", f"{reason} {advice}")

    @cached_property
    def _callable_names(self) -> set[str]:
        # Imported here, so that a team with no template in Jinja syntax never waits for Jinja2 to load.
        from ..language.jinja.functions import FUNCTIONS

        actions = (tag.content.action for tag in self._tree.tags if tag.keyword in ("macro", "from"))
        return {*FUNCTIONS, *(bound.name for action in actions if action for bound in action.bound_after())}

    def _unknown(self, use: Use) -> Diagnosis:
        keys, binding = use.path.keys, use.binding
        if (keys, binding) not in self._nearest:
            self._nearest[keys, binding] = self.resolver.nearest(keys, binding, self._tree.inputs.properties)
        near = self._nearest[keys, binding]
        is_useless = (
            near in FAMILIES and near[0] not in self._tree.inputs.properties and self._needs_a_member(use, near)
        )
        if near and use.in_query and self.resolver.resolve(near).keys[0] != FETCHED_ROOT:
            is_useless = True
        return Diagnosis(
            "unknown-variable",
            self._unknown_message(use),
            self._written(use, near) if near and not is_useless else None,
        )

    def _written(self, use: Use, keys: Keys) -> str:
        if isinstance(use.path, BlockName):
            return f'"{keys[-1]}"'
        return join_jinja_path(keys) if self._tree.is_jinja else join_path(keys)

    def _needs_a_member(self, use: Use, family: Keys) -> bool:
        """Tell whether a family is of no use whole. Jinja can print one, but must name each block and header."""
        if self._tree.is_jinja:
            return family[0] in READ_BY_MEMBER
        return use.printed or use.tag.keyword == "for"

    def _unknown_message(self, use: Use) -> str:
        keys, name = use.path.keys, join_path(use.path.keys)
        if use.binding:
            known = schemas.fields(self.resolver.resolve(keys[:1], use.binding).schema or {})
            return f"There is no {name}." + (f" Here, {keys[0]} has {', '.join(known)}." if known else "")
        if len(keys) == 2 and keys[0] == BLOCKS_ROOT:
            return f"There is no block {name}."
        if len(keys) == 2 and keys[0] == HEADERS_ROOT:
            return f"Your team has declared no header {keys[1]}."
        if keys[0] == "$env":
            return f"There is no variable {name}. A template cannot read the environment."
        if keys[0] == "loop":
            return f"{name} has a value only inside a for loop."
        return f"There is no variable {name}."

    def _unreadable_by_query(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        if not use.in_query or symbol.keys[0] == FETCHED_ROOT:
            return None
        return Diagnosis("unknown-variable", f"JMESPath reads only context variables, and {_name(use)} is not one.")

    def _family(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        if symbol.keys not in FAMILIES or use.in_query or not self._needs_a_member(use, symbol.keys):
            return None
        members = list(schemas.fields(symbol.schema or {}))
        example = join_path((*symbol.keys, "title" if "title" in members else members[0] if members else "name"))
        return Diagnosis(
            "unknown-variable", f"{_name(use)} is a family of variables. Name one of them, like {example}."
        )

    def _out_of_scope(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        is_own_block = isinstance(use.path, BlockName) and use.block in self._catalog.blocks
        if (is_own_block and not self._kind.is_field) or is_in_scope(symbol.keys, self._kind, self._runs):
            return None
        is_covered = use.block in BUILTIN_BLOCKS and BUILTIN_BLOCKS[use.block].family in use.narrowed
        message = f"{_name(use)} is {self._always_empty(runs_with(symbol.keys))}"
        return Diagnosis(
            "out-of-scope", message, severity="error" if use.printed_unguarded and not is_covered else "warning"
        )

    def _always_empty(self, works_in: frozenset[str]) -> str:
        noun, works = self._kind.noun, "prompt" if works_in == ALL_RUNS else list_runs(works_in)
        if self._kind.is_field:
            noun += ", which sees only headers and context variables"
        elif self._kind.has_messages:
            return f"always empty in {noun}. It works in {works} templates. To send it yourself, make it an input."
        elif self._kind.name not in ALL_RUNS:
            return f"always empty here: this role has only {list_runs(self._runs)} runs. It works in {works} runs."
        return f"always empty in {noun}. It works in {works} templates."

    def _secret(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        if not symbol.is_secret or self._kind.is_field:
            return None
        message = f"{_name(use)} is a secret, which a model must not see. Use it only in fetchers and credentials."
        return Diagnosis("secret-in-prompt", message)

    def _block(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        if use.block not in self._catalog.blocks:
            return None
        lacking = (
            family
            for family in RUN_FAMILIES - self._tree.inputs.properties.keys()
            if not is_in_scope((family,), self._kind, self._runs)
        )
        for family in sorted(lacking, key=lambda each: (each in use.narrowed, each)):
            if variable := self.graph.prints_unguarded(use.block, family):
                message = f"{_name(use)} prints {variable}, which is {self._always_empty(RUNS_OF_ROOT[family])}"
                printed_unguarded = use.printed_unguarded and family not in use.narrowed
                return Diagnosis("out-of-scope", message, severity="error" if printed_unguarded else "warning")
        if cycle := self.graph.cycle(use.block):
            return Diagnosis("block-cycle", f"{_name(use)} leads back to itself: {' → '.join(cycle)}.")
        return None

    def _legacy(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        if use.path.root not in ALIASES:
            return None
        current = join_path(symbol.keys)
        return Diagnosis("legacy-alias", f"{_name(use)} is an old name for {current}.", current)

    def _maybe_empty(self, use: Use, symbol: Symbol) -> Diagnosis | None:
        if not use.printed_unguarded or use.block:
            return None
        variable, runs = variable_holding(symbol.keys), runs_with(symbol.keys)
        conditions = [] if self._runs <= runs else [f"in {list_runs(runs)} runs"]
        if variable and variable.only:
            conditions.append(variable.only)
        if not conditions:
            return None
        advice = "Give it a default, or put it inside an if."
        return Diagnosis("maybe-empty", f"{_name(use)} has a value only {', '.join(conditions)}. {advice}")

    @cached_property
    def graph(self) -> BlockGraph:
        return BlockGraph(self._tree, self._catalog.blocks)


def _name(use: Use) -> str:
    return join_path(use.path.keys)
