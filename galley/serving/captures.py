"""What may be kept of a real render."""

from collections.abc import Iterator
from typing import Any

from galley.records import WITH_FIELD_TEMPLATES
from galley.records.record_type import Fields
from galley.serving.rendering import Served
from galley.serving.store import Store
from renderer import Template

Keys = tuple[str, ...]
# The key, among a capture's values, that lists the fetched paths which it kept and dropped. No template can read it.
_PRUNING = "$pruning"


def without_secrets(store: Store, served: Served) -> dict[str, Any]:
    """Return what a capture stores: no secret header, and only the parts of fetched values that the prompt uses."""
    declarations = store.declarations
    used = {_keys(name) for name in served.selection.uses if declarations.context_variables_in([name])}
    # A value that only field templates use may be a key, so drop it even if the prompt uses the object around it.
    sent_on = {_keys(name) for name in _names_in_fields(store)} - used
    fetched = _pruned(served.values["contextVariable"], used, sent_on)
    given = {name: value for name, value in served.values.get("global", {}).items() if value is not None}
    return {
        "values": {
            **served.values,
            "contextVariable": fetched,
            "global": {**served.context.generated_globals(), **given},
            **({_PRUNING: {"kept": _dotted(used), "dropped": _dotted(sent_on)}} if used else {}),
        },
        "inputs": served.inputs,
        "agent": served.request.agent,
        "run": served.run,
        "messages": served.messages,
        "versions": served.reply["versions"],
        "warnings": [notice.message for notice in served.notices],
    }


def was_left_out(captured: Fields, name: str) -> bool:
    """Tell whether a capture may lack a fetched value that the real render had."""
    pruning = captured.get(_PRUNING)
    kept, dropped = (_paths(pruning.get(part) if isinstance(pruning, dict) else None) for part in ("kept", "dropped"))
    keys = _keys(name)
    return not all(_is_wanted(keys[:length], kept, dropped) for length in range(1, len(keys) + 1))


def _dotted(paths: set[Keys]) -> list[str]:
    return sorted(".".join(keys) for keys in paths)


def _paths(dotted: Any) -> set[Keys]:
    """Read what `_dotted` wrote. A scenario's captured values can be edited, so it may be anything."""
    return {tuple(filter(None, str(each).split("."))) for each in dotted} if isinstance(dotted, list) else set()


def _keys(name: str) -> Keys:
    """Return a path among the context variables, as far as its first list."""
    keys = tuple(name.partition("[")[0].split("."))
    return keys[1:] if keys[0] == "contextVariable" else keys


def _is_wanted(path: Keys, kept: set[Keys], dropped: set[Keys]) -> bool:
    leads_to_one = any(each[: len(path)] == path for each in kept)
    return leads_to_one or (path not in dropped and any(path[: len(each)] == each for each in kept))


def _pruned(value: Any, kept: set[Keys], dropped: set[Keys], here: Keys = ()) -> Any:
    if not isinstance(value, dict):
        return value
    wanted = (key for key in value if _is_wanted((*here, key), kept, dropped))
    return {key: _pruned(value[key], kept, dropped, (*here, key)) for key in wanted}


def _names_in_fields(store: Store) -> Iterator[str]:
    for record_type in WITH_FIELD_TEMPLATES:
        for row in store.rows(record_type.section):
            for _, kind, source in record_type.sources_in(row):
                yield from Template(source, kind).uses
