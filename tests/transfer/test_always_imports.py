"""After any ordinary edits, an export imports into an empty team and gives the same renders.

For a longer run, set EXPORT_SEEDS.
"""

import os
import random
from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError

from editor.common.store import store_of
from editor.editing.actions.versions import save_version
from editor.models import Project, Team, Template
from editor.models.base import MODELS, Archivable, Ordered
from editor.publishing import actions as publishing
from editor.records.actions import changes, ordering
from galley.errors import Refused
from galley.folders.folder import read_folder
from galley.folders.package import SECTIONS, PackageStore
from galley.records.fields import Links
from galley.records.templates import SLOTS
from galley.serving.rendering import Request, serve
from renderer import RUN_KINDS
from tests.transfer.exchanging import bring, exported

EDITS = 60
WORDS = ["no", "010", "Café", "客服", "a: b", " padded ", "x\n\n y\n", "---", "#1", "1e3", "<b>&", "", "plain"]
TAGS = [
    *("routine.steps", "memories", "project.documents", "project.metadata", "available.agents", "available.skills"),
    *("available.routines", "agent.scopes", "role_local.name", "step.metadata", "context.house_style", "shop_name"),
    *("task.title", "headers.x-locale", "context.extra"),
]
FIXED = {"global": {"timestamp": "2027-01-01T00:00:00Z", "run_id": "1"}}


class Edits:
    """What people do to a team, at random. Whatever Galley refuses is no edit."""

    def __init__(self, member, seed):
        self.member, self.chance = member, random.Random(seed)

    def one(self, model):
        return self.chance.choice(list(model.of(self.member.team).order_by("pk")))

    def record(self):
        return self.one(MODELS[self.chance.choice(SECTIONS)])

    def value(self, field):
        word = self.chance.choice(WORDS)
        if section := getattr(field, "section", None):
            keys = [self.one(MODELS[section]).key for _ in range(self.chance.randrange(3))]
            return keys if isinstance(field, Links) else next(iter(keys), None)
        if options := getattr(field, "options", None):
            return self.chance.choice(list(options))
        typed = {"string": word, "array": [word, "b"], "object": {"x-a": word}, "boolean": self.chance.random() < 0.5}
        return typed.get(field.json_type, self.chance.choice([3, None] if field.json_type else [word, [], {"z": 0}]))

    def change_a_field(self):
        record = self.record()
        name = self.chance.choice(list(record.declaration.fields))
        changes.save_fields(self.member, record, {name: self.value(record.declaration.fields[name])})

    def change_a_link(self):
        record = self.one(MODELS[self.chance.choice(["agents", "agents", "roles", "scenarios", "steps", "tasks"])])
        name = self.chance.choice(list(record.declaration.links))
        changes.save_fields(self.member, record, {name: self.value(record.declaration.links[name])})

    def create(self):
        model = MODELS[self.chance.choice(SECTIONS)]
        fields = model.declaration.fields.items()
        given = {name: self.value(field) for name, field in fields if field.required or self.chance.random() < 0.2}
        changes.save_fields(self.member, model(team=self.member.team), given)

    def duplicate(self):
        record = self.record()
        links = {field.name: getattr(record, field.name).all() for field in record._meta.many_to_many}
        changes.duplicate_record(self.member, record, record.unsaved_copy(), links)

    def remove_or_restore(self):
        record = self.chance.choice([self.record(), self.record(), self.one(Project)])
        is_archived = isinstance(record, Archivable) and record.archived
        (changes.restore_record if is_archived else changes.remove_record)(self.member, record)

    def reorder(self):
        model = self.chance.choice([each for each in MODELS.values() if issubclass(each, Ordered)])
        ordering.move(self.member, self.one(model), up=self.chance.random() < 0.5)

    def add_a_template(self):
        kind = self.chance.choice(SLOTS)
        changes.add_template(self.member, self.one(MODELS["roles"]), Template(name=f"new-{kind}", kind=kind))

    def write(self):
        template = self.one(Template)
        tags = (f"{{{{ {tag} }}}}" for tag in self.chance.sample(TAGS, 2))
        save_version(self.member, template, self.chance.choice(WORDS).join(tags))
        if self.chance.random() < 0.7:
            publishing.publish(self.member, "production", {template: template.latest}, reason="Known")

    def unpublish(self):
        publishing.remove_label(self.member, self.one(Template), "production")

    def make_one(self):
        often = [self.change_a_field, self.change_a_field, self.change_a_link, self.create, self.write]
        rarely = [self.duplicate, self.remove_or_restore, self.reorder, self.add_a_template, self.unpublish]
        with suppress(ValidationError, IndexError):  # An IndexError says that there was nothing to pick.
            self.chance.choice(often * 2 + rarely)()


def renders(store, label, requests):
    for request in requests:
        try:
            reply = serve(store, Request(label=label, values=FIXED, **request))
        except Refused:
            yield request, "refused"
        else:
            yield request, reply.get("text"), reply.get("messages"), reply["config"]


def requests_to(store):
    keys = {name: [row["slug"] for row in store.rows(f"{name}s")] for name in ("project", "task", "step", "scenario")}
    picks = [{name: key} for name in keys for key in keys[name][:4]]
    cron = {"cron_task"}  # A scenario's sample of the cron time follows the clock.
    for agent in store.rows("agents"):
        for pick in picks:
            kinds = (kind for kind in RUN_KINDS if "scenario" not in pick or kind not in cron)
            yield from ({"agent": agent["slug"], "kind": kind, **pick} for kind in kinds)
    for template in store.rows("templates"):
        yield from ({"template": template["name"], **pick} for pick in picks if "scenario" not in pick)


@pytest.mark.parametrize("label", ["latest", "production"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("EXPORT_SEEDS", 4))))
def test_an_export_imports_into_an_empty_team_and_renders_the_same(admin, outsider, seed, label):
    edits, entries = Edits(admin, f"{seed} {label}"), admin.team.activity.count()
    for _ in range(EDITS):
        edits.make_one()
    assert admin.team.activity.count() > entries + EDITS / 4
    files = exported(admin, label)
    plan = bring(outsider, files, publish="" if label == "latest" else label, reason="Known")
    assert plan.lines["skipped"] == []
    here, there = (store_of(Team.objects.get(pk=member.team_id)) for member in (admin, outsider))
    requests = list(requests_to(here))
    wanted = list(renders(here, label, requests))
    assert any(each[1] != "refused" for each in wanted)
    for store in (there, PackageStore(read_folder(files))):
        for found, expected in zip(renders(store, label, requests), wanted, strict=True):
            assert found == expected


def test_a_template_with_no_version_gets_none_by_an_import_until_its_file_has_text(admin, outsider):
    changes.save_record(admin, Template(name="later", kind="system"))
    files = exported(admin)
    bring(outsider, files)
    assert Template.find(outsider.team, "later").latest is None
    bring(admin, files | {"templates/later.md": files["templates/later.md"] + b"Written"})
    assert Template.find(admin.team, "later").latest.source == "Written"
