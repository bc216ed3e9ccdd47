"""Two people's edits of one version, put together: its text and each of its settings."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from galley.text import json_text
from galley.text.merge import Clash, merge
from renderer import JINJA, JINJA_OPTIONS

Content = Mapping[str, str]
_MISSING: Any = ...


class Question(NamedTuple):
    """A clash, as the writer is asked about it. A side is None if it has removed what was there."""

    place: str
    mine: str | None
    theirs: str | None
    can_keep_both: bool


class ContentMerge:
    """The merged `content`, and a question for each clash.

    `answers` has "mine", "theirs" or "both" for each question in turn. Where it has none, the content has mine.
    """

    def __init__(self, base: Content, mine: Content, theirs: Content, answers: Sequence[str] = ()) -> None:
        self._answers = answers
        self.questions: list[Question] = []
        merges = {"options": self._options, "inputs": self._json, "config": self._json}
        self.content = {
            name: merges.get(name, self._lines)(name, base[name], mine[name], theirs[name]) for name in base
        }
        if self.content["syntax"] != JINJA:
            self.content["options"] = ""

    @property
    def is_settled(self) -> bool:
        return len(self._answers) >= len(self.questions)

    def _ask(self, question: Question, **options: Any) -> Any:
        answer = self._answers[len(self.questions)] if len(self.questions) < len(self._answers) else "mine"
        self.questions.append(question)
        return options["mine" if answer == "both" and not question.can_keep_both else answer]

    def _lines(self, name: str, base: str, mine: str, theirs: str) -> str:
        def settle(clash: Clash) -> Any:
            place = f"{'Text' if name == 'source' else name.capitalize()}, line {clash.line}"
            shown = ["\n".join(lines) if lines else None for lines in (clash.mine, clash.theirs)]
            question = Question(place, shown[0], shown[1], None not in shown)
            return self._ask(question, mine=clash.mine, theirs=clash.theirs, both=clash.theirs + clash.mine)

        return merge(base, mine, theirs, settle).text

    def _options(self, name: str, base: str, mine: str, theirs: str) -> str:
        names = _merge_names(base.split(), mine.split(), theirs.split())
        return " ".join(option for option in JINJA_OPTIONS if option in names)

    def _json(self, name: str, base: str, mine: str, theirs: str) -> str:
        """Merge key by key. Line by line, two keys that were both added at the end would clash."""
        if base in (mine, theirs):
            return theirs if mine == base else mine
        read, combine = (_schema_in, self._schemas) if name == "inputs" else (_object_in, self._values)
        try:
            sides = [read(text) for text in (base, mine, theirs)]
        except ValueError:
            return self._lines(name, base, mine, theirs)
        return json_text.replacement(theirs, combine([name.capitalize()], *sides))

    def _schemas(self, path: list[str], base: Any, mine: Any, theirs: Any) -> Any:
        was_required = base.pop("required")
        # An input that one side removed may be kept after all, and then it stays as required as the other side has it.
        sides = [
            side.pop("required") + [name for name in was_required if name not in side["properties"]]
            for side in (mine, theirs)
        ]
        merged = self._values(path, base, mine, theirs)
        required = [name for name in _merge_names(was_required, *sides) if name in merged["properties"]]
        return merged | {"required": required} if required else merged

    def _values(self, path: list[str], base: Any, mine: Any, theirs: Any) -> Any:
        if _same(mine, base):
            return theirs
        if _same(theirs, base) or _same(theirs, mine):
            return mine
        if isinstance(mine, dict) and isinstance(theirs, dict):
            sides = (base if isinstance(base, dict) else {}, mine, theirs)
            merged = {k: self._values([*path, k], *(side.get(k, _MISSING) for side in sides)) for k in theirs | mine}
            return {key: value for key, value in merged.items() if value is not _MISSING}
        both = _both(path[-1], mine, theirs)
        place = f"{path[0]}, {'.'.join(path[1:]).removeprefix('properties.')}"
        question = Question(place, _shown(mine), _shown(theirs), both is not _MISSING)
        return self._ask(question, mine=mine, theirs=theirs, both=both)


def _both(key: str, mine: Any, theirs: Any) -> Any:
    """Return a value that holds both, if there is one. Two lists or descriptions can be joined, but not two models."""
    if isinstance(mine, list) and isinstance(theirs, list):
        known = {json.dumps(item) for item in theirs}
        return theirs + [item for item in mine if json.dumps(item) not in known]
    return (
        f"{theirs} {mine}" if key == "description" and isinstance(mine, str) and isinstance(theirs, str) else _MISSING
    )


def _shown(value: Any) -> str | None:
    return None if value is _MISSING else json_text.dump(value)


def _merge_names(base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Keep each name that either added, and drop each that either removed."""
    return [name for name in dict.fromkeys([*theirs, *mine]) if name not in base or (name in mine and name in theirs)]


def _object_in(text: str) -> dict[str, Any]:
    match json_text.parse(text) or {}:
        case dict(typed):
            return typed
    raise ValueError("This is not a JSON object.")


def _schema_in(text: str) -> dict[str, Any]:
    """Return typed inputs with all the keys that a merge reads, or raise ValueError if they have no such shape."""
    schema = {"type": "object", "properties": {}, "required": []} | _object_in(text)
    names = schema["required"]
    is_list_of_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    if not is_list_of_names or not isinstance(schema["properties"], dict):
        raise ValueError("These inputs are not the schema of an object.")
    return schema


def _same(one: Any, other: Any) -> bool:
    """Compare as JSON, since Python takes 1, 1.0 and true for equal, and a prompt does not."""
    return one is other if _MISSING in (one, other) else json.dumps(one) == json.dumps(other)
