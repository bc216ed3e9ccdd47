"""The kinds of field whose value is any JSON. The database keeps the text that was typed."""

from dataclasses import dataclass
from typing import Any

from galley.records.base_field import Field, Misshapen, check_length
from galley.text import json_text, schemas


class Json(Field):
    json_type = blank = None
    keeps_typed_text = True

    def _cleaned(self, value: Any) -> Any:
        check_length(json_text.dump(value))
        return value

    def load(self, stored: str) -> Any:
        return json_text.load(stored)

    def dump(self, value: Any) -> str:
        return "" if value is None else json_text.dump(value)

    def parse(self, typed: str) -> Any:
        return json_text.parse(typed)


class JsonObject(Json):
    def _check_type(self, value: Any) -> None:
        if not isinstance(value, dict):
            raise Misshapen('This must be a JSON object, such as {"key": "value"}.')


@dataclass(frozen=True, kw_only=True)
class Sample(Json):
    """A value for the record's own `schema`. People type it as plain text where that schema describes text."""

    is_always_json: bool = False

    def is_text(self, schema: schemas.Schema | None) -> bool:
        return not self.is_always_json and schemas.describes_text(schema or {})


class PlainSample(Json):
    """A `Sample` whose schema describes text."""

    def load(self, stored: str) -> str | None:
        return stored or None

    def dump(self, value: Any) -> str:
        return value if isinstance(value, str) else super().dump(value)

    def parse(self, typed: str) -> str | None:
        return self.load(typed)
