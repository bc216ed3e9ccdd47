from typing import Any

from django.db import migrations

from editor.models.activity import searched_text
from editor.models.folding import fill_folded_columns, in_batches
from galley.text.tidying import fold


def fill_latest_texts(apps: Any, schema_editor: Any) -> None:
    alias, LatestText = schema_editor.connection.alias, apps.get_model("editor", "LatestText")
    saved = apps.get_model("editor", "Template").objects.using(alias).exclude(latest=None)
    for batch in in_batches(saved, "latest__source"):
        LatestText.objects.using(alias).bulk_create(
            LatestText(template_id=pk, folded_source=fold(source)) for pk, source in batch
        )


def fill_entries(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection
    releases = apps.get_model("editor", "Release").objects.using(database.alias).exclude(note="")
    notes = {f"releases/{pk}/": note for pk, note in releases.values_list("pk", "note")}
    entries = apps.get_model("editor", "Entry").objects.using(database.alias)
    for batch in in_batches(entries, "subject", "changes", "path"):
        database.cursor().executemany(
            "UPDATE editor_entry SET folded_text = %s WHERE id = %s",
            [[searched_text(subject, changes, notes.get(path, "")), pk] for pk, subject, changes, path in batch],
        )


class Migration(migrations.Migration):
    dependencies = [
        ("editor", "0012_folded_texts"),
    ]

    operations = [
        migrations.RunPython(fill, migrations.RunPython.noop)
        for fill in (fill_folded_columns, fill_latest_texts, fill_entries)
    ]
