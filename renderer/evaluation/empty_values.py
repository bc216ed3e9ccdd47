"""Build the `empty-value` warnings: which tags printed nothing, and which record lacks the value."""

from collections.abc import Mapping

from ..analysis.catalog import Catalog
from ..analysis.rules import Rules
from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..language.problems import Finding, Problem, locate
from ..language.values import Keys, as_text, child
from ..language.variables import BLOCKS_ROOT, FAMILIES, FETCHED_ROOT, HEADERS_ROOT, RUNS_OF_ROOT, variable_holding
from ..syntax.parser import Tree
from ..syntax.tokens import join_path
from ..syntax.uses import Use
from .scope import Scope

# For each family that is a stored record: its noun in messages, and the field that holds its name.
_RECORDS: dict[Keys, tuple[str, str]] = {
    ("task",): ("task", "title"),
    ("cron", "task"): ("task", "title"),
    ("project",): ("project", "name"),
    ("agent",): ("agent", "name"),
    ("role_local",): ("role", "name"),
    ("routine",): ("routine", "name"),
    ("ability",): ("ability", "name"),
}
_FIELD_LABELS = {"repo url": "repository", "working dir": "working directory", "mcp servers": "MCP servers"}


def find_empty_values(tree: Tree, empty_tags: Mapping[int, str], scope: Scope, catalog: Catalog) -> list[Problem]:
    """`empty_tags` has the start of each tag that printed nothing, with the name that its piece gives."""
    if not empty_tags:
        return []
    rules, findings = Rules(tree, catalog), []
    for start, named in empty_tags.items():
        unguarded = [each for each in tree.uses_by_tag[start] if each.printed_unguarded]
        unguarded += tree.locals_needed[start]
        use = next((each for each in unguarded if join_path(each.path.keys) == named), unguarded[0])
        symbol, diagnosis = rules.check_use(use)
        is_in_this_run = bool(use.binding) or _is_visible(symbol.keys, scope)
        if (diagnosis is None or diagnosis.code == "maybe-empty") and is_in_this_run:
            name = join_path(use.path.keys)
            message = f"{name} is empty: {_own_reason(use) if use.binding else _reason(symbol.keys, scope)}."
            findings.append(Finding("empty-value", message, use.start, use.end, name=name))
    return locate(tree.source, findings)


def _own_reason(use: Use) -> str:
    if not use.is_local:
        return "the inputs have no value for it"
    return f"{use.path.root} has no {join_path(use.path.steps)}" if use.path.steps else "it was given no value"


def _is_visible(keys: Keys, scope: Scope) -> bool:
    builtin = BUILTIN_BLOCKS.get(str(keys[1])) if keys[0] == BLOCKS_ROOT and keys[1:] else None
    root = builtin.family if builtin else keys[0]
    return root not in RUNS_OF_ROOT or root in scope.visible_roots


def _reason(keys: Keys, scope: Scope) -> str:
    root = keys[0]
    if root == BLOCKS_ROOT:
        builtin = BUILTIN_BLOCKS.get(str(keys[1]))
        if builtin is None or scope.has_any(builtin.data):
            return "the block prints nothing for these records"
        return _reason(tuple(builtin.data[0].split(".")), scope)
    if root == HEADERS_ROOT:
        return f"the request has no {keys[1]} header"
    if root == FETCHED_ROOT and len(keys) > 1:
        return f"the context variable {keys[1]} has " + (f"no {join_path(keys[2:])}" if keys[2:] else "no value")
    family = keys[:2] if keys[:2] in FAMILIES else keys[:1]
    variable = variable_holding(keys)
    if family in _RECORDS and family != keys and scope.look_up(family):
        return _record_lacks(family, keys[len(family) :], scope)
    if root == "git" and scope.look_up(("project",)) and not scope.look_up(("project", "repo_url")):
        return _record_lacks(("project",), ("linked repository",), scope)
    if root == "git" and scope.look_up(("project", "repo_url")):
        return "this run was given no value for it"
    if keys[:2] == ("available", "routines"):
        return "the team has no active routine"
    if variable and variable.only:
        return f"it has a value only {variable.only}"
    if family in _RECORDS:
        return f"no {_RECORDS[family][0]} is picked"
    if root in ("available", "memories"):
        owner = ("project",) if root == "memories" else ("agent",)
        return _record_lacks(owner, keys[1:] or keys, scope) if scope.look_up(owner) else f"no {owner[0]} is picked"
    return "this run was given no value for it"


def _record_lacks(family: Keys, field: Keys, scope: Scope) -> str:
    noun, naming_field = _RECORDS[family]
    title = as_text(child(scope.look_up(family), naming_field))
    label = " ".join(map(str, field)).replace("_", " ") if len(field) == 1 else join_path(field)
    return f"the {noun}{f' “{title}”' if title else ''} has no {_FIELD_LABELS.get(label, label)}"
