"""Who wrote each line of a version."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from editor.models import Template, Version
from galley.records.versions import CONTENT
from galley.text.authorship import credit_lines, lines_of

# A longer text is shown without its authors.
MAX_SHOWN_LINES = 20_000
_READ_AT_ONCE = 25
_RESTORED = re.compile(rf"{Version.RESTORED_FROM}(\d{{1,9}})")


class Passage(NamedTuple):
    """Lines in a row that one version brought."""

    # None for the default text of a built-in block.
    version: Version | None
    # False if the lines may be older than that version.
    is_certain: bool
    html: SafeString


def passages_of(template: Template, version: Version) -> list[Passage] | None:
    """Return a version's text, cut wherever the credit changes, or None if it has too many lines for that."""
    lines = lines_of(version.source)
    if len(lines) > MAX_SHOWN_LINES:
        return None
    credits = credit_lines(_lineage(template, version.number))
    if version.source.endswith("\n"):
        del credits[-1]  # Nothing stands after the last line end.
    named = template.versions.filter(number__in={credit.version for credit in credits})
    versions = {each.number: each for each in named.defer(*CONTENT).select_related("author")}
    return [
        Passage(versions.get(credit.version), credit.is_certain, mark_safe("".join(_line(lines, at) for at in places)))
        for credit, places in groupby(range(len(credits)), credits.__getitem__)
    ]


def _line(lines: list[str], at: int) -> str:
    return f'<span data-number="{at + 1}">{escape(lines[at])}\n</span>'


def _lineage(template: Template, number: int) -> Iterator[tuple[int, str]]:
    """Yield a version's number and text, then those that it descends from. A restore descends from what it restored."""
    while number:
        batch = template.versions.filter(number__lte=number).values_list("number", "source", "note")[:_READ_AT_ONCE]
        for each, source, note in batch:
            yield each, source
            number = each - 1
            # Anyone can type such a note, so the text must bear it out.
            if (said := _RESTORED.fullmatch(note)) and _has_text(template, restored := int(said[1]), source, each):
                number = restored
                break
    yield 0, template.default_source


def _has_text(template: Template, number: int, source: str, before: int) -> bool:
    return number < before and template.versions.filter(number=number, source=source).exists()
