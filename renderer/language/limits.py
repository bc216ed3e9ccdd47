"""The bounds on a source and on a render, and the error for crossing one."""

from collections.abc import Iterable, Iterator, Sequence
from time import monotonic, thread_time
from typing import Any

MAX_SOURCE_LENGTH = 1_000_000
MAX_TAG_LENGTH = 2_000
# In Jinja, people write whole tables and long texts inside a set statement.
MAX_JINJA_TAG_LENGTH = 50_000
MAX_NESTING = 16
MAX_CHAIN = 100
MAX_BLOCK_DEPTH = 8
MAX_VALUE_DEPTH = 100
MAX_ITERATIONS = 1_000_000
MAX_CHARACTERS = 10_000_000
# The limits on iterations and characters alone would let a huge loop body that prints nothing run for hours.
# Work is spent in advance, so that most of what is too large is refused before it runs.
MAX_WORK = 100_000_000
# A unit of work takes from 1 to 100 ns, so only the processor's clock can end every render within a second.
MAX_SECONDS = 0.7
# Nearly all renders end before they first read that clock, which takes a system call.
_WORK_BEFORE_TIMING, _WORK_BETWEEN_TIMINGS = 500_000, 20_000
_WORK_PER_COMPARED_ITEM = 5
_WORK_PER_MEASURED_ITEM = 25
_SIZE_PER_ITEM = 8


class RenderError(Exception):
    """A template exceeded a limit, or a field refused a value. The message can be shown to a writer."""


class PastLimit(RenderError):
    """A render exceeded a limit."""


def too_much_work() -> PastLimit:
    return PastLimit("This template does too much work. Loop over fewer items, or do less for each.")


def too_much_text() -> PastLimit:
    return PastLimit(f"This template makes more than {MAX_CHARACTERS:,} characters.")


def require_room(length: float) -> None:
    """Refuse before allocating: one call could otherwise ask for gigabytes."""
    if length > MAX_CHARACTERS:
        raise too_much_text()


class Holder:
    """Something that holds values but has no length, which `Budget.spend_size` must look into all the same."""

    __slots__ = ()
    held: list[Any]


_VIEWS: tuple[type, ...] = type({}.keys()), type({}.values()), type({}.items())
_HOLDERS = list, tuple, dict, range, set, Holder, *_VIEWS


class Budget:
    """The characters, iterations, work and time that one render has left."""

    __slots__ = ("_cpu_deadline", "_next_timing", "characters", "deadline", "iterations", "work")

    def __init__(self) -> None:
        self.characters = MAX_CHARACTERS
        self.iterations = MAX_ITERATIONS
        self.work = MAX_WORK
        self._next_timing = MAX_WORK - _WORK_BEFORE_TIMING
        # The earliest `monotonic` time at which its processor time can be used up, or 0 while it is not timed.
        self.deadline = 0.0

    def limit_work(self, amount: int) -> None:
        self.work, self._next_timing = amount, max(amount - _WORK_BEFORE_TIMING, 0)

    def spend_characters(self, count: int) -> None:
        self.characters -= count
        if self.characters < 0:
            raise too_much_text()

    def spend_iterations(self, count: int, work_each: int, work_once: int = 0) -> None:
        self.iterations -= count
        if self.iterations < 0:
            raise PastLimit(f"This template takes more than {MAX_ITERATIONS:,} loop turns and block uses.")
        self.work -= count * work_each + work_once
        if self.work < self._next_timing:
            self._check_work()

    def spend_work(self, amount: int) -> None:
        self.work -= amount
        if self.work < self._next_timing:
            self._check_work()

    def _check_work(self) -> None:
        if self.work < 0:
            raise too_much_work()
        self._next_timing = max(self.work - _WORK_BETWEEN_TIMINGS, 0)
        self._require_time()

    def timed(self, turns: Iterable[None]) -> Iterator[None]:
        """Pass on a loop's turns while there is time. Their work is spent already, so nothing else would look."""
        for _ in turns:
            if monotonic() > self.deadline:
                self._require_time()
            yield

    def _require_time(self) -> None:
        """Count only this thread's processor time, so that a busy machine refuses no more than a quiet one."""
        if not self.deadline:
            self._cpu_deadline = thread_time() + MAX_SECONDS
        if (left := self._cpu_deadline - thread_time()) < 0:
            raise too_much_work()
        self.deadline = monotonic() + left

    def spend_reading(self, value: object) -> None:
        """Spend work in proportion to a value's length, which the template's own length does not bound."""
        if isinstance(value, str):
            self.spend_work(len(value) // 8)
        elif isinstance(value, (list, tuple, dict)):
            self.spend_work(len(value))

    def spend_size(self, values: Sequence[object]) -> int:
        """Spend work on values and all that is nested in them, and return their size in characters.

        A part counts each time that it occurs, so a list that holds another twice, many times over, is refused.
        """
        size, count, level = 0, 0, values
        for _ in range(MAX_VALUE_DEPTH):  # Python hashes a tuple with no limit on depth, and would crash.
            below: list[object] = []
            for each in level:
                if isinstance(each, str):
                    size += len(each)
                elif isinstance(each, int):
                    size += each.bit_length() // 3
                elif isinstance(each, _HOLDERS):
                    parts: Any = each.held if isinstance(each, Holder) else each
                    require_room(size := size + _SIZE_PER_ITEM * len(parts))
                    count += 2
                    below += [*parts, *parts.values()] if isinstance(parts, dict) else parts
            count += len(level)
            if not (level := below):
                require_room(size)
                self.spend_work(size // 8 + _WORK_PER_MEASURED_ITEM * count)
                return size
        raise PastLimit(f"A value can be nested {MAX_VALUE_DEPTH} deep at most.")

    def spend_comparing(self, value: object) -> None:
        """Spend work for a deep comparison: `spend_reading` for the value and everything nested in it."""
        self.spend_reading(value)
        if isinstance(value, (list, tuple, dict)):
            self.spend_work(len(value) * _WORK_PER_COMPARED_ITEM)
            for item in value.values() if isinstance(value, dict) else value:
                self.spend_comparing(item)
