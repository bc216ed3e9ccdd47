"""The bounds on a source and on a render, and the error for crossing one."""

from collections.abc import Collection, Sequence

MAX_SOURCE_LENGTH = 1_000_000
MAX_TAG_LENGTH = 2_000
# In Jinja, people write whole tables and long texts inside a set statement.
MAX_JINJA_TAG_LENGTH = 50_000
MAX_NESTING = 16
MAX_BLOCK_DEPTH = 8
MAX_ITERATIONS = 1_000_000
MAX_CHARACTERS = 10_000_000
# The limits on iterations and characters alone would let a huge loop body that prints nothing run for hours.
# Each operation's cost is set so that MAX_WORK takes a few seconds.
MAX_WORK = 100_000_000
_WORK_PER_COMPARED_ITEM = 5
_SIZE_PER_ITEM = 8


class RenderError(Exception):
    """A template exceeded a limit, or a field refused a value. The message can be shown to a writer."""


def too_much_text() -> RenderError:
    return RenderError(f"This template makes more than {MAX_CHARACTERS:,} characters.")


def require_room(length: float) -> None:
    """Refuse before allocating: one call could otherwise ask for gigabytes."""
    if length > MAX_CHARACTERS:
        raise too_much_text()


class Budget:
    """The characters, iterations and work that one render has left."""

    __slots__ = ("characters", "iterations", "work")

    def __init__(self) -> None:
        self.characters = MAX_CHARACTERS
        self.iterations = MAX_ITERATIONS
        self.work = MAX_WORK

    def spend_characters(self, count: int) -> None:
        self.characters -= count
        if self.characters < 0:
            raise too_much_text()

    def spend_iterations(self, count: int, work_each: int) -> None:
        self.iterations -= count
        if self.iterations < 0:
            raise RenderError(f"This template takes more than {MAX_ITERATIONS:,} loop turns and block uses.")
        self.spend_work(count * work_each)

    def spend_work(self, amount: int) -> None:
        self.work -= amount
        if self.work < 0:
            raise RenderError("This template does too much work. Loop over fewer items, or do less for each.")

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
        size, pending = 0, list(values)
        for each in pending:
            if isinstance(each, str):
                size += len(each)
            elif isinstance(each, int):
                size += each.bit_length() // 3
            elif isinstance(each, (list, tuple, dict, Collection)):
                require_room(size := size + _SIZE_PER_ITEM * len(each))
                pending += [*each, *each.values()] if isinstance(each, dict) else each
        require_room(size)
        self.spend_work(size // 8 + 2 * _WORK_PER_COMPARED_ITEM * len(pending))
        return size

    def spend_comparing(self, value: object) -> None:
        """Spend work for a deep comparison: `spend_reading` for the value and everything nested in it."""
        self.spend_reading(value)
        if isinstance(value, (list, tuple, dict)):
            self.spend_work(len(value) * _WORK_PER_COMPARED_ITEM)
            for item in value.values() if isinstance(value, dict) else value:
                self.spend_comparing(item)
