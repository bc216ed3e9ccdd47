"""Every action, with the level that it needs."""

import inspect
import pkgutil
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone

import editor
from editor.accounts.actions import members, people, teams, tokens
from editor.editing.actions import versions, workspace
from editor.models import (
    Capture,
    Draft,
    Invitation,
    Level,
    Member,
    MergeBase,
    Project,
    Role,
    Skill,
    Step,
    Task,
    Team,
    Template,
    Token,
)
from editor.models.base import MODELS
from editor.publishing import actions as publishing
from editor.publishing.proposals import fingerprint, still_to_move
from editor.records.actions import changes, ordering, reviews, tasks
from editor.reviewing import actions as reviewing
from editor.reviewing.subjects import preview_of
from editor.serving import actions as serving
from editor.serving.rendering import try_fetcher
from editor.transfer import actions as transfer
from editor.transfer.importing.plan import Options
from galley.folders.package import Item, Package

VIEWER, EDITOR, PUBLISHER, ADMIN = Level

# Each action's level, and what it is called with after the member.
ACTIONS = {
    members.invite: (ADMIN, lambda at: [VIEWER]),
    members.revoke_invitation: (ADMIN, lambda at: [Invitation.objects.get()]),
    members.change_level: (ADMIN, lambda at: [at.author, VIEWER]),
    members.remove_member: (VIEWER, lambda at: [at.member]),
    teams.update_team: (ADMIN, lambda at: [changed(Team.objects.get(), name="Renamed")]),
    teams.delete_team: (ADMIN, lambda at: []),
    tokens.create_token: (VIEWER, lambda at: ["Another", VIEWER]),
    tokens.keep_token: (ADMIN, lambda at: [Token.objects.get()]),
    tokens.revoke_token: (VIEWER, lambda at: [saved(changed(Token.objects.get(), member=at.member))]),
    publishing.publish: (PUBLISHER, lambda at: ["staging", {at.template: at.template.latest}]),
    publishing.request_review: (EDITOR, lambda at: ["staging", {at.template: at.template.latest}]),
    publishing.approve: (
        PUBLISHER,
        lambda at: [at.review, fingerprint(at.team, "production", still_to_move(at.review))],
    ),
    publishing.note_version: (EDITOR, lambda at: [saved(changed(at.template.latest, author=at.member.user)), "Why"]),
    reviewing.close_review: (EDITOR, lambda at: [saved(changed(at.review.revision, author=at.member.user)).release]),
    reviewing.comment: (EDITOR, lambda at: [at.review, "Why?"]),
    reviewing.ask_for_changes: (PUBLISHER, lambda at: [at.review, at.review.revision.pk, "Shorter"]),
    reviewing.ask_again: (EDITOR, lambda at: [saved(changed(at.review, needs_changes=True))]),
    reviewing.note_look: (VIEWER, lambda at: [at.review.revision]),
    reviews.request_change: (EDITOR, lambda at: [Skill(name="New")]),
    reviews.request_removal: (EDITOR, lambda at: [at.role]),
    reviews.approve_change: (
        PUBLISHER,
        lambda at: [(review := reviews.request_removal(at.author, at.role)), preview_of(at.member, review)[1]],
    ),
    publishing.remove_label: (PUBLISHER, lambda at: [at.template, "production"]),
    publishing.roll_back: (PUBLISHER, lambda at: [at.team.releases.get(title="developer-cron v1 to production")]),
    changes.save_record: (EDITOR, lambda at: [Skill(name="New")]),
    changes.save_fields: (EDITOR, lambda at: [Skill.objects.first(), {"name": "New"}]),
    changes.put_record: (EDITOR, lambda at: [Skill, "new", {"name": "New"}]),
    changes.add_template: (EDITOR, lambda at: [at.role, Template(name="new", kind="system")]),
    changes.duplicate_record: (EDITOR, lambda at: [at.role, Role(name="Copy"), {}]),
    changes.remove_record: (EDITOR, lambda at: [at.role]),
    changes.restore_record: (EDITOR, lambda at: [at.archived]),
    changes.destroy_project: (ADMIN, lambda at: [at.archived]),
    tasks.change_tasks: (EDITOR, lambda at: [[Task.objects.first().pk], {}, ["new"]]),
    tasks.delete_tasks: (EDITOR, lambda at: [[Task.objects.first().pk]]),
    ordering.move: (EDITOR, lambda at: [Step.objects.get(slug="merge"), {"up": True}]),
    ordering.reorder: (EDITOR, lambda at: [list(Step.objects.get(slug="merge").siblings)[::-1]]),
    serving.set_capture: (ADMIN, lambda at: [15]),
    serving.delete_capture: (ADMIN, lambda at: [saved(Capture(team=at.team, seen_at=timezone.now()))]),
    versions.save_version: (EDITOR, lambda at: [at.template, "Newer"]),
    versions.restore_version: (EDITOR, lambda at: [at.template, at.template.versions.last()]),
    versions.create_template: (
        EDITOR,
        lambda at: [Template(name="new", kind="system"), "", {"config": "", "note": ""}],
    ),
    versions.duplicate_template: (EDITOR, lambda at: [at.template, Template(name="new", kind="system")]),
    workspace.keep_draft: (EDITOR, lambda at: [at.template, Draft(key="b", base_version=1, typed_at=1)]),
    workspace.discard_draft: (EDITOR, lambda at: [at.template, "a", 1]),
    workspace.remember_choice: (VIEWER, lambda at: [at.template, {"run": "chat_task"}]),
    workspace.be_present: (VIEWER, lambda at: [at.template]),
    transfer.import_package: (EDITOR, lambda at: [Package({"skills": [Item({"slug": "a", "name": "A"})]}), Options()]),
    transfer.note_export: (VIEWER, lambda at: [[MergeBase(team=at.team, file="a", packed_marks=b"")], "here"]),
}
# No render or preview reads what these write, so they leave the team's cache alone.
KEEP_THE_CACHE = {
    *(reviewing.comment, reviewing.ask_for_changes, reviewing.ask_again, reviewing.note_look, publishing.note_version),
    *(transfer.note_export, serving.delete_capture),
    *(workspace.keep_draft, workspace.discard_draft, workspace.remember_choice, workspace.be_present),
}
# No member does these. An export only reads, and then calls an action.
NOT_BY_A_MEMBER = {
    *(people.ensure_owner, people.make_sign_in_link, people.use_sign_in_link, people.set_password),
    *(people.update_profile, teams.create_team, members.accept_invitation, transfer.exporting),
}
ADMINS_TYPES = {"headers", "context-variables", "delegations", "endpoints"}


