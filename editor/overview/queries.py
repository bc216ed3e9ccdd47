"""The activity log, as one member may see it, and the conditions that narrow it."""

from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from editor.models import Entry, Member, Move, Team, Template, Version
from editor.models.folding import words_of
from galley.records import RECORD_TYPES

Verb = Entry.Verb


def activity_for(member: Member) -> QuerySet[Entry]:
    hidden = [each.noun for each in RECORD_TYPES.values() if member.level < each.read_by]
    return member.team.activity.exclude(noun__in=hidden)


def changes_seen_by(entry: Entry, member: Member) -> list[tuple[str, str, str]]:
    """Return an entry's changes, with no more of each value than the record's own page would show."""
    types = (each for each in RECORD_TYPES.values() if each.noun == entry.noun)
    by_label = {each.label_of(name): field for each in types for name, field in each.fields.items()}
    return [
        (label, *(by_label[label].seen_at(member.level, text) if label in by_label else text for text in texts))
        for label, *texts in entry.changes
    ]


def holding(team: Team, search: str) -> Q:
    """Match the entries that hold each word in their subject, a note, a reason or a comment."""
    # A release's title names only its first templates.
    moves = Move.objects.filter(release__team=team)
    return Q(
        *(
            Q(folded_text__contains=word) | _releases_with(moves.filter(template__folded_name__contains=word))
            for word in words_of(search)
        )
    )


def doing(team: Team, verb: str) -> Q:
    if verb == Verb.PUBLISHED:  # An approval publishes too.
        return Q(verb__in=[verb, Verb.APPROVED]) & ~_reviews_of_records(team)
    if verb == Verb.RESTORED:  # An old version is restored by saving it again. A save's second change is its note.
        return Q(verb=verb) | Q(verb=Verb.SAVED, changes__1__2__startswith=Version.RESTORED_FROM)
    return Q(verb=verb)


def of_type(team: Team, noun: str) -> Q:
    """Match the entries about one type of thing. A release is about templates too."""
    if noun == Template.noun():
        return Q(noun__in=[noun, "release"]) & ~_reviews_of_records(team)
    return Q(noun=noun)


def about(template: Template) -> Q:
    """Match a template's releases, and its own entries under each name that it has had."""
    found = _releases_with(template.moves.all())
    name, earlier = template.name, Q()
    while name:
        named = Q(earlier, noun=Template.noun(), subject=name)
        # Before it took this name, another template may have had it.
        since, name = _took_its_name(template.team.activity.filter(named))
        found |= named & Q(pk__gte=since)
        earlier = Q(pk__lt=since)
    return found


def _took_its_name(entries: QuerySet[Entry]) -> tuple[int, str]:
    """Return the last entry that created or renamed a template, and the name that it had before."""
    for pk, changes in entries.filter(verb__in=[Verb.CREATED, Verb.CHANGED]).values_list("pk", "changes"):
        if old_names := [old for field, old, _ in changes if field == "name"]:
            return pk, old_names[0]
    return 0, ""


def _releases_with(moves: QuerySet[Move]) -> Q:
    return Q(path__in=moves.values(path=_path_of_release("release")))


def _reviews_of_records(team: Team) -> Q:
    return Q(path__in=team.releases.exclude(section="").values(path=_path_of_release("pk")))


def _path_of_release(pk_field: str) -> Concat:
    return Concat(Value("releases/"), pk_field, Value("/"), output_field=TextField())


def template_of(entry: Entry) -> Template | None:
    """Return the template that an entry is about, whatever it has been renamed to since."""
    name = entry.subject
    later = entry.team.activity.filter(noun=Template.noun(), verb=Verb.CHANGED, pk__gt=entry.pk).order_by("pk")
    for changes in later.values_list("changes", flat=True):
        name = next((new for field, old, new in changes if (field, old) == ("name", name)), name)
    return Template.find(entry.team, name)
