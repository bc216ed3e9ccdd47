"""What all of a team's records share."""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import chain, count
from typing import ClassVar, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q, QuerySet
from django.utils.text import slugify

from editor.models.fields import Line
from editor.models.people import Level, Team
from galley.serving.field_templates import FieldTemplate


def first_free(wanted: str, taken: Container[str], separator: str = "-") -> str:
    numbered = (f"{wanted}{separator}{number}" for number in count(2))
    return next(key for key in chain([wanted], numbered) if key not in taken)


class Record(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    # The field that addresses a record within its team.
    key_field: ClassVar[str] = "slug"
    # The first is what people know a record by.
    search_fields: ClassVar[tuple[str, ...]] = ("name", "slug", "description")
    # The record that this one is a part of, if any.
    parent_field: ClassVar[str] = ""
    # Which rows are not archived.
    in_use: ClassVar[Q] = Q()
    # The built-in variables that it fills.
    feeds: ClassVar[tuple[str, ...]] = ()
    level_to_edit: ClassVar[Level] = Level.EDITOR
    # Fields that only an admin may change, in a record that others may edit.
    admin_fields: ClassVar[tuple[str, ...]] = ()

    class Meta:
        abstract = True

    @classmethod
    def of(cls, team: Team) -> QuerySet[Self]:
        """A team's records of this type, archived ones too."""
        return cls._default_manager.filter(team=team)

    @classmethod
    def find(cls, team: Team, key: str) -> Self | None:
        """By its key, archived or not."""
        return next(iter(cls._default_manager.filter(team=team, **{cls.key_field: key}).order_by()), None)

    @classmethod
    def active(cls, team: Team) -> QuerySet[Self]:
        return cls._default_manager.filter(cls.in_use, team=team)

    @classmethod
    def matching(cls, search: str, fields: tuple[str, ...] = ()) -> Q:
        """The rows that hold each word of `search` in one field or another."""
        every_word = Q()
        for word in search.replace("\0", "").split()[:10]:
            # SQLite's LIKE ignores the case of ASCII letters only.
            lookup, value = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
            every_word &= Q(*((f"{name}__{lookup}", value) for name in fields or cls.search_fields), _connector=Q.OR)
        return every_word

    @classmethod
    def noun(cls) -> str:
        return str(cls._meta.verbose_name)

    @classmethod
    def plural(cls) -> str:
        return str(cls._meta.verbose_name_plural)

    @classmethod
    def section(cls) -> str:
        """This type's part of a URL."""
        return cls.plural().lower().replace(" ", "-")

    @property
    def key(self) -> str:
        return str(getattr(self, self.key_field))

    @property
    def used_as(self) -> tuple[str, ...]:
        """The names by which templates use this very record."""
        return ()

    def field_templates(self) -> Mapping[str, Sequence[FieldTemplate]]:
        """The field templates in it, by the column that holds them."""
        return {}

    @property
    def page(self) -> str:
        """Its path below its team's."""
        return f"{self.section()}/{self.key}/"

    @property
    def parent(self) -> "Record | None":
        return getattr(self, self.parent_field) if self.parent_field else None

    def free_key(self, wanted: str, separator: str = "-") -> str:
        """`wanted`, with a number after it if another record has it."""
        similar = self.of(self.team).filter(**{f"{self.key_field}__startswith": wanted})
        return first_free(wanted, set(similar.values_list(self.key_field, flat=True)), separator)

    def check_key_is_free(self) -> None:
        identity = {"uuid": self.uuid} if hasattr(self, "uuid") else None
        if identity and self.of(self.team).filter(**identity).exclude(pk=self.pk).exists():
            raise ValidationError({"id": f"Another {self.noun()} has this id."})
        if (other := self.find(self.team, self.key)) and other.pk != self.pk:
            which = "An archived" if getattr(other, "archived", False) else "Another"
            raise ValidationError({self.key_field: f"{which} {self.noun()} has the {self.key_field} {self.key}."})


class Slugged(Record):
    slug = models.SlugField(
        max_length=100,
        allow_unicode=True,
        blank=True,
        db_index=False,
        help_text="Its address in links and calls. Left blank, it is made from the name.",
    )

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["team", "slug"], name="%(class)s_slug")]

    @property
    def natural_slug(self) -> str:
        return slugify(str(self), allow_unicode=True)[:60].strip("-") or slugify(self.noun())


class Named(Slugged):
    name = Line()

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
    """A part whose place among its parent's others is a part of the data."""

    position = models.PositiveIntegerField(default=0, editable=False)

    class Meta(Slugged.Meta):
        abstract = True

    @property
    def siblings(self) -> QuerySet[Self]:
        """Itself among them, once it is stored."""
        return self.of(self.team).filter(**{self.parent_field: self.parent})
