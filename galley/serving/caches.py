"""A cache that is bounded by the memory that it holds, and the means to tell that."""

import gc
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from types import FunctionType, ModuleType, NoneType
from typing import Any, TypeVar, TypeVarTuple, cast

from renderer import Template

MEGABYTE = 2**20
# What the cache's own tables take for an entry.
_ENTRY_BYTES = 200
_HOLD_NOTHING = frozenset({str, bytes, int, float, bool, NoneType})
T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class SizedCache:
    """Drops what was used longest ago once it holds more than `capacity` bytes. Threads can share it."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.size = capacity, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        """Return the key's value, or None."""
        # No lock: a render would queue behind any thread that was switched out while it held one.
        try:
            self._entries.move_to_end(key)
            return self._entries[key][0]
        except KeyError:
            return None

    def put(self, key: Hashable, value: object) -> None:
        size = _ENTRY_BYTES + size_of((key, value))
        with self._lock:
            self.size -= self._entries.pop(key, (None, 0))[1]
            if size <= self.capacity:
                self._entries[key] = value, size
                self.size += size
            while self.size > self.capacity:
                self.size -= self._entries.popitem(last=False)[1][1]


def remembered(capacity: int) -> Callable[[Callable[[*Ts], T]], Callable[[*Ts], T]]:
    """Cache a pure function's results in at most `capacity` bytes, its arguments included."""

    def decorate(function: Callable[[*Ts], T]) -> Callable[[*Ts], T]:
        cache = SizedCache(capacity)

        @wraps(function)
        def call(*arguments: *Ts) -> T:
            if (result := cache.get(arguments)) is None:
                cache.put(arguments, result := function(*arguments))
            return cast("T", result)

        return call

    return decorate


def size_of(value: object) -> int:
    """Estimate the bytes that a value keeps alive."""
    size, seen, pending = 0, set(), [value]
    while pending:
        each = pending.pop()
        if (identity := id(each)) in seen:
            continue
        seen.add(identity)
        if type(each) in _HOLD_NOTHING:
            size += each.__sizeof__()
        elif isinstance(each, Template):
            size += _parsed_size(each)
            pending.append(each.inputs)
        elif not isinstance(each, (type, ModuleType, FunctionType)):
            size += sys.getsizeof(each)
            pending += gc.get_referents(each)
            if isinstance(each, dict):
                pending += each  # The collector leaves out keys that are texts.
            elif hasattr(type(each), "parsed"):
                pending.append(cast("Any", each).parsed)  # A snapshot keeps this from its first use on.
    return size


def _parsed_size(template: Template) -> int:
    """Estimate a template with all that checking and rendering add to it. The factors are fitted to tracemalloc."""
    tree = template.tree
    tokens = {id(tag.content): len(tag.content.tokens) for tag in tree.tags}
    parts = 950 * len(tree.tags) + 260 * sum(tokens.values()) + 350 * len(tree.findings)
    return 1500 + 2 * sys.getsizeof(template.source) + parts
