from typing import Any

from django.db import migrations, models

import editor.models.fields


def mark_imported_versions(apps: Any, schema_editor: Any) -> None:
    """Go by the activity log, since anyone could have typed an import's note."""
    database = schema_editor.connection.alias
    entries = apps.get_model("editor", "Entry").objects.using(database).filter(verb="saved", is_import=True)
    imported = {
        (team, name, changes[0][2]) for team, name, changes in entries.values_list("team", "subject", "changes")
    }
    versions = apps.get_model("editor", "Version").objects.using(database)
    candidates = versions.filter(note="Imported").values_list("pk", "template__team", "template__name", "number")
    found = [pk for pk, team, name, number in candidates if (team, name, f"v{number}") in imported]
    for start in range(0, len(found), 500):
        versions.filter(pk__in=found[start : start + 500]).update(origin="imported")


class Migration(migrations.Migration):
    dependencies = [("editor", "0001_initial")]

    operations = [
        migrations.RenameModel("Exchange", "MergeBase"),
        migrations.AddField(model_name="mergebase", name="is_superseded", field=models.BooleanField(default=False)),
        migrations.AlterModelOptions(
            name="ability",
            options={"ordering": ["name", "pk"]},
        ),
        migrations.AlterModelOptions(
            name="mcpserver",
            options={"ordering": ["name", "pk"]},
        ),
        migrations.AlterModelOptions(
            name="memory",
            options={"ordering": ["project_id", "position", "pk"]},
        ),
        migrations.AlterModelOptions(
            name="variable",
            options={"ordering": ["name"]},
        ),
        migrations.AddField(
            model_name="endpoint",
            name="credential_header",
            field=editor.models.fields.Line(
                default="Authorization",
                help_text="In Authorization it is a bearer token. Or name another header, or a parameter as ?key.",
                max_length=200,
                verbose_name="send the key as",
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="origin",
            field=models.CharField(
                choices=[("saved", "Saved"), ("imported", "Imported")], default="saved", max_length=20
            ),
        ),
        migrations.AlterField(
            model_name="contextvariable",
            name="credential_header",
            field=editor.models.fields.Line(
                default="Authorization", help_text="Or a query parameter, as ?api_key.", max_length=200
            ),
        ),
        migrations.AlterField(
            model_name="contextvariable",
            name="only_with",
            field=editor.models.fields.Words(
                blank=True,
                default=list,
                help_text="Variables such as headers.x-user-id, with commas between.",
                verbose_name="skip it without",
            ),
        ),
        migrations.AlterField(
            model_name="contextvariable",
            name="timeout",
            field=models.FloatField(default=10, verbose_name="timeout in seconds"),
        ),
        migrations.AlterField(
            model_name="contextvariable",
            name="transform",
            field=models.CharField(
                blank=True, help_text="JMESPath, run on the reply before the schema.", max_length=2000
            ),
        ),
        migrations.AlterField(
            model_name="contextvariable",
            name="url",
            field=models.CharField(
                blank=True, help_text="Leave it blank if callers bring the value.", max_length=2000, verbose_name="URL"
            ),
        ),
        migrations.AlterField(
            model_name="endpoint",
            name="url",
            field=models.CharField(
                help_text="Up to /chat/completions, as in https://api.openai.com/v1.",
                max_length=2000,
                verbose_name="base URL",
            ),
        ),
        migrations.AlterField(
            model_name="scenario",
            name="captured",
            field=editor.models.fields.JsonObjectText(
                blank=True, help_text="A real render's values, in place of the samples.", verbose_name="captured values"
            ),
        ),
        migrations.AlterField(
            model_name="scenario",
            name="scheduled_at",
            field=models.DateTimeField(
                blank=True, help_text="In UTC. Left blank, this hour.", null=True, verbose_name="cron time"
            ),
        ),
        migrations.RunPython(mark_imported_versions, migrations.RunPython.noop),
    ]
