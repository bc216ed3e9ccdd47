"""What all of a team's records share."""

import contextlib
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Container
from functools import lru_cache
from itertools import chain, count
from typing import Any, ClassVar, Self, TypeVar

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q, QuerySet
from django.utils.text import slugify

from editor.models.fields import Sealed, cleaned, column_for
from editor.models.folding import Folded, folded, holding_each_word
from editor.models.people import Team
from editor.models.plain_sql import pks_among
from galley.records.base_field import Field
from galley.records.fields import Link
from galley.records.record_type import Faults, RecordType


def first_free(wanted: str, taken: Container[str], separator: str = "-") -> str:
    numbered = (f"{wanted}{separator}{number}" for number in count(2))
    return next(key for key in chain([wanted], numbered) if key not in taken)


@lru_cache(maxsize=256)  # The log asks for a project's slug with each of its tasks.
def _slug_of(name: str) -> str:
    return slugify(name, allow_unicode=True)[:60].strip("-")


def column_name(field: str) -> str:
    """Return a declared field's column. `id` is stored as `uuid`, since Django uses `id` for the primary key."""
    return "uuid" if field == "id" else field


def raise_faults(faults: Faults) -> None:
    errors = defaultdict(list)
    for field, message in faults:
        errors[field].append(message)
    if errors:
        raise ValidationError(errors)


