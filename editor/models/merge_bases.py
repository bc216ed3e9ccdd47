import json
import zlib
from collections.abc import Container, Iterable, Mapping
from typing import Any, NamedTuple

from django.db import models

from editor.models.people import Team

Fingerprints = dict[str, int]


def fingerprints_of(fields: Mapping[str, Any]) -> Fingerprints:
    """Return a fingerprint of each field that is not blank."""
    return {name: zlib.crc32(repr(value).encode()) for name, value in fields.items() if value not in (None, "", [], {})}


class RecordBase(NamedTuple):
    """One record, as a file and Galley last agreed on it. The two may spell the same thing differently."""

    key: str
    pk: int
    in_file: Fingerprints
    here: Fingerprints

    def with_fields_of(self, other: "RecordBase", fields: Container[str]) -> "RecordBase":
        """Return this base with the other's fingerprints for these fields."""
        in_file, here = (
            {field: mark for field, mark in own.items() if field not in fields}
            | {field: mark for field, mark in others.items() if field in fields}
            for own, others in ((self.in_file, other.in_file), (self.here, other.here))
        )
        return self._replace(in_file=in_file, here=here)


class MergeBase(models.Model):
    """A folder's file that a team exported or imported: the base against which a later import is merged."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    file = models.CharField(max_length=200)
    checksum = models.CharField(max_length=16)
    # For an import: the checkout that it was read from, and the file's checksum when that was exported.
    checkout = models.CharField(max_length=16, blank=True)
    origin = models.CharField(max_length=16, blank=True)
    # For an import: whether another team exported it, and whether all of its edits were imported.
    is_foreign = models.BooleanField(default=False)
    is_whole = models.BooleanField(default=True)
    # For an import: whether an export has gone to its checkout since.
    is_superseded = models.BooleanField(default=False)
    packed_marks = models.BinaryField()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["team", "file"], name="exchange_by_file")]

    def __str__(self) -> str:
        return self.file

    @property
    def records(self) -> list[RecordBase]:
        return [RecordBase(*each) for each in json.loads(zlib.decompress(self.packed_marks))]

    @staticmethod
    def pack(records: Iterable[RecordBase]) -> bytes:
        return zlib.compress(json.dumps(list(records), separators=(",", ":")).encode(), 1)
