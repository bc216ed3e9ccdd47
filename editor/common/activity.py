from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from editor.models import Entry, Member, Record, Release
from editor.models.activity import searched_text
from editor.models.plain_sql import insert_all
from galley.text.excerpts import excerpts

Verb = Entry.Verb
Change = tuple[str, str, str]

_unstored: ContextVar[list[Entry] | None] = ContextVar("unstored", default=None)


def log(member: Member, verb: Verb, subject: object, changes: Sequence[Change] = (), *, noun: str = "") -> None:
    """Add to the activity log, in the transaction of the change itself."""
    entry = _entry_for(member, verb, subject, changes, noun)
    if (entries := _unstored.get()) is None:
        entry.save()
    else:
        entries.append(entry)


@contextmanager
def logging_together() -> Iterator[None]:
    """Store the entries of the `with` block in one statement, as the outermost such block ends.

    Until then no query finds them, and no savepoint takes them back.
    """
    if _unstored.get() is not None:
        yield
        return
    token = _unstored.set(entries := list[Entry]())
    try:
        yield
    finally:
        _unstored.reset(token)
    insert_all(entries)


def _entry_for(member: Member, verb: Verb, subject: object, changes: Sequence[Change], noun: str) -> Entry:
    path = note = ""
    if isinstance(subject, Record):
        noun, path = subject.noun(), "" if verb is Verb.DELETED else subject.page
    elif isinstance(subject, Release):
        noun, path, note = "release", f"releases/{subject.pk}/", subject.note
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
        folded_text=searched_text(str(subject), changes, note),
    )
