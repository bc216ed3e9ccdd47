"""Finds the lines of a YAML text's keys, for messages."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import yaml


class YamlLines:
    def __init__(self, text: str) -> None:
        """`text` must have been loaded already, which checks its shape."""
        self._text = text

    @cached_property
    def _root(self) -> Any:
        return yaml.compose(self._text, yaml.CSafeLoader)

    def of_key(self, *keys: str | int) -> int:
        """Return the line of a key, or of the nearest one above it that the text has."""
        return int(self._find(keys)[0].start_mark.line) + 1

    def before_text(self, *keys: str | int) -> int:
        """Return how many lines come before the first line of a text."""
        node = self._find(keys)[1]
        return int(node.start_mark.line) + (getattr(node, "style", "") in ("|", ">"))

    def _find(self, keys: Iterable[str | int]) -> tuple[Any, Any]:
        found = self._root, self._root
        for key in keys:
            if isinstance(node := found[1], yaml.MappingNode):
                found = next((pair for pair in node.value if pair[0].value == key), found)
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                found = node.value[key], node.value[key]
        return found