class Record(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    declaration: ClassVar[RecordType]
    # Which rows are not archived.
    in_use: ClassVar[Q] = Q()

    class Meta:
        abstract = True

    @classmethod
    def of(cls, team: Team) -> QuerySet[Self]:
        """Return a team's records of this type, archived ones too."""
        return cls._default_manager.filter(team=team)

    @classmethod
    def find(cls, team: Team, key: str) -> Self | None:
        """Return the record with this key, archived or not, or None."""
        named = {cls.declaration.key: cls.declaration.tidy_key(key)}
        return next(iter(cls._default_manager.filter(team=team, **named).order_by()), None)

    @classmethod
    def active(cls, team: Team) -> QuerySet[Self]:
        return cls._default_manager.filter(cls.in_use, team=team)

    @classmethod
    def matching(cls, search: str, fields: tuple[str, ...] = ()) -> Q:
        """Return a filter for the rows that hold each word of `search`, whatever its case and accents."""
        return holding_each_word(search, fields or cls.declaration.searched)

    @classmethod
    def noun(cls) -> str:
        return cls.declaration.noun

    @classmethod
    def plural(cls) -> str:
        return cls.declaration.plural

    @classmethod
    def section(cls) -> str:
        return cls.declaration.section

    @property
    def key(self) -> str:
        return str(getattr(self, self.declaration.key))

    @property
    def used_as(self) -> tuple[str, ...]:
        """The names by which templates use this very record."""
        return ()

    @property
    def page(self) -> str:
        """The path of its page, relative to the team's address."""
        return f"{self.section()}/{self.key}/"

    @property
    def parent(self) -> "Record | None":
        return getattr(self, self.declaration.parent) if self.declaration.parent else None

    def free_key(self, wanted: str, separator: str = "-") -> str:
        """Return `wanted`, with a number after it if another record has that key."""
        similar = self.of(self.team).filter(**{f"{self.declaration.key}__startswith": wanted})
        return first_free(wanted, set(similar.values_list(self.declaration.key, flat=True)), separator)

    def unsaved_copy(self) -> Self:
        """Return a new record with the same fields, but for its slug, its credential and its many-to-many links."""
        copied = (field for field in self._meta.fields if field.editable and not isinstance(field, Sealed))
        kept = (field.attname for field in copied if field.name not in ("id", "slug"))
        return type(self)(team=self.team, **{name: getattr(self, name) for name in kept})

    def declared_field(self, name: str) -> Field:
        return self.declaration.fields[name]

    def value_of(self, name: str) -> Any:
        """Return a declared field that is not a link, as a JSON value."""
        return self.declared_field(name).load(getattr(self, column_name(name)))

    def set_value(self, name: str, value: Any) -> None:
        """Set a declared field from a clean JSON value. If the value is unchanged, keep the text as it was typed."""
        field = self.declared_field(name)
        if field.keeps_typed_text:
            with contextlib.suppress(ValueError):  # A sample's old text may not be JSON under its new schema.
                if json.dumps(self.value_of(name)) == json.dumps(value):
                    return
        setattr(self, column_name(name), field.dump(value))

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        errors = {}
        for name in (name for name in self.declaration.fields if name not in (exclude or ())):
            field, column = self.declared_field(name), column_name(name)
            try:
                if not isinstance(field, Link):
                    setattr(self, column, cleaned(field, getattr(self, column)))
                elif field.required:
                    field.clean(linked.key if (linked := getattr(self, name, None)) else None)
            except ValueError as error:
                errors[name] = str(error)
        if errors:
            raise ValidationError(errors)

    def validate(self, just_set: Collection[str] = ()) -> None:
        """Tidy and check the record by its declaration, skipping the checks that need other records.

        `just_set` names the fields that `deserialize_into` has cleaned, of which only stored JSON is left to check.
        """
        self.clean_fields({name for name in just_set if not self.declared_field(name).keeps_typed_text})
        row = {name: self.value_of(name) for name in self.declaration.fields if name not in self.declaration.links}
        for name, value in (tidied := self.declaration.tidy(row)).items():
            self.set_value(name, value)
        raise_faults(self.declaration.check({**row, **tidied}))

    def claim_key(self, stored: Self | None) -> None:
        """Refuse a key or an id that another of the team's records has."""
        if "id" in self.declaration.fields and self._has_twin(column_name("id")):
            raise ValidationError({"id": f"Another {self.noun()} has this id."})
        if self._has_twin(self.declaration.key):
            other = self.find(self.team, self.key)
            which = "An archived" if getattr(other, "archived", False) else "Another"
            raise ValidationError(
                {self.declaration.key: f"{which} {self.noun()} has the {self.declaration.key} {self.key}."}
            )

    def _has_twin(self, column: str) -> bool:
        return bool(pks_among(type(self), self.team_id, column, [getattr(self, column)]) - {self.pk})


R = TypeVar("R", bound=Record)
# The model of each declared type, by its section.
MODELS: dict[str, type[Record]] = {}


def stores(declaration: RecordType) -> Callable[[type[R]], type[R]]:
    """Give a model a column for each declared field. The model itself writes out only the links."""

    def add_columns(model: type[R]) -> type[R]:
        model.declaration, MODELS[declaration.section] = declaration, model
        for name, field in declaration.fields.items():
            if name not in declaration.links:
                column_for(field).contribute_to_class(model, column_name(name))
        for name in declaration.folded_fields:
            Folded().contribute_to_class(model, folded(name))
        return model

    return add_columns


class Slugged(Record):
    slug: str

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["team", "slug"], name="%(class)s_slug")]

    @property
    def natural_slug(self) -> str:
        return _slug_of(str(self)) or slugify(self.noun())

    def claim_key(self, stored: Self | None) -> None:
        self.slug = self.slug or (stored.slug if stored else self.free_key(self.natural_slug))
        super().claim_key(stored)


class Named(Slugged):
    name: str

    class Meta(Slugged.Meta):
        abstract = True
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class Archivable(Record):
    archived = models.BooleanField(default=False, editable=False)

    in_use = Q(archived=False)

    class Meta:
        abstract = True


class Ordered(Slugged):
    """A record whose position within its parent matters, such as a routine's step."""

    position = models.PositiveIntegerField(default=0, editable=False)

    class Meta(Slugged.Meta):
        abstract = True

    @property
    def siblings(self) -> QuerySet[Self]:
        """All the records of this type under its parent, including itself once it is stored."""
        return self.of(self.team).filter(**{self.declaration.parent: self.parent})
