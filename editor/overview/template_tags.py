from django import template

from editor.models import Entry, Member
from galley.records import RECORD_TYPES
from galley.text.excerpts import is_excerpt

register = template.Library()
register.filter(is_excerpt)


@register.filter
def changes_seen_by(entry: Entry, member: Member) -> list[tuple[str, str, str]]:
    """Return an entry's changes, with no more of each value than the record's own page would show."""
    types = (each for each in RECORD_TYPES.values() if each.noun == entry.noun)
    by_label = {each.label_of(name): field for each in types for name, field in each.fields.items()}
    return [
        (label, *(by_label[label].seen_at(member.level, text) if label in by_label else text for text in texts))
        for label, *texts in entry.changes
    ]
