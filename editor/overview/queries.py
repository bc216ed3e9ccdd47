"""The activity log, as one member may see it."""

from django.db.models import QuerySet

from editor.models import Entry, Member
from galley.records import RECORD_TYPES


def activity_for(member: Member) -> QuerySet[Entry]:
    hidden = [each.noun for each in RECORD_TYPES.values() if member.level < each.read_by]
    return member.team.activity.exclude(noun__in=hidden)
