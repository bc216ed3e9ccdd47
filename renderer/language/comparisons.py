"""The comparisons of Galley's syntax. None can fail: values that do not fit compare as false."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from .values import LISTS


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[object, object], bool]:
    def ordered(left: object, right: object) -> bool:
        try:
            return isinstance(left, bool) == isinstance(right, bool) and compare(left, right)
        except TypeError:
            return False

    return ordered


def _is_in(item: object, container: object) -> bool:
    if isinstance(container, LISTS):
        return item in container
    return isinstance(item, str) and isinstance(container, (str, Mapping)) and item in container


COMPARISONS: Mapping[str, Callable[[object, object], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "in": _is_in,
    "not in": lambda item, container: not _is_in(item, container),
}
