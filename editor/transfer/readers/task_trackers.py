"""Each tracker's JSON as flat records, with the keys that its spreadsheet would have as columns."""

import re
import uuid
from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]
_AZURE_PREFIX = re.compile(r"^(System|Microsoft\.VSTS\.\w+)\.")


def is_pull_request(record: Record) -> bool:
    """Tell whether a record is one of the pull requests that GitHub lists among issues."""
    is_at_pull = re.fullmatch(r"https://\S+/pull/[0-9]+", _address(record))
    return isinstance(record.get("pull_request"), dict) or bool(is_at_pull and "number" in record)


def with_subtasks(record: Any, origin: str) -> Iterator[tuple[Any, str]]:
    """Yield a record and its origin, and then those of the subtasks that Asana puts inside it."""
    yield record, origin
    if isinstance(record, dict) and "gid" in record:
        for number, subtask in enumerate(_objects(record.get("subtasks")), 1):
            yield from with_subtasks(subtask, f"{origin}, subtask {number}")


class Flattener:
    def __init__(self, document: Any) -> None:
        around = document if isinstance(document, dict) else {}
        # A Trello board has its lists beside its cards. Jira can give the names of its custom fields.
        self._lists = {str(each.get("id")): each for each in _objects(around.get("lists"))}
        self._names = _object(around.get("names"))

    def flat(self, record: Record) -> Record:
        if isinstance(record.get("fields"), dict):  # Jira and Azure DevOps.
            record = _without(record, "fields") | {self._name(key): each for key, each in record["fields"].items()}
        status = _object(record.get("status") or record.get("state"))
        if category := _object(status.get("statusCategory")).get("key") or status.get("type"):
            record = _without(record, "statusCategory") | {"Status Category": category}
        if "gid" in record:
            return _from_asana(record)
        if board_list := self._lists.get(str(record.get("idList"))):
            return record | {"list": board_list.get("name"), "closed": record.get("closed") or board_list.get("closed")}
        if re.fullmatch(r"https://\S+/issues/[0-9]+", address := _address(record)) and not {"uuid", "iid"} & set(
            record
        ):
            # Neither the title of a GitHub issue nor its number is unique, but its address is.
            return _without(record, "id") | {"uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, address))}
        return record

    def _name(self, key: str) -> str:
        name = self._names.get(key) if key.startswith("customfield_") else None
        return f"Custom field ({name})" if name else "id" if key == "System.Id" else _AZURE_PREFIX.sub("", key)


def _from_asana(record: Record) -> Record:
    custom = {
        str(each.get("name")): each.get("display_value") or each.get("enum_value") or each.get("number_value")
        for each in _objects(record.get("custom_fields"))
    }
    taken = {key.casefold() for key in record}
    sections = [each.get("section") for each in _objects(record.get("memberships"))]
    return (
        _without(record, "custom_fields", "memberships", "subtasks")
        | {f"Custom field ({name})" if name.casefold() in taken else name: each for name, each in custom.items()}
        | {"section": sections[:1], "projects": _objects(record.get("projects"))[:1]}
    )


def _address(record: Record) -> str:
    return str(record.get("html_url") or record.get("url"))


def _without(record: Record, *keys: str) -> Record:
    return {key: each for key, each in record.items() if key not in keys}


def _object(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
