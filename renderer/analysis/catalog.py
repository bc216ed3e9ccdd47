"""What a team has declared, and so which names exist."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from ..language import schemas
from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..language.kinds import ALL_RUNS, Kind, require_run_kind
from ..language.schemas import ANYTHING, TEXT, Schema, described, record, with_field
from ..language.variables import (
    ALIASES,
    BLOCKS_ROOT,
    FAMILIES,
    FETCHED_ROOT,
    HEADERS_ROOT,
    VARIABLE_AT,
    VARIABLES,
    variable_holding,
)
from ..syntax.parser import HasTree
from ..syntax.tokens import is_name, is_root

_RESERVED_ROOTS = {BLOCKS_ROOT: "blocks", HEADERS_ROOT: "request headers", FETCHED_ROOT: "fetched values"}


def _builtin_schema() -> Schema:
    schema = record({})
    for variable in VARIABLES:
        leaf = described(TEXT if variable.schema is None else variable.schema, variable.description)
        schema = with_field(schema, variable.name.split("."), leaf)
    return schema


_BUILTIN_SCHEMA = _builtin_schema()


class Catalog:
    """A team's declarations, with each schema in JSON Schema.

    `runs` are the kinds of run in which `system` and `developer` templates are sent.
    """

    def __init__(
        self,
        blocks: Mapping[str, HasTree] | None = None,
        headers: Schema | None = None,
        context_variables: Mapping[str, Schema] | None = None,
        variables: Mapping[str, Schema] | None = None,
        runs: Iterable[str] | None = None,
        block_descriptions: Mapping[str, str] | None = None,
    ) -> None:
        self.blocks = blocks or {}
        self.headers = headers
        self.context_variables = context_variables
        self.variables = variables or {}
        self.runs = frozenset(runs or ()) or ALL_RUNS
        self.block_descriptions = block_descriptions or {}
        for run in self.runs:
            require_run_kind(run)

    def runs_of(self, kind: Kind) -> frozenset[str]:
        """Return the kinds of run in which a template of this kind may be rendered."""
        if kind.name in ALL_RUNS:
            return frozenset({kind.name})
        return ALL_RUNS if kind.is_block or kind.is_field or kind.has_messages else self.runs

    @cached_property
    def schema(self) -> Schema:
        """Return one schema of every name that exists, without short forms and legacy aliases."""
        roots = {
            **schemas.fields(_BUILTIN_SCHEMA),
            BLOCKS_ROOT: self._blocks_schema(),
            HEADERS_ROOT: self._headers_schema(),
            FETCHED_ROOT: ANYTHING if self.context_variables is None else record(self.context_variables),
        }
        # Shorter names first, so that `customer.name` joins a declared `customer` and is not replaced by it.
        for name in sorted(self.variables, key=lambda each: each.count(".")):
            root = name.partition(".")[0]
            branch = record({root: roots[root]} if root in roots else {})
            roots |= schemas.fields(with_field(branch, name.split("."), self.variables[name]))
        return record(roots)

    def has(self, root: str) -> bool:
        """Return whether a built-in or team variable starts with this name, so that an input would hide it."""
        return root in schemas.fields(self.schema) or root in ALIASES or root in (self.context_variables or ())

    def _blocks_schema(self) -> Schema:
        descriptions = dict.fromkeys(self.blocks, "One of your team's blocks.")
        descriptions |= {name: block.description for name, block in BUILTIN_BLOCKS.items()}
        descriptions |= {name: text for name, text in self.block_descriptions.items() if text and name in descriptions}
        return record({name: described(TEXT, text) for name, text in descriptions.items()})

    def _headers_schema(self) -> Schema:
        if self.headers is None or "properties" not in self.headers:
            return self.headers or ANYTHING
        return {
            **self.headers,
            "properties": {name.lower(): each for name, each in schemas.fields(self.headers).items()},
        }


def variable_name_error(name: str) -> str | None:
    """Return why a team may not declare a variable of this name, or None if it may."""
    root, *rest = keys = tuple(name.split("."))
    if root.startswith("$"):
        return "Names that start with $ are reserved."
    if not is_root(root) or not all(is_name(key) and not key.isdigit() for key in rest):
        return "Use letters, digits, _ and -, starting with a letter, with dots between the parts: customer.name."
    if root in _RESERVED_ROOTS:
        return f"Names under {root} are kept for {_RESERVED_ROOTS[root]}."
    if root in ALIASES:
        return f"{root} is an old name for {VARIABLE_AT[ALIASES[root]].name}."
    if keys in FAMILIES:
        return f"{name} is a family of built-in variables. You can add to it, as in {name}.notes."
    builtin = variable_holding(keys)
    return f"{builtin.name} is a built-in variable." if builtin and not builtin.is_unlisted else None


def block_name_error(name: str) -> str | None:
    """Return why a block of this name could not be used as `{{ context.<name> }}`, or None if it could."""
    return None if is_name(name) else "A block's name can hold only letters, digits and _, with - between them."