def changed(row, **fields):
    for name, value in fields.items():
        setattr(row, name, value)
    return row


def saved(row):
    row.save()
    return row


def everything():
    tables = apps.get_app_config("editor").get_models(include_auto_created=True)
    return [
        [row | {"revision": None, "task_revision": None} for row in model.objects.order_by("pk").values()]
        for model in tables
    ]


def revision():
    return Team.objects.values_list("revision", "task_revision").first()


@pytest.fixture
def at(admin, join, write):
    """A team in which each action has something to do."""
    author = join(EDITOR, "sample-author")
    template = write("developer-chat", "New", by=author)
    members.invite(admin, VIEWER)
    tokens.create_token(admin, "Sample", VIEWER)
    changes.remove_record(admin, Project.objects.get(slug="help-centre"))
    return SimpleNamespace(
        team=admin.team,
        author=author,
        template=template,
        review=publishing.request_review(author, "production", {template: template.latest}),
        role=changes.save_record(admin, Role(name="Spare")),
        archived=Project.objects.get(slug="help-centre"),
    )


def test_every_action_is_in_the_table():
    found = set()
    for module in pkgutil.walk_packages(editor.__path__, "editor."):
        if module.name != "editor.__main__":
            holds_actions = "actions" in module.name.split(".")[2:] and module.name != "editor.common.actions"
            for name, function in inspect.getmembers(import_module(module.name), inspect.isfunction):
                is_decorated = function.__code__ is changes.save_record.__code__
                if function.__module__ == module.name and (is_decorated or (holds_actions and name[0] != "_")):
                    found.add((function, is_decorated))
    assert found == {*((each, True) for each in ACTIONS), *((each, False) for each in NOT_BY_A_MEMBER)}


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action.__name__)
def test_an_action_needs_its_level_and_outdates_the_cache(at, join, action):
    needed, arguments = ACTIONS[action]
    for level in Level:
        at.member = join(level)
        Draft.objects.create(member=at.member, template=at.template, key="a", base_version=1, typed_at=1)
        given = arguments(at)
        named = given.pop() if action in (ordering.move, versions.create_template) else {}
        before, old_revision = everything(), revision()
        if level == needed:
            break
        with pytest.raises(PermissionDenied, match=f"{needed.label.lower()} level"):
            action(at.member, *given, **named)
        assert everything() == before
    action(at.member, *given, **named)
    assert everything() != before
    assert (revision() == old_revision) == (action in KEEP_THE_CACHE)


