"""Giving a render its context variables: only those that it uses, each after those that it depends on."""

from collections.abc import Callable, Iterable, Sequence, Set
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from galley.errors import Refused
from galley.records.record_type import Fields
from galley.serving.declarations import Declarations
from galley.serving.fetchers import Fetcher, FetchFailed, Outgoing
from galley.serving.values import Values
from renderer import RenderContext

Call = tuple[Fetcher, Outgoing]
# Makes calls at the same time, and gives each one's value or its FetchFailed.
Send = Callable[[Sequence[Call]], Sequence[Any]]


class Notice(NamedTuple):
    code: str
    variable: str
    message: str
    template: str = ""


def fetch_nothing(calls: Sequence[Call]) -> list[Any]:
    return [FetchFailed(f"only the server fetches, so pass values.contextVariable.{each.name}") for each, _ in calls]


def dependencies(declarations: Declarations, wanted: Iterable[str], given: Fields) -> dict[str, set[str]]:
    """Map each context variable that `wanted` needs to those that its fetcher uses."""
    graph: dict[str, set[str]] = {}
    pending = list(wanted)
    for name in pending:
        if name not in graph and name not in given:
            fetcher = declarations.context_variables[name].fetcher
            graph[name] = declarations.context_variables_in(fetcher.uses) - given.keys() if fetcher else set()
            pending += graph[name]
    return graph


def uses_with_fetchers(declarations: Declarations, uses: Set[str], given: Fields) -> set[str]:
    """Return these names, and those used by the fetchers that they trigger."""
    graph = dependencies(declarations, declarations.context_variables_in(uses), given)
    return {*uses}.union(*(fetcher.uses for name in graph if (fetcher := declarations.context_variables[name].fetcher)))


def gather(
    declarations: Declarations, uses: Set[str], given: Fields, headers: Fields, send: Send
) -> tuple[Values, list[Notice]]:
    found, warnings = dict(given), []
    context = RenderContext({"headers": headers, "contextVariable": found})

    def fall_back(name: str, code: str, why: str) -> None:
        outcome = "it has no default" if found[name] is None else "its default is used"
        warnings.append(Notice(code, f"contextVariable.{name}", f"{name} was not fetched: {why}; {outcome}."))

    order = TopologicalSorter(dependencies(declarations, declarations.context_variables_in(uses), given))
    order.prepare()
    while ready := order.get_ready():
        calls = []
        for name in sorted(ready):
            found[name] = declarations.context_variables[name].default
            if not (fetcher := declarations.context_variables[name].fetcher):
                continue
            if lacking := fetcher.lacks(context):
                fall_back(name, "fetcher-skipped", f"there is no {' or '.join(lacking)}")
                continue
            try:
                calls.append((fetcher, fetcher.request(context)))
            except Refused as error:
                # Keep only the error's first sentence: the rest is advice for whoever writes the field.
                fall_back(name, "fetcher-failed", str(error).removeprefix(f"{name}, ").partition(". ")[0].rstrip("."))
        for (fetcher, _), outcome in zip(calls, send(calls) if calls else (), strict=True):
            if isinstance(outcome, FetchFailed):
                fall_back(fetcher.name, "fetcher-failed", str(outcome))
            else:
                found[fetcher.name] = outcome
        order.done(*ready)
    return found, warnings


class FetcherCycle(ValueError):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(f"Fetchers cannot wait for each other: {' → '.join(names)}.")
        self.names = names


def check_for_cycle(declarations: Declarations) -> None:
    try:
        TopologicalSorter(dependencies(declarations, declarations.context_variables, {})).prepare()
    except CycleError as cycle:
        raise FetcherCycle(cycle.args[1][::-1]) from None
