"""Sorts the `values` that a caller brings into inputs, variables, and keys that nothing uses."""

from collections.abc import Collection, Container, Iterator, Set
from functools import cached_property
from typing import Any

from galley.errors import Refused
from galley.records.record_type import Fields
from galley.records.versions import check_inputs
from galley.serving.context_variables import Notice, uses_with_fetchers
from galley.serving.declarations import Declarations
from galley.serving.labels import overlap
from galley.serving.selection import Selection
from galley.serving.values import Values, look_up
from galley.text.tidying import shorten
from renderer import BLOCKS_ROOT, nearest

_OWN_WAY_IN = {"headers": "Send them as headers.", "$conversation": "Send conversation_id."}
_MOST_WARNINGS = 50
_LIKENESS_OF_A_TYPO = 0.7


class SortedValues:
    """A value that the render uses must be right. Any other is ignored, so that callers outlive a rollback."""

    def __init__(self, values: Fields, selection: Selection, declarations: Declarations, uses: Set[str]) -> None:
        """`uses` are the names in the templates, and in any credentials that are to be resolved."""
        self._selection, self._declarations, self._uses = selection, declarations, uses
        self.inputs = {name: value for name, value in values.items() if name in selection.inputs}
        self.variables: Values = {}
        self._unused: list[str] = []
        # A key is both an input and a variable where only some of a prompt's templates hide that variable.
        rest = {name: value for name, value in values.items() if name not in self.inputs or self._is_used(name)}
        for keys, value in leaves(rest, declarations.families):
            self._take(keys, value)

    @cached_property
    def _used(self) -> set[str]:
        """The variables that the render reads, by the names under which a caller sends them."""
        declared, own = self._declarations, self._selection.variables_used
        indirect = uses_with_fetchers(declared, own | (self._uses - self._selection.uses), {})
        return {
            *(name for name in own if name.partition(".")[0] != BLOCKS_ROOT),
            *(name.removeprefix("cron.") for name in own if name.startswith("cron.task.")),
            *(f"contextVariable.{name}" for name in declared.context_variables_in(indirect)),
            *(f"headers.{name}" for name in declared.headers_in(indirect)),
        }

    def _is_used(self, name: str) -> bool:
        if name in self._declarations.sendable:
            return overlap(self._used, [name])
        # To test a family, as in `{% if task %}`, is no use of a member that it does not have.
        return any(f"{used}.".startswith((f"{name}.", f"{name}[")) for used in self._used)

    def _take(self, keys: tuple[str, ...], value: Any) -> None:
        name = ".".join(keys)
        try:
            self._check(name, keys[-1], value)
        except Refused:
            if self._is_used(name):
                raise
            self._unused.append(name)
            return
        family = self.variables
        for key in keys[:-1]:
            family = family.setdefault(key, {})
        family[keys[-1]] = value

    def _check(self, name: str, key: str, value: Any) -> None:
        known = self._declarations.sendable
        if name in _OWN_WAY_IN:
            raise Refused(f"values cannot carry {name}. {_OWN_WAY_IN[name]}")
        if "." in key:
            raise Refused(f'values are nested: write {{"git": {{"branch": …}}}}, not a key such as {key}.')
        if name in self._declarations.families:
            raise Refused(f"values.{name} must be an object: it is a family of variables.")
        if name not in known:
            is_fetched = name in self._declarations.context_variables
            raise _no_such(name, f"contextVariable.{name}" if is_fetched else None)
        if (declaration := known[name]) and value is not None:
            declaration.check(f"values.{name}", value)

    def check(self, inputs: Fields, values: Fields) -> list[Notice]:
        """Refuse a typo, or a missing or wrong input, given all that the render has. Return the warnings."""
        unused = self._unused[:_MOST_WARNINGS]
        lacking = [*self._lacking(inputs, values)] if unused else []
        for name in unused:
            if near := meant_by(name, lacking):
                raise _no_such(name, near)
        for snapshot in self._selection.snapshots:
            if missing := sorted(snapshot.parsed.inputs.required - inputs.keys()):
                raise Refused(f"{snapshot.name} requires {', '.join(missing)}, which values does not have.")
            try:
                check_inputs(inputs, snapshot.parsed.inputs)
            except ValueError as error:
                raise Refused(str(error).replace("This", f"An input of {snapshot.name}", 1)) from None
        names = (shorten(name, 200) for name in unused)
        return [Notice("unused-value", name, f"values has {name}, which this render does not use.") for name in names]

    def _lacking(self, inputs: Fields, values: Fields) -> Iterator[str]:
        """Yield each input, variable and family that the templates use and that has no value."""
        selection = self._selection
        yield from (name for each in selection.snapshots for name in each.parsed.inputs_used if name not in inputs)
        for name in (*self._declarations.sendable, *sorted(self._declarations.families)):
            if not name.startswith("global") and look_up(values, name) is None and self._is_used(name):
                yield name


def meant_by(key: str, lacking: Collection[str]) -> str | None:
    """Return the name, among those that a render uses and has no value for, that an unused key is a slip for."""
    misplaced = (name for name in lacking if name.endswith(f".{key}"))
    return next(misplaced, None) or nearest(key, lacking, _LIKENESS_OF_A_TYPO)


def _no_such(name: str, near: str | None) -> Refused:
    advice = f" Did you mean {near}?" if near else ""
    return Refused(f"values has {shorten(name, 200)}, which is not a variable.{advice}")


def leaves(
    values: Fields, families: Container[str], keys: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield each value that is not a family of variables, with the keys that lead to it."""
    for key, value in values.items():
        if isinstance(value, dict) and "." not in key and ".".join((*keys, key)) in families:
            yield from leaves(value, families, (*keys, key))
        else:
            yield (*keys, key), value
