"""What every kind of field does: its options, and the steps by which it cleans a value."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from galley.records.levels import Level
from galley.text import json_text
from renderer import MAX_SOURCE_LENGTH

Keys = tuple[str | int, ...]

_JSON_TYPES: Mapping[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "text, in quotes"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "array": ((list,), "a list of texts"),
    "object": ((dict,), "a mapping of names to texts"),
}


class Misshapen(ValueError):
    """A value is missing, of the wrong type or too long to parse, so that nothing can use it."""


def check_length(text: str, limit: int = MAX_SOURCE_LENGTH) -> None:
    if len(text) > limit:
        kind = Misshapen if len(text) > MAX_SOURCE_LENGTH else ValueError
        raise kind(f"This text is over the limit of {limit:,} characters.")


@dataclass(frozen=True, kw_only=True)
class Field:
    # Left blank, the field's name is its label.
    label: str = ""
    help: str = ""
    required: bool = False
    default: Any = None
    # Changes a value on its way in, after the kind's own tidying.
    tidy: Callable[[Any], Any] | None = None
    # Raises ValueError, with a message for the writer, for a value that is not blank.
    check: Callable[[Any], object] | None = None
    # Whether a folder cannot be rendered while this field has a fault.
    is_essential: bool = False
    changed_by: Level = Level.EDITOR
    # Gives the part of the field's text that someone below an admin may see.
    redact: Callable[[str], str] | None = None
    in_form: bool = True
    # If each text in the field is a template, their kind.
    template_kind: str = ""

    # None stands for any JSON.
    json_type: ClassVar[str | None] = "string"
    blank: ClassVar[Any] = ""
    # Whether the database keeps the text that was typed, and not the value that it stands for.
    keeps_typed_text: ClassVar[bool] = False

    def clean(self, value: Any) -> Any:
        """Return the value as it is to be stored, or raise ValueError. None stands for the default."""
        if value is None:
            value = self.blank if self.default is None else self.default
        if value is not None:
            self._check_type(value)
            json_text.check_storable(value)
        if value is not None and value != self.blank:
            value = self.tidy(self._cleaned(value)) if self.tidy else self._cleaned(value)
        if value == self.blank:
            if self.required:
                raise Misshapen("This field cannot be blank.")
            return value.copy() if isinstance(value, list | dict) else value
        if self.check:
            self.check(value)
        return value

    def _check_type(self, value: Any) -> None:
        if self.json_type:
            types, words = _JSON_TYPES[self.json_type]
            parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
            if type(value) not in types or not all(isinstance(part, str) for part in parts):
                raise Misshapen(f"This must be {words}.")

    def _cleaned(self, value: Any) -> Any:
        """Tidy and check a value of the right type, as this kind of field needs."""
        return value

    def seen_at(self, level: int, value: Any) -> Any:
        """Return what a member of this level may see of the value."""
        return self.redact(value) if self.redact and level < Level.ADMIN else value

    def load(self, stored: Any) -> Any:
        """Turn what the database holds into a JSON value."""
        return stored

    def dump(self, value: Any) -> Any:
        """Turn a clean JSON value into what the database holds."""
        return value

    def parse(self, typed: Any) -> Any:
        """Turn what a form gave into a JSON value, or raise ValueError."""
        return self.load(typed)

    def sources(self, value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
        """Yield each text in the value, with the keys that lead to it."""
        if isinstance(value, str):
            yield keys, value
        elif isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from self.sources(item, (*keys, key))
