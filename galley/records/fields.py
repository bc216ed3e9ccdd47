"""The kinds of field that a record can have. Each tidies and checks its value, from a form, the API or a file."""

import re
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar

from galley.records.base_field import Field, Keys, check_length
from galley.text.headers import check_holds_no_key, read_header_lines
from galley.text.tidying import iso, tidy_name, with_lf


@dataclass(frozen=True, kw_only=True)
class Chars(Field):
    """A short text that is kept exactly as given, such as a URL."""

    max_length: int = 200

    def _cleaned(self, value: str) -> str:
        check_length(value, self.max_length)
        return value


class Line(Chars):
    """One line, such as a name, without the padding that pasting brings along."""

    def _cleaned(self, value: str) -> str:
        return super()._cleaned(tidy_name(value))


@dataclass(frozen=True, kw_only=True)
class Slug(Chars):
    max_length: int = 100
    help: str = "Its address in links and calls. Left blank, it is made from the name."

    def _cleaned(self, value: str) -> str:
        if not re.fullmatch(r"[-\w]+", value := tidy_name(value)):
            raise ValueError("A slug has only letters, digits, - and _.")
        return super()._cleaned(value)


@dataclass(frozen=True, kw_only=True)
class Choice(Chars):
    # Each value, with its label.
    options: Mapping[str, str]
    max_length: int = 20
    required: bool = True

    def _cleaned(self, value: str) -> str:
        if value not in self.options:
            raise ValueError(f"This must be one of {', '.join(self.options)}.")
        return value


@dataclass(frozen=True, kw_only=True)
class Text(Field):
    """Text that may reach a prompt: kept as typed, but for its line ends."""

    # Whether people take it for a template, so that its form should warn that a tag stays as typed.
    warns_of_tags: bool = False

    def _cleaned(self, value: str) -> str:
        check_length(value := with_lf(value))
        return value


class Words(Field):
    """A short list, such as tags, that people type with commas between."""

    json_type, blank = "array", list[str]()

    def _cleaned(self, value: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(tidy_name, ",".join(value).split(",")))))


class VariableNames(Words):
    """Bare names of variables, which are checked as if each stood in a tag."""

    def sources(self, value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
        return (((*keys, position), f"{{{{ {name} }}}}") for position, name in enumerate(value or ()))


@dataclass(frozen=True, kw_only=True)
class HeaderLines(Field):
    """HTTP headers by name. People type one `Name: template` to a line."""

    help: str = "One to a line, as Name: value."

    json_type, blank = "object", dict[str, str]()
    keeps_typed_text = True

    def _cleaned(self, value: dict[str, str]) -> dict[str, str]:
        if any(mark in name + source for name, source in value.items() for mark in "\r\n"):
            raise ValueError("A header is one line.")
        check_length(text := self.dump(value))
        headers = read_header_lines(text)
        for name, source in headers.items():
            check_holds_no_key(name, source, is_header=True)
        return headers

    def load(self, stored: str) -> dict[str, str]:
        return read_header_lines(stored)

    def dump(self, value: dict[str, str]) -> str:
        return "\n".join(f"{name}: {source}" for name, source in value.items())


class Flag(Field):
    json_type, blank = "boolean", False


@dataclass(frozen=True, kw_only=True)
class Number(Field):
    least: float = 0
    most: float = 2**31 - 1

    json_type, blank = "number", None

    def _cleaned(self, value: float) -> float:
        if not self.least <= value <= self.most:
            raise ValueError(f"This must be from {self.least:,} to {self.most:,}.")
        return float(value) if self.json_type == "number" else value


class Count(Number):
    json_type = "integer"


@dataclass(frozen=True, kw_only=True)
class SmallCount(Count):
    most: float = 2**15 - 1


class Time(Field):
    blank = None

    def _cleaned(self, value: str) -> str | None:
        try:
            time = datetime.fromisoformat(value) if value else None
        except ValueError:
            raise ValueError("Give a time such as 2027-01-31T09:00:00Z.") from None
        if time and not 1970 <= time.year < 9999:
            raise ValueError("Give a year from 1970 to 9998.")
        return iso(time.replace(tzinfo=time.tzinfo or UTC)) if time else None

    def load(self, stored: datetime | None) -> str | None:
        return iso(stored) if stored else None

    def dump(self, value: str | None) -> datetime | None:
        return datetime.fromisoformat(value) if value else None

    def parse(self, typed: datetime | None) -> str | None:
        return typed.isoformat() if typed else None


@dataclass(frozen=True, kw_only=True)
class Identity(Field):
    """A UUID that stays when the slug changes. Left blank, one is made."""

    in_form: bool = False

    def _cleaned(self, value: str) -> str:
        try:
            return str(uuid.UUID(value))
        except ValueError:
            raise ValueError("This is not a UUID.") from None

    def load(self, stored: object) -> str:
        return str(stored)

    def dump(self, value: str) -> uuid.UUID:
        return uuid.UUID(value)


@dataclass(frozen=True)
class Link(Field):
    """The key of a record in another section."""

    section: str
    _: KW_ONLY
    is_essential: bool = True

    blank: ClassVar[Any] = None

    def _cleaned(self, value: Any) -> Any:
        return tidy_name(value)

    def keys_in(self, value: Any) -> list[str]:
        return [] if value is None else [value]


class Links(Link):
    json_type, blank = "array", list[str]()

    def _cleaned(self, value: Any) -> Any:
        return [tidy_name(key) for key in value]

    def keys_in(self, value: Any) -> list[str]:
        return list(value or ())
