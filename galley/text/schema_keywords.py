"""Our own `pattern` and `uniqueItems`, since some values make the validator's take minutes."""

import contextlib
import json
import time
from contextvars import ContextVar
from typing import Any

from galley.text import patterns
from galley.text.tidying import shorten

# The processor time that all the patterns of a schema may take on one value.
PATTERN_SECONDS = 0.25
# How long a search may keep the other threads waiting.
_MOMENT = 0.002
# What this thread's check has left of PATTERN_SECONDS.
seconds_left: ContextVar[float] = ContextVar("seconds_left")


class Pattern:
    def __init__(self, parent_schema: dict[str, Any], value: Any, schema_path: list[str | int]) -> None:
        self._source, self._compiled = value, patterns.compiled(value)

    def validate(self, instance: Any) -> None:
        if isinstance(instance, str) and not self._matches(instance):
            raise ValueError(f"{quoted(instance)} does not match {self._source}")

    def _matches(self, text: str) -> bool:
        deadline, is_slow, found = time.thread_time() + seconds_left.get(), False, None
        # The engine's timeout also counts the time of other threads, so try until this thread's own is used up.
        while (left := deadline - time.thread_time()) > 0:
            with contextlib.suppress(TimeoutError):
                found = self._compiled.search(text, timeout=left if is_slow else _MOMENT, concurrent=is_slow)
                break
            is_slow = True
        seconds_left.set(deadline - time.thread_time())
        return bool(found)


class UniqueItems:
    def __init__(self, parent_schema: dict[str, Any], value: Any, schema_path: list[str | int]) -> None:
        self._applies = value

    def validate(self, instance: Any) -> None:
        if self._applies and isinstance(instance, list | tuple):
            items = json.loads(json.dumps(instance), parse_float=_whole_if_it_is)
            if len(set(map(json.JSONEncoder(sort_keys=True).encode, items))) < len(items):
                raise ValueError("the list has the same item twice")


def _whole_if_it_is(text: str) -> float:
    """Read 1.0 as 1, which JSON Schema takes to be the same."""
    return int(number) if (number := float(text)).is_integer() else number


def quoted(value: Any, limit: int = 100) -> str:
    return shorten(json.dumps(value, ensure_ascii=False, default=str), limit)
