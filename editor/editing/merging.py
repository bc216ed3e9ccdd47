"""Two people's edits of one version, put together: its text and each of its settings."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from galley.text import json_text
from galley.text.merge import Merged, merge
from renderer import JINJA, JINJA_OPTIONS

Content = Mapping[str, str]
_MISSING: Any = ...


def merge_content(base: Content, mine: Content, theirs: Content) -> tuple[dict[str, str], int]:
    """Return the merged content, and in how many places both changed the same thing. It has `mine` there."""
    merged = {name: _MERGES.get(name, merge)(base[name], mine[name], theirs[name]) for name in base}
    content = {name: each.text for name, each in merged.items()}
    if content["syntax"] != JINJA:
        content["options"] = ""
    return content, sum(each.clashes for each in merged.values())


def _merge_names(base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Keep each name that either added, and drop each that either removed."""
    return [name for name in dict.fromkeys([*theirs, *mine]) if name not in base or (name in mine and name in theirs)]


def _merge_options(base: str, mine: str, theirs: str) -> Merged:
    names = _merge_names(base.split(), mine.split(), theirs.split())
    return Merged(" ".join(option for option in JINJA_OPTIONS if option in names), 0)


def _merge_inputs(base: str, mine: str, theirs: str) -> Merged:
    """Merge key by key. Line by line, two inputs that were both added at the end would clash."""
    if base in (mine, theirs):
        return Merged(theirs if mine == base else mine, 0)
    try:
        schemas = [_schema_in(text) for text in (base, mine, theirs)]
    except ValueError:
        return merge(base, mine, theirs)
    required = _merge_names(*(schema.pop("required") for schema in schemas))
    merged, clashes = _merge_values(*schemas)
    if required := [name for name in required if name in merged["properties"]]:
        merged["required"] = required
    return Merged(json_text.replacement(theirs, merged), clashes)


def _schema_in(text: str) -> dict[str, Any]:
    """Return typed inputs with all the keys that a merge reads, or raise ValueError if they have no such shape."""
    match json_text.parse(text) or {}:
        case dict(typed):
            schema = {"type": "object", "properties": {}, "required": []} | typed
            names = schema["required"]
            is_list_of_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
            if is_list_of_names and isinstance(schema["properties"], dict):
                return schema
    raise ValueError("These inputs are not the schema of an object.")


def _merge_values(base: Any, mine: Any, theirs: Any) -> tuple[Any, int]:
    if _same(mine, base):
        return theirs, 0
    if _same(theirs, base) or _same(theirs, mine):
        return mine, 0
    if not isinstance(mine, dict) or not isinstance(theirs, dict):
        return mine, 1
    sides = (base if isinstance(base, dict) else {}, mine, theirs)
    merged = {key: _merge_values(*(side.get(key, _MISSING) for side in sides)) for key in theirs | mine}
    kept = {key: value for key, (value, _) in merged.items() if value is not _MISSING}
    return kept, sum(clashes for _, clashes in merged.values())


def _same(one: Any, other: Any) -> bool:
    """Compare as JSON, since Python takes 1, 1.0 and true for equal, and a prompt does not."""
    return one is other if _MISSING in (one, other) else json.dumps(one) == json.dumps(other)


_MERGES: Mapping[str, Callable[[str, str, str], Merged]] = {"options": _merge_options, "inputs": _merge_inputs}
