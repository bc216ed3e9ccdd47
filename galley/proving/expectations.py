"""What a scenario says that a template's rendered text must do."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

from galley.errors import Refused
from galley.records.record_type import Fields
from galley.records.scenarios import demand
from galley.serving.holes import holes_in, variable_of
from galley.serving.labels import parsed_blocks
from galley.serving.scenarios import scenario_inputs, scenario_values
from galley.serving.selection import playing_role
from galley.serving.snapshots import TemplateSnapshot, as_received
from galley.serving.store import Store
from galley.serving.values import for_run
from renderer import RUN_KINDS, RenderContext, RenderError, Trace


class Outcome(NamedTuple):
    expectation: Fields
    scenario: str
    # Why it is not met, in words that follow the claim, and in words that stand alone. Both are "" if it is met.
    failure: str = ""
    alone: str = ""

    def __str__(self) -> str:
        claim = f"In {self.scenario}, {self.expectation['template']} must {demand(self.expectation)}"
        return f"{claim}, but {self.failure}." if self.failure else f"{claim}."


def outcomes(store: Store, snapshot: TemplateSnapshot, snapshots: Mapping[str, TemplateSnapshot]) -> Iterator[Outcome]:
    """Yield the outcome of each of a template's expectations, using the blocks among `snapshots`."""
    return outcomes_of(store.rows("expectations", "template", (snapshot.name,)), store, snapshot, snapshots)


def outcomes_of(
    expectations: Sequence[Fields], store: Store, snapshot: TemplateSnapshot, snapshots: Mapping[str, TemplateSnapshot]
) -> Iterator[Outcome]:
    blocks = parsed_blocks({**snapshots, snapshot.name: snapshot}) if expectations else {}
    traces: dict[str, Trace] = {}
    for expectation in expectations:
        scenario = store.get("scenarios", slug := expectation["scenario"])
        try:
            if slug not in traces:
                agent = store.get("agents", scenario["agent"]) if scenario.get("agent") else None
                values = scenario_values(store, scenario, playing_role(store, agent, snapshot.name, snapshot.kind))
                run = snapshot.kind if snapshot.kind in RUN_KINDS else scenario.get("run") or None
                inputs = scenario_inputs(scenario, [snapshot.parsed], blocks)
                traces[slug] = as_received(snapshot, run).trace(
                    RenderContext(for_run(values, run), blocks, run, inputs)
                )
            failure = _failure(expectation, traces[slug])
        except (RenderError, Refused) as error:
            failure = _said_alike(f"it cannot be rendered: {str(error).removesuffix('.')}")
        yield Outcome(expectation, scenario["name"], *(failure or ()))


def _failure(expectation: Fields, trace: Trace) -> tuple[str, str] | None:
    """Return an outcome's `failure` and `alone`, if the expectation is not met."""
    text = trace.text
    match expectation["rule"]:
        case "contains":
            return None if expectation["text"] in text else ("it does not", "the text is missing")
        case "lacks":
            return ("it does", "the text is there") if expectation["text"] in text else None
        case "max_size":
            has = f"it has {len(text):,}"
            return (has, f"{has} characters") if len(text) > expectation["size"] else None
        case "no_holes":
            empty = dict.fromkeys(map(variable_of, holes_in(trace.pieces)))
            return _said_alike(f"{', '.join(empty)} {'is' if len(empty) == 1 else 'are'} empty") if empty else None
    try:
        if expectation["rule"] == "json":
            json.loads(text, parse_constant=_no_constant)
        else:
            ElementTree.fromstring(text.strip())
    except (ValueError, ParseError, RecursionError) as error:
        return f"it is not ({error})", f"it is not {expectation['rule'].upper()} ({error})"
    return None


def _said_alike(failure: str) -> tuple[str, str]:
    return failure, failure


def _no_constant(name: str) -> None:
    raise ValueError(f"JSON has no {name}")
