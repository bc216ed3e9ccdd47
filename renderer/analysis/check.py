"""Report a template's problems with their fixes, and describe each name in it."""

from typing import Literal, NamedTuple

from ..language import schemas
from ..language.kinds import ALL_RUNS
from ..language.problems import Finding, Problem, escape_fix, input_fix, locate, rename_fix
from ..language.variables import (
    variable_holding,
)
from ..syntax.bindings import ABOUT
from ..syntax.expressions import BlockName
from ..syntax.parser import Tree
from ..syntax.tokens import join_path
from ..syntax.uses import Use
from .caching import CacheBreakers
from .catalog import Catalog
from .other_tools import OtherTools
from .resolver import Symbol
from .rules import Diagnosis, Rules, runs_with
from .unclosed_json import unclosed_json
from .unlike_jinja import unlike_jinja

Status = Literal["valid", "block", "unknown", "out-of-scope", "legacy"]

_STATUS_OF_CODE: dict[str, Status] = {
    "unknown-variable": "unknown",
    "out-of-scope": "out-of-scope",
    "secret-in-prompt": "out-of-scope",
    "legacy-alias": "legacy",
    "syntax": "unknown",
}


class Reference(NamedTuple):
    start: int
    end: int
    name: str
    status: Status
    description: str


class Analysis(NamedTuple):
    problems: list[Problem]
    references: list[Reference]


class Checker:
    def __init__(self, tree: Tree, catalog: Catalog) -> None:
        self._tree, self._kind, self._catalog = tree, tree.kind, catalog
        self._rules = Rules(tree, catalog)

    def analyse(self) -> Analysis:
        source, findings, references = self._tree.source, self._syntax_findings(), []
        is_standing = self._kind.name in ("system", "developer")
        caching = CacheBreakers(self._tree, self._catalog, self._rules.graph) if is_standing else None
        for use in self._tree.uses:
            symbol, diagnosis = self._rules.check_use(use)
            if not diagnosis and caching and (message := caching.message(use)):
                diagnosis = Diagnosis("cache-breaker", message)
            start, end = use.start, use.end
            status: Status = "block" if use.block else "valid"
            if diagnosis:
                findings.append(self._finding(use, diagnosis))
                status = _STATUS_OF_CODE.get(diagnosis.code, status)
            references.append(Reference(start, end, source[start:end], status, self._description(use, symbol)))
        return Analysis(locate(source, findings), references)

    def _finding(self, use: Use, diagnosis: Diagnosis) -> Finding:
        code, message, replacement, severity = diagnosis
        fixes = [rename_fix(use.start, use.end, replacement)] if replacement else []
        if self._could_be_an_input(use, diagnosis):
            fixes.append(input_fix(use.start, use.path.root))
        if code == "unknown-variable" and use.tag.kind == "output" and not self._tree.is_jinja:
            fixes.append(escape_fix(use.tag.start))
        return Finding(code, message, use.start, use.end, tuple(fixes), join_path(use.path.keys), severity)

    def _could_be_an_input(self, use: Use, diagnosis: Diagnosis) -> bool:
        """Tell whether to offer an input of the path's first name, which would hide any variable of that name."""
        root = use.path.root
        if self._kind.is_field or use.binding or use.in_query or isinstance(use.path, BlockName) or root[0] == "$":
            return False
        if self._kind.has_messages and diagnosis.code == "out-of-scope":
            return not use.block
        if diagnosis.code != "unknown-variable":
            return False
        if not use.path.steps or not self._catalog.has(root):
            return True
        return self._kind.has_messages and not (diagnosis.replacement and runs_with((root,)) == ALL_RUNS)

    def _syntax_findings(self) -> list[Finding]:
        findings = [*OtherTools(self._tree, self._rules.has_value).findings(), *unclosed_json(self._tree)]
        return findings if self._tree.is_jinja else [*findings, *unlike_jinja(self._tree, self._rules.resolver)]

    def _description(self, use: Use, symbol: Symbol) -> str:
        if symbol.schema is None:
            return ""
        own = schemas.description_of(symbol.schema)
        if use.binding and use.binding.origin == "input" and self._catalog.has(use.path.root):
            return f"{own or ABOUT['input']} It hides Galley's own {use.path.root} here."
        if own or not use.binding:
            variable = variable_holding(symbol.keys)
            return own or (f"Part of {variable.name}. {variable.description}" if variable else "")
        if use.binding.source and use.binding.origin != "value":
            return f"From the loop over {join_path(use.binding.source.keys)}."
        return ABOUT.get(use.binding.origin, "From the loop.")