@pytest.mark.parametrize(
    ("needed", "attempt"),
    [
        (ADMIN, lambda member, at: members.remove_member(member, at.author)),
        (PUBLISHER, lambda member, at: reviewing.close_review(member, at.review)),
        (ADMIN, lambda member, at: publishing.remove_label(member, at.template, "production")),
        (
            ADMIN,
            lambda member, at: changes.save_fields(
                member, MODELS["mcp-servers"].objects.first(), {"headers": {"a": "b"}}
            ),
        ),
        (ADMIN, lambda member, at: try_fetcher(member, "customer", {"x-customer-id": "c-1", "x-shop-token": "t"})),
    ],
    ids=["another member", "another's review", "a reviewed label", "a server's headers", "trying a fetcher"],
)
def test_some_uses_need_more(at, join, needed, attempt, monkeypatch):
    monkeypatch.setattr("editor.serving.rendering.run_fetchers", lambda *call, **options: [None])
    Team.objects.update(reviewed_labels=["production"])
    with pytest.raises((PermissionDenied, ValidationError), match=f"{needed.label.lower()} level"):
        attempt(join(Level(needed - 1)), at)
    attempt(join(needed), at)


@pytest.mark.parametrize("section", MODELS)
def test_each_type_of_record_needs_its_level(join, every_type, section):
    needed = ADMIN if section in ADMINS_TYPES else EDITOR
    below, enough, model = join(Level(needed - 1)), join(needed), MODELS[section]
    for attempt in (
        lambda member: changes.save_record(member, model.objects.first()),
        lambda member: changes.save_fields(member, model.objects.first(), {}),
        lambda member: changes.remove_record(member, model.objects.first()),
    ):
        with pytest.raises(PermissionDenied):
            attempt(below)
    changes.save_record(enough, model.objects.first())


def test_an_action_goes_by_the_level_and_settings_that_hold_when_its_turn_comes(at, join):
    publisher = join(PUBLISHER)
    Team.objects.update(reviewed_labels=["production"])
    with pytest.raises(PermissionDenied, match="needs approval"):
        publishing.publish(publisher, "production", {at.template: at.template.latest})
    Member.objects.filter(pk=publisher.pk).update(level=VIEWER)
    with pytest.raises(PermissionDenied, match="editor level"):
        reviewing.comment(publisher, at.review, "Late")
    Member.objects.filter(pk=at.author.pk).delete()
    with pytest.raises(PermissionDenied, match="no longer in this team"):
        versions.save_version(at.author, at.template, "Late")


@pytest.mark.django_db(transaction=True)
def test_an_action_that_fails_half_way_leaves_nothing(admin):
    assert not transaction.get_connection().in_atomic_block
    with pytest.raises(ValidationError):
        versions.create_template(admin, Template(name="half", kind="system"), "Text", config="[", note="")
    assert not Template.objects.filter(name="half").exists()
