from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.migrations.operations.base import Operation

from editor.models.folding import Folded

FOLDED = {
    "ability": ["activation_condition", "name", "prompt", "slug"],
    "agent": ["description", "model", "name", "slug"],
    "contextvariable": ["description", "name", "url"],
    "delegation": ["headers", "slug"],
    "document": ["content", "name"],
    "domain": ["category", "command", "description", "name", "slug"],
    "endpoint": ["model_names", "name", "slug"],
    "expectation": ["slug", "text"],
    "header": ["description", "name"],
    "mcpserver": ["description", "name", "slug"],
    "memory": ["category", "content"],
    "project": ["description", "name", "repo_url", "slug"],
    "role": ["description", "name", "slug"],
    "routine": ["description", "name", "slug"],
    "scenario": ["message", "name", "slug"],
    "skill": ["instructions", "name", "slug"],
    "step": ["criteria", "name"],
    "task": ["description", "slug", "tags", "title"],
    "template": ["description", "name", "tags"],
    "variable": ["description", "name"],
}


class AddFolded(Operation):
    """Does what an `AddField` for each column would, but renders the models once, which saves seconds."""

    reversible = False

    def state_forwards(self, app_label: str, state: Any) -> None:
        for model, names in FOLDED.items():
            state.models[app_label, model].fields |= {f"folded_{name}": Folded() for name in names}
        state.reload_models([(app_label, model) for model in FOLDED], delay=False)

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        for model_name, names in FOLDED.items():
            model = to_state.apps.get_model(app_label, model_name)
            for name in names:
                schema_editor.add_field(model, model._meta.get_field(f"folded_{name}"))


class Migration(migrations.Migration):
    dependencies = [
        ("editor", "0011_personal_tokens"),
    ]

    operations = [
        migrations.CreateModel(
            name="LatestText",
            fields=[
                (
                    "template",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="latest_text",
                        serialize=False,
                        to="editor.template",
                    ),
                ),
                ("folded_source", models.TextField()),
            ],
        ),
        migrations.AddField(model_name="entry", name="folded_text", field=models.TextField(default="", editable=False)),
        AddFolded(),
    ]
