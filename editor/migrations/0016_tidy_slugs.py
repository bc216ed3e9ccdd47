from typing import Any

from django.db import migrations

from galley.text.tidying import tidy_name


def tidy_slugs(apps: Any, schema_editor: Any) -> None:
    """Compose the few letters that a slug could hold in parts, such as Hangul from a Mac, as look-ups now do."""
    for model in apps.get_app_config("editor").get_models():
        if "slug" not in (fields := {field.name for field in model._meta.fields}):
            continue
        rows = model.objects.using(schema_editor.connection.alias)
        for pk, slug in list(rows.values_list("pk", "slug")):
            if (tidied := tidy_name(slug)) != slug:
                others = rows.filter(team=rows.get(pk=pk).team_id) if "team" in fields else rows
                rows.filter(pk=pk).update(slug=f"{tidied[:80]}-{pk}" if others.filter(slug=tidied).exists() else tidied)


class Migration(migrations.Migration):
    dependencies = [
        ("editor", "0015_fill_revisions"),
    ]

    operations = [migrations.RunPython(tidy_slugs, migrations.RunPython.noop)]
