"""Values as data: how they are read, looped over and printed."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

Key = str | int
Keys = tuple[Key, ...]

LISTS = (list, tuple)

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_encode_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Xml(str):
    """Text that is XML already, and is not escaped again."""

    __slots__ = ()


class Safe(str):
    """Text that the writer has exempted from the kind's escaping."""

    __slots__ = ()


class CommaList(list[Any]):
    """A list that prints as `auth, backend`."""

    __slots__ = ()


class Metadata(dict[Any, Any]):
    """A mapping that prints as XML entries."""

    __slots__ = ()


class Family(dict[Any, Any]):
    """A group of variables, such as `task`. A template can test it and read its members, but not print or loop it."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return not all(map(is_blank, self.values()))


class NoRecord(Family):
    """A family that is false though it has members: they are the team's defaults, for a record that is not there."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return False


class WithUnlisted(Family):
    """A family with more members than it lists. Those are read by their names, and never when it is read whole."""

    __slots__ = ("unlisted",)

    def __init__(self, listed: Mapping[str, Any], unlisted: Mapping[str, Any]) -> None:
        super().__init__(listed)
        self.unlisted = unlisted

    def get(self, name: str, default: Any = None, /) -> Any:
        return self.unlisted[name] if name in self.unlisted else super().get(name, default)


def is_blank(value: object) -> bool:
    """Return whether `default` would replace the value. Zero and false are not blank."""
    return value is None or (isinstance(value, (str, *LISTS, Mapping)) and not value)


def child(value: object, key: Key) -> object:
    if isinstance(value, (dict, Mapping)):
        return value.get(key) if isinstance(key, str) else value.get(str(key))
    if isinstance(value, LISTS) and isinstance(key, int) and -len(value) <= key < len(value):
        return value[key]
    return None


def has_child(value: object, key: Key) -> bool:
    """Return whether `child` finds something there, if only null."""
    if isinstance(value, Mapping):
        return str(key) in value
    return isinstance(value, LISTS) and isinstance(key, int) and -len(value) <= key < len(value)


def loop_items(value: object) -> Sequence[object]:
    if isinstance(value, LISTS):
        return value
    if isinstance(value, Mapping) and not isinstance(value, Family):
        return [{"key": key, "value": item} for key, item in value.items()]
    return ()


def as_data(value: object) -> object:
    """Convert a value to JSON's own types. Anything but a mapping, a list or a scalar becomes null."""
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, (float, Decimal)):
        number = float(value)
        if not math.isfinite(number):
            return None
        return int(number) if number.is_integer() and abs(number) < 1e21 else number
    if isinstance(value, LISTS):
        return [as_data(item) for item in value]
    if isinstance(value, Mapping):
        return {as_text(key): as_data(item) for key, item in value.items()}
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, UUID) else None


def as_json(value: object) -> str:
    return _encode_json(as_data(value))


def as_text(value: object) -> str:
    """Return a value's text, before any escaping."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if value is None or isinstance(value, Family):
        return ""
    if isinstance(value, CommaList):
        return ", ".join(map(as_text, value))
    if isinstance(value, Metadata):
        return _metadata_xml(value)
    data = as_data(value)
    return as_text(data) if data is None or isinstance(data, str) else _encode_json(data)


def escape_xml(text: str) -> Xml:
    if isinstance(text, Xml):
        return text
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    return as_xml(text)


def as_xml(escaped: str) -> Xml:
    """Take a text as escaped already, and replace only the characters that XML cannot hold."""
    return Xml(_FORBIDDEN_IN_XML.sub("\ufffd", escaped))


def _metadata_xml(metadata: Metadata) -> Xml:
    entries = "".join(
        f'  <entry key="{escape_xml(as_text(key))}">{escape_xml(as_text(value))}</entry>\n'
        for key, value in metadata.items()
        if value is not None
    )
    return Xml(f"<metadata>\n{entries}</metadata>" if entries else "")
