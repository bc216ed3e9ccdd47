"""Column types that tidy and check what they are given, whichever door it came through."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models

from galley.serving.field_templates import check_holds_no_key, read_header_lines
from galley.text import json_text
from galley.text.tidying import tidy_name, with_lf
from renderer import MAX_SOURCE_LENGTH


@contextmanager
def as_validation_error(field: str = "") -> Iterator[None]:
    """Show a ValueError from `core` as a form's error."""
    try:
        yield
    except ValueError as error:
        raise ValidationError({field: str(error)} if field else str(error)) from None


def storable(value: object) -> None:
    with as_validation_error():
        json_text.check_storable(value)


def json_value(text: str) -> None:
    with as_validation_error():
        json_text.parse(text)


def json_object(text: str) -> None:
    with as_validation_error():
        if text.strip() and not isinstance(json_text.parse(text), dict):
            raise ValueError('This must be a JSON object, such as {"key": "value"}.')


class Line(models.CharField[str, str]):
    """One line, such as a name."""

    default_validators = [storable]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": 200, **kwargs})

    def to_python(self, value: Any) -> Any:
        return tidy_name(value) if isinstance(value, str) else super().to_python(value)


class Text(models.TextField[str, str]):
    """Text that may reach a prompt: kept as typed, but for its line ends."""

    default_validators = [
        MaxLengthValidator(MAX_SOURCE_LENGTH, f"This text is over the limit of {MAX_SOURCE_LENGTH:,} characters."),
        storable,
    ]

    def to_python(self, value: Any) -> Any:
        return with_lf(value) if isinstance(value, str) else super().to_python(value)


class JsonText(Text):
    """Any JSON, stored as typed."""

    default_validators = [*Text.default_validators, json_value]


class JsonObjectText(JsonText):
    default_validators = [*Text.default_validators, json_object]


class Words(models.JSONField[list[str], list[str]]):
    """A short list, such as tags, that people type with commas between."""

    default_validators = [storable]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"default": list, "blank": True, **kwargs})

    def to_python(self, value: Any) -> Any:
        if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
            raise ValidationError("This must be a list of words.")
        return list(dict.fromkeys(filter(None, map(tidy_name, ",".join(value).split(",")))))


def header_lines(text: str) -> None:
    with as_validation_error():
        for name, source in read_header_lines(text).items():
            check_holds_no_key(name, source, is_header=True)


class HeaderLines(Text):
    """HTTP headers, one `Name: template` to a line."""

    default_validators = [*Text.default_validators, header_lines]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"blank": True, "help_text": "One to a line, as Name: value.", **kwargs})


class Sealed(models.TextField[str, str]):
    """A secret, encrypted. It is in no form, reply, export or log."""
