"""The request for which the API renders what the preview shows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from editor.editing.markup.snippets import FromEnvironment
from editor.editing.preview_context import PreviewContext
from editor.editing.preview_values import pickers_used
from editor.models.serialization import serialize
from galley.errors import Refused
from galley.serving.context_variables import uses_with_fetchers
from galley.serving.labels import overlap
from galley.serving.request_values import SortedValues
from galley.serving.selection import Selection
from galley.serving.values import PICKS, Values, for_run, look_up, nested, overlay, picked_records, record_values
from renderer import FETCHED_ROOT, RUN_KINDS, runs_with


@dataclass
class UseCall:
    """`selection` is what the API serves at `label`, which need not be the text in the preview."""

    preview: PreviewContext
    selection: Selection
    label: str
    inputs: Values

    @cached_property
    def body(self) -> dict[str, Any]:
        preview = self.preview
        reads_conversation = overlap(self._uses, ["$conversation.id"])
        body = {
            "template": preview.template.name,
            "label": self.label,
            "kind": None if preview.template.kind in RUN_KINDS or preview.template.is_prompt else preview.run,
            **self._picks,
            "values": self._values,
            "headers": self.headers,
            "conversation_id": reads_conversation and look_up(preview.context.values, "$conversation.id"),
        }
        return {key: value for key, value in body.items() if value}

    @cached_property
    def headers(self) -> Values:
        """The headers that the text and its fetchers read. A caller fills in the secret and required ones."""
        declared, values = self.preview.store.declarations, self.preview.context.values
        names = sorted(declared.headers_in(uses_with_fetchers(declared, self._uses, {})))
        shown = {name: values["headers"].get(name) for name in names if not declared.headers[name].secret}
        lacking = (name for name in names if shown.get(name) is None)
        needed = (name for name in lacking if declared.headers[name].secret or declared.headers[name].required)
        return {name: value for name, value in shown.items() if value is not None} | {
            name: FromEnvironment(name) for name in needed
        }

    @property
    def fetched(self) -> list[str]:
        """The context variables in the call that Galley would fetch if it left them out."""
        declared = self.preview.store.declarations.context_variables
        return [name for name in self._context_variables if declared[name].fetcher]

    @property
    def refusal(self) -> str:
        """What the API would answer to these values, or "" if it would take them."""
        try:
            sent = SortedValues(self._values, self.selection, self.preview.store.declarations, self.selection.uses)
            sent.check(sent.inputs, self.preview.context.values)
        except Refused as refused:
            return str(refused)
        return ""

    @property
    def _uses(self) -> set[str]:
        return self.selection.variables_used

    @cached_property
    def _picks(self) -> Values:
        picks = serialize(self.preview.scenario)
        matter = pickers_used(self.preview) if self.preview.template.is_prompt else PICKS
        return {name: picks[name] for name in PICKS if name in matter and picks.get(name)}

    @cached_property
    def _context_variables(self) -> list[str]:
        return sorted(self.preview.store.declarations.context_variables_in(self._uses))

    @cached_property
    def _values(self) -> Values:
        """Each value that the text reads, and that the API would not find the same from the picks alone."""
        preview, store = self.preview, self.preview.store
        defaults = nested({name: each.default for name, each in store.declarations.variables.items()})
        from_picks = record_values(store, picked_records(store, self._picks), preview.role)
        found = for_run(overlay(defaults, from_picks, whole=store.declarations.variables), preview.run)
        shown = preview.context.values
        names = [name for name in self._variables if look_up(shown, name) != look_up(found, name)]
        names += (f"{FETCHED_ROOT}.{name}" for name in self._context_variables)
        brought = nested({name: look_up(shown, name) for name in names}, keep_blanks=True)
        return brought | {name: value for name, value in self.inputs.items() if name in self.selection.inputs}

    @property
    def _variables(self) -> list[str]:
        preview = self.preview
        # The preview's time is the present, as a call's is, unless it comes from a capture.
        left_out = (f"{FETCHED_ROOT}.",) if preview.captured else (f"{FETCHED_ROOT}.", "global.timestamp")
        used = (name for name in preview.store.declarations.sendable if overlap(self._uses, [name]))
        return [
            name for name in used if not name.startswith(left_out) and preview.run in runs_with(tuple(name.split(".")))
        ]
