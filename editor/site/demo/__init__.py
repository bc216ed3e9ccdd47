"""The demo team: a made-up web shop's agents, stored through the same actions as anyone's."""

import tomllib
from importlib.resources import files
from typing import Any

from django.apps import apps

from editor.accounts.actions.teams import create_team
from editor.editing.actions.versions import save_version
from editor.models import Member, Record, Template, User
from editor.publishing.actions import publish
from editor.records.actions.changes import save_fields
from galley.records.versions import CONTENT, dumped_settings
from galley.serving.labels import PRODUCTION


def create_demo(owner: User) -> Member:
    member = create_team(owner, "Demo team", "demo")
    for file in ("templates.toml", "records.toml"):
        for model_name, rows in tomllib.loads(files(__name__).joinpath(file).read_text(encoding="utf-8")).items():
            for row in rows:
                _create(member, apps.get_model("editor", model_name)(team=member.team), row)
    sound = Template.of(member.team).filter(latest__isnull=False).exclude(name="common-mistakes")
    for template in sorted(sound, key=lambda each: not each.is_block):
        assert template.latest
        publish(member, PRODUCTION, {template: template.latest})
    reviewer = sound.get(name="reviewer-system")
    stricter = reviewer.latest_snapshot.source.replace("done it.", "done it.\nFail any change that has no test.")
    save_version(member, reviewer, stricter, note="Ask for tests")
    return member


def _create(member: Member, record: Record, row: dict[str, Any]) -> None:
    content = {name: row.pop(name) for name in CONTENT if name in row and isinstance(record, Template)}
    save_fields(member, record, row)
    if isinstance(record, Template):
        save_version(member, record, content["source"], note="First version", **dumped_settings(content))
