from collections.abc import Sequence

from editor.models import Entry, Member, Record, Release
from galley.text.excerpts import excerpts

Verb = Entry.Verb
Change = tuple[str, str, str]


def log(member: Member, verb: Verb, subject: object, changes: Sequence[Change] = (), *, noun: str = "") -> None:
    """Add to the activity log, in the transaction of the change itself."""
    entry_for(member, verb, subject, changes, noun=noun).save()


def entry_for(member: Member, verb: Verb, subject: object, changes: Sequence[Change], *, noun: str = "") -> Entry:
    path = ""
    if isinstance(subject, Record):
        noun, path = subject.noun(), "" if verb is Verb.DELETED else subject.page
    elif isinstance(subject, Release):
        noun, path = "release", f"releases/{subject.pk}/"
    if verb is not Verb.DELETED:  # The entry is all that is left of a deleted record.
        changes = [(field, *excerpts(old, new)) for field, old, new in changes]
    return Entry(
        team_id=member.team_id,
        user_id=member.user_id,
        via=member.via,
        is_import=member.is_importing,
        verb=verb,
        noun=noun,
        subject=str(subject),
        path=path,
        changes=list(changes),
    )
