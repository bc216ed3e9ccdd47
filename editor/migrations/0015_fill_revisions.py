from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def _tables(apps: Any, schema_editor: Any, *names: str) -> list[Any]:
    # A restore migrates a copy, and not the default database.
    return [apps.get_model("editor", name).objects.using(schema_editor.connection.alias) for name in names]


def add_first_revisions(apps: Any, schema_editor: Any) -> None:
    releases, revisions = _tables(apps, schema_editor, "Release", "Revision")
    for review in releases.filter(is_review=True).order_by("pk"):
        revision = revisions.create(release=review, author=review.requested_by, title=review.title, note=review.note)
        revision.versions.add(*review.moves.values_list("after", flat=True))
    revisions.update(created_at=Subquery(releases.filter(pk=OuterRef("release")).values("created_at")))


def note_endings(apps: Any, schema_editor: Any) -> None:
    """Take from the log who rolled a release back, and when a release or review ended."""
    releases, entries = _tables(apps, schema_editor, "Release", "Entry")
    for entry in entries.filter(noun="release", verb__in=["rolled back", "declined", "withdrew"]):
        ended = releases.filter(pk=entry.path.split("/")[1])
        ended.update(ended_at=entry.created_at, rolled_back_by=entry.user if entry.verb == "rolled back" else None)


def close_overtaken(apps: Any, schema_editor: Any) -> None:
    releases, moves = _tables(apps, schema_editor, "Release", "Move")
    for review in releases.filter(state="waiting"):
        later = moves.filter(
            release__label=review.label, release__state="published", release__published_at__gt=review.created_at
        ).order_by("release__published_at")
        held = list(review.moves.filter(is_only_needed=False))
        found = [later.filter(template=each.template, after__number__gte=each.after.number).first() for each in held]
        if found and all(found):
            by = found[0].release
            review.state, review.overtaken_by, review.ended_at = "overtaken", by, by.published_at
            review.why_overtaken = f"{by.title} was published."
            review.save()
            for move, overtaking in zip(held, found, strict=True):
                move.before = overtaking.before
                move.save()


class Migration(migrations.Migration):
    dependencies = [("editor", "0014_revisions_of_reviews")]

    operations = [migrations.RunPython(step) for step in (add_first_revisions, note_endings, close_overtaken)]
