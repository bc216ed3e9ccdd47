"""The names that a team adds to the language: variables, headers and context variables."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

from galley.errors import Refused
from galley.serving.fetchers import Fetcher
from galley.serving.labels import overlap
from galley.text.schemas import Schema, check_value
from renderer import BLOCKS_ROOT, VARIABLES, Catalog, Problem, Template, variable_name_error


@dataclass(frozen=True)
class Declaration:
    name: str
    description: str = ""
    schema: Schema = field(default_factory=dict)
    sample: Any = None
    default: Any = None
    secret: bool = False
    required: bool = False
    fetcher: Fetcher | None = None

    @classmethod
    def read(cls, row: Mapping[str, Any]) -> Self:
        given = {each.name: row[each.name] for each in fields(cls) if row.get(each.name) is not None}
        return cls(**given, fetcher=Fetcher(row) if row.get("url") else None)

    def check(self, what: str, value: Any) -> None:
        """Refuse a value that does not fit the schema. `what` names it in the message."""
        try:
            check_value(value, self.schema, discreet=self.secret)
        except ValueError as error:
            raise Refused(str(error).replace("This", what, 1)) from None

    @property
    def described_schema(self) -> Schema:
        described = {"description": self.description} if self.description else {}
        return {**self.schema, **described, "writeOnly": self.secret}


class _TeamCatalog(Catalog):
    """Adds blocks to a team's declarations, whose schema is then built once and not for each render with a hole."""

    def __init__(
        self,
        declared: Catalog,
        blocks: Mapping[str, Template] | None,
        block_descriptions: Mapping[str, str] | None,
        runs: Collection[str] | None,
    ) -> None:
        super().__init__(
            blocks, declared.headers, declared.context_variables, declared.variables, runs, block_descriptions
        )
        self._declared = declared

    @cached_property
    def schema(self) -> Schema:
        shared = self._declared.schema
        return {**shared, "properties": {**shared["properties"], BLOCKS_ROOT: self._blocks_schema()}}


@dataclass(frozen=True)
class Declarations:
    variables: Mapping[str, Declaration]
    headers: Mapping[str, Declaration]
    context_variables: Mapping[str, Declaration]

    @classmethod
    def read(cls, *groups: Iterable[Mapping[str, Any]]) -> Self:
        return cls(*({row["name"]: Declaration.read(row) for row in rows} for rows in groups))

    @cached_property
    def paths(self) -> set[str]:
        """The full name of each declaration, as a template writes it."""
        return {
            *self.variables,
            *(f"headers.{name}" for name in self.headers),
            *(f"contextVariable.{name}" for name in self.context_variables),
        }

    @cached_property
    def unlisted(self) -> list[str]:
        """The unlisted built-in variables, but for those whose names the team has taken for its own."""
        return [each.name for each in VARIABLES if each.is_unlisted and not overlap(self.variables, [each.name])]

    def unlisted_in(self, uses: Iterable[str]) -> list[str]:
        """Return the unlisted variables that these names read. To test or print a family reads none of them."""
        members = [name for name in uses if "." in name]
        return [name for name in self.unlisted if overlap(members, [name])]

    @cached_property
    def sendable(self) -> dict[str, Declaration | None]:
        """Each variable that a caller can send in `values`. A built-in one has no declaration."""
        fetched = {f"contextVariable.{name}": each for name, each in self.context_variables.items()}
        return {**{each.name: None for each in VARIABLES if each.name[0] != "$"}, **self.variables, **fetched}

    @cached_property
    def families(self) -> set[str]:
        """The names under which `values` nests variables."""
        names = (name.rsplit(".", cut)[0] for name in self.sendable for cut in range(1, name.count(".") + 1))
        return {"contextVariable", *names} - self.sendable.keys()

    def catalog(
        self,
        blocks: Mapping[str, Template] | None = None,
        block_descriptions: Mapping[str, str] | None = None,
        runs: Collection[str] | None = None,
    ) -> Catalog:
        """Return a closed catalog: a header or context variable that the team has not declared is unknown."""
        return _TeamCatalog(self._without_blocks, blocks, block_descriptions, runs)

    @cached_property
    def _without_blocks(self) -> Catalog:
        return Catalog(
            variables=_schemas(self.variables),
            headers={"type": "object", "properties": _schemas(self.headers)},
            context_variables=_schemas(self.context_variables),
        )

    def headers_in(self, uses: Iterable[str]) -> set[str]:
        return {name.split(".")[1] for name in uses if name.startswith("headers.")} & self.headers.keys()

    def context_variables_in(self, uses: Iterable[str]) -> set[str]:
        """Return the declared context variables among these names, in the long form or the short."""
        found = set()
        for root, *rest in (name.partition("[")[0].split(".") for name in uses):
            if root == "contextVariable":
                found |= set(rest[:1] or self.context_variables)
            elif root in self.context_variables and has_short_form(root):
                found.add(root)
        return found & self.context_variables.keys()


def has_short_form(name: str) -> bool:
    """Tell whether `{{ name }}` may stand for `{{ contextVariable.name }}`: not if it clashes with a built-in name."""
    return not variable_name_error(name)


def _schemas(declared: Mapping[str, Declaration]) -> dict[str, Schema]:
    return {name: declaration.described_schema for name, declaration in declared.items()}


class Declarable(NamedTuple):
    section: str
    noun: str
    name: str


def unknown_names(template: Template, problems: Iterable[Problem]) -> set[str]:
    """Return the names that these problems find unknown, but for the fields of a loop's item."""
    roots = {name.partition(".")[0] for name in template.uses}
    return {each.name for each in problems if each.code == "unknown-variable" and each.name.partition(".")[0] in roots}


def declaration_for(unknown: str, declared: Declarations) -> Declarable | None:
    """Return the record that would make an unknown name known, if one could."""
    root, *rest = unknown.split(".")
    # An unknown field of a declared name is a typo, or belongs in that name's schema.
    if declared.context_variables_in([unknown]) or any(unknown.startswith(f"{name}.") for name in declared.variables):
        return None
    if root == "headers" and len(rest) == 1:
        return Declarable("headers", "header", rest[0])
    if root == "contextVariable" and rest:
        return Declarable("context-variables", "context variable", rest[0])
    return None if variable_name_error(unknown) else Declarable("team-variables", "team variable", unknown)
