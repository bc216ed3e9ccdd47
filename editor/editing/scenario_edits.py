"""What a writer has changed in a saved scenario since picking it, beside what others have changed meanwhile."""

import json
from collections.abc import Sequence
from copy import copy
from typing import Any

from editor.models import Scenario
from editor.models.field_texts import FieldTexts, fingerprints
from editor.models.scenarios import DECLARED
from editor.models.serialization import serialize
from galley.records.scenarios import SCENARIO
from galley.text import json_text
from galley.text.tidying import shorten

# Each name in these fields is a part of its own, so that two people can each change one.
_BY_NAME = ("inputs", "absent", *DECLARED)


def _parts(scenario: Scenario) -> dict[str, Any]:
    """Return the values that are not blank, under keys such as `message` and `inputs.question`."""
    fields = serialize(scenario)
    fields["absent"] = dict.fromkeys(fields["absent"], True)
    named = {f"{field}.{name}": value for field in _BY_NAME for name, value in (fields.pop(field) or {}).items()}
    return {name: value for name, value in fields.items() if value and name not in ("name", "slug")} | named


def marks_of(scenario: Scenario) -> FieldTexts:
    """Return a short mark for each part, by which a change to it can be noticed. The run is its own mark."""
    return fingerprints({part: json.dumps(value) for part, value in _parts(scenario).items()}) | {"run": scenario.run}


class ScenarioEdit:
    """`seen` is the marks of `saved` when it was picked. If they are not known, every difference is a clash."""

    def __init__(self, saved: Scenario, chosen: Scenario, seen: FieldTexts | None, runs: Sequence[str]) -> None:
        self._saved, self._chosen, self._seen = saved, chosen, seen or {}
        theirs, mine = marks_of(saved), marks_of(chosen)
        # A template that cannot play the scenario's run shows its own first one, which is not the writer's change.
        seen_run = self._seen.get("run", saved.run)
        if len({run if run in runs else runs[0] for run in (seen_run, chosen.run)}) == 1:
            mine["run"] = seen_run
        self.differences = [part for part in mine | theirs if mine.get(part) != theirs.get(part)]
        self.mine = [part for part in self.differences if not seen or mine.get(part) != seen.get(part)]
        self.clashes = [part for part in self.mine if not seen or theirs.get(part) != seen.get(part)]

    def merged(self) -> Scenario:
        """Return the saved scenario with the writer's changes, without storing it."""
        merged, chosen = copy(self._saved), _parts(self._chosen)
        for part in self.mine:
            field, _, name = part.partition(".")
            if field == "absent":
                merged.absent = [each for each in merged.absent if each != name] + ([name] if part in chosen else [])
            elif field in _BY_NAME:
                values = (json_text.load(getattr(merged, field)) or {}) | {name: chosen.get(part)}
                if part not in chosen:
                    del values[name]
                setattr(merged, field, json_text.replacement("", values))
            else:
                setattr(merged, field, getattr(self._chosen, field))
        return merged

    def marks_but_for_clashes(self) -> FieldTexts:
        """Return the marks to go on from, for a writer who has not been shown the clashes."""
        return marks_of(self._saved) | {part: self._seen.get(part, "") for part in self.clashes}

    def their_values(self) -> list[tuple[str, str]]:
        """Return the label and the saved value of each clash."""
        saved, shown = _parts(self._saved), []
        for part in self.clashes:
            field, _, name = part.partition(".")
            value = getattr(self._saved, field) if field in SCENARIO.links else saved.get(part)
            text = "" if value is None else json_text.dump(value) if isinstance(value, dict | list) else str(value)
            shown.append((name or SCENARIO.fields[field].label or field, shorten(text, 300)))
        return shown
