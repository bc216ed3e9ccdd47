"""A record's fields in words: for the activity log, and for noticing that someone else changed it."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from django.db.models import Model

from editor.models.base import Slugged
from editor.models.fields import Sealed

FieldTexts = dict[str, str]


def field_texts(row: Model, links: Mapping[str, Iterable[Model]] | None = None) -> FieldTexts:
    """Return each editable field as text. `links` stands in for many-to-many fields that are not stored yet."""
    words = {}
    for field in row._meta.fields:
        if field.editable and not field.primary_key:
            text = _words(getattr(row, field.name, None))  # A new record may lack a parent that it needs.
            # For a secret, a short digest of its ciphertext is enough to show that it changed.
            words[field.name] = f"set ({_fingerprint(text)[:4]})" if text and isinstance(field, Sealed) else text
    for link in row._meta.many_to_many:
        linked = links[link.name] if links and link.name in links else getattr(row, link.name).all() if row.pk else ()
        words[link.name] = ", ".join(sorted(map(_words, linked)))
    return words


def _words(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Slugged) and value.slug != value.natural_slug:
        return f"{value} ({value.slug})"  # Two records can have one name.
    return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def fingerprints(words: FieldTexts) -> FieldTexts:
    return {name: _fingerprint(text) for name, text in words.items()}


def _fingerprint(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=6).hexdigest()


class ChangedMeanwhile(Exception):
    """Someone else changed a record after its form was opened."""

    def __init__(self, stored: FieldTexts, theirs: set[str], mine: set[str]) -> None:
        self.stored, self.theirs, self.mine = stored, theirs, mine


def check_unchanged(seen: FieldTexts | None, stored: FieldTexts, typed: FieldTexts) -> None:
    """Raise ChangedMeanwhile if someone else changed a field since the fingerprints in `seen` were taken."""

    if not seen:
        return

    def changed_in(words: FieldTexts) -> set[str]:
        return {name for name, mark in fingerprints(words).items() if seen.get(name) != mark}

    if theirs := {name for name in changed_in(stored) if stored[name] != typed[name]}:
        raise ChangedMeanwhile(stored, theirs, changed_in(typed))


@cache
def _label_of(model: type[Model], name: str) -> str:
    return str(getattr(model._meta.get_field(name), "verbose_name", name))


def differences(model: type[Model], before: FieldTexts, after: FieldTexts) -> list[tuple[str, str, str]]:
    return [
        (_label_of(model, name), before.get(name, ""), after.get(name, ""))
        for name in before | after
        if before.get(name, "") != after.get(name, "")
    ]
