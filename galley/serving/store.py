"""A team's records as plain data, whether they come from the database, an exported folder or a bundle.

A record is a mapping of its fields. It names other records by their key: a slug, or the name of a template or a
declared name. JSON fields hold their values.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from galley.errors import NotFound
from galley.serving.declarations import Declarations
from galley.serving.labels import LabelIndex
from galley.serving.snapshots import TemplateSnapshot

Fields = Mapping[str, Any]


class Store(ABC):
    @abstractmethod
    def rows(self, section: str, field: str = "", among: tuple[Any, ...] = ()) -> Sequence[Fields]:
        """The records of a section that are not archived: all, or those whose `field` is among these values."""

    @abstractmethod
    def label_index(self, label: str, names: Collection[str]) -> LabelIndex:
        """These templates and any blocks that they may need, at this label and at production, as of one moment."""

    def version(self, name: str, number: int) -> TemplateSnapshot:
        raise NotFound(f"{name} has no version {number} here.")

    def get(self, section: str, key: str, field: str = "slug") -> Fields:
        for row in self.rows(section, field, (key,)):
            return row
        raise NotFound(f"There is nothing called {key} among the {section.replace('-', ' ')}.")

    @cached_property
    def declarations(self) -> Declarations:
        return Declarations.read(self.rows("team-variables"), self.rows("headers"), self.rows("context-variables"))
