"""The migration that gives what 0.1 stored its revisions and endings, on rows that are cut back to what 0.1 had."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from editor.models import Release, Revision
from editor.publishing.actions import publish, request_review, roll_back


def test_an_overtaken_review_closes_and_a_rollback_gets_its_person(admin, editor, write, api):
    def latest(name, source):
        template = write(name, source, by=editor)
        return {template: template.latest}

    overtaken = request_review(editor, "production", latest("developer-chat", "Two"))
    still_open = request_review(editor, "production", latest("developer-cron", "Two"))
    newer = publish(admin, "production", latest("developer-chat", "Three"))
    roll_back(admin, taken_back := publish(admin, "production", latest("support-chat", "Two")))
    Revision.objects.all().delete()
    Release.objects.filter(is_review=True).update(state="waiting")
    Release.objects.update(ended_at=None, rolled_back_by=None, why_overtaken="", overtaken_by=None)

    for step in import_module("editor.migrations.0015_fill_revisions").Migration.operations:
        step.code(apps, SimpleNamespace(connection=connection))

    closed, waiting = (api.ok("GET", f"reviews/{each.pk}") for each in (overtaken, still_open))
    assert (closed["state"], closed["why_overtaken"]) == ("overtaken", f"{newer} was published.")
    assert (waiting["state"], waiting["revisions"][0]["author"]) == ("waiting", "sample-editor")
    taken_back.refresh_from_db()
    assert (taken_back.rolled_back_by, bool(taken_back.ended_at)) == (admin.user, True)
