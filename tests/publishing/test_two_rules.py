"""People below an admin try every action at random. Real renders, not the guards' own facts, judge the outcome.

1. What a label that needs approval serves changes only by an approved review or a rollback. No request here names a
   project or a task, so a change to data must not show either.
2. Who receives a credential never changes, under any label.

For a longer run, set TWO_RULES_SEEDS.
"""

import os
import random
from collections import Counter
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from editor.accounts.actions import members, teams, tokens
from editor.accounts.actions.people import ensure_owner
from editor.common.store import store_of
from editor.editing.actions import versions, workspace
from editor.models import Draft, Level, Member, Project, Role, Team, Template, User
from editor.models.base import MODELS
from editor.models.serialization import deserialize_into
from editor.publishing import actions as publishing
from editor.records.actions import changes, ordering, reviews, tasks
from editor.reviewing import actions as reviewing
from editor.reviewing.subjects import preview_of
from editor.serving import actions as serving
from editor.serving.credentials import with_stored_credentials
from editor.transfer import actions as transfer
from editor.transfer.importing.plan import Options
from galley.errors import BadInput, Refused
from galley.folders.package import Package
from galley.records.templates import SLOTS
from galley.serving.rendering import Request, serve
from tests.common.test_actions import ACTIONS

STEPS = 100
KEYS = ["a", "b", "c"]
RUNS = ["chat_task", "cron_task"]
VARIABLES = ["policy", "tier", "task.note"]
TEMPLATES = {"s1": "system", "s2": "system", "c1": "chat_task", "c2": "chat_task", "n1": "cron_task", "k": "text_block"}
TAGS = [
    *("policy", "role_local.name", "agent.name", "agent.scopes", "ability.prompt", "routine.name", "routine.step"),
    *("step.metadata.x", "available.skills[0].instructions", "context.available_agents", "context.available_routines"),
    *("context.available_abilities", "context.available_domains", "context.available_mcp_servers"),
    *("routine.steps", "routine.steps[0].name"),
]
FIXED = {"global": {"timestamp": "2027-01-01T00:00:00Z", "run_id": "1"}}


class World:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.admin = teams.create_team(ensure_owner()[0], "Sample")
        self.team = self.admin.team
        for number, level in enumerate([Level.EDITOR, Level.EDITOR, Level.PUBLISHER, Level.PUBLISHER]):
            Member.objects.create(team=self.team, user=User.objects.create(username=f"sample-{number}"), level=level)
        self.fill()
        self.reviewed = [["production"], ["eu"], ["production", "eu"], []][seed % 4]
        Team.objects.update(reviewed_labels=self.reviewed)

    def fill(self):
        def put(section, key, **fields):
            changes.put_record(self.admin, MODELS[section], key, fields)

        put("headers", "x-key", secret=True)
        put("projects", "a", name="A")
        for name in VARIABLES:
            put("team-variables", name, default=self.word())
        for name in reversed(TEMPLATES):
            template = Template(name=name, kind=TEMPLATES[name])
            versions.create_template(self.admin, template, self.source(name), note="")
            for label in ["production", "eu"] if name in ("s1", "c2") else ["production"]:
                publishing.publish(self.admin, label, {template: template.latest})
            versions.save_version(self.admin, template, self.source(name))
        for key in KEYS[:2]:
            for section in ("abilities", "skills", "domains", "routines"):
                put(section, key, name=key)
            put("steps", key, name=key, routine=key)
        put("steps", "second", name="second", routine="a")
        put("mcp-servers", "a", name="a", headers={"Authorization": "Bearer {{ headers.x-key }}"})
        put("mcp-servers", "b", name="b")
        put("mcp-servers", "stored", name="stored", credential="server-key")
        put("roles", "a", name="a", system="s1", chat_task="c1")
        put("roles", "b", name="b", system="s2", cron_task="n1")
        put("agents", "b", name="b", mcp_servers=["b", "stored"])
        put("agents", "a", name="a", role="a", skills=["a"], abilities=["a"], mcp_servers=["a"], delegates=["b"])
        put("delegations", "a-to-b", agent="a", delegate="b", headers={"x-token": "{{ headers.x-key }}"})
        put("delegations", "a-to-b", credential="delegate-key")

    def word(self):
        return f"w{self.chance.randrange(1000)}"

    def one(self, rows):
        return self.chance.choice(list(rows))

    def source(self, name):
        own = {"k": [], "n1": ["context.k", "cron.task"]}.get(name, ["context.k", "role_local.name"])
        return self.word() + "".join(
            f" {{% if {tag} %}}yes{{% endif %}}" if tag == "cron.task" else f" {{{{ {tag} }}}}"
            for tag in self.chance.sample(TAGS + own * 4, 2)
        )

    def template(self):
        return self.one(Template.objects.filter(latest__isnull=False))

    def edit(self):
        """A type of record, a key that may be in use, and a change to one field."""
        word, key, keys = self.word(), self.one(KEYS), self.chance.sample(KEYS[:2], self.chance.randrange(3))
        named = {"name": word, "slug": key}
        handed = {"credential": self.one([word, None]), "credential_header": word}
        slot = self.one(SLOTS)
        fitting = [None, *Template.objects.filter(kind=slot).values_list("name", flat=True)]
        edits = {
            "team-variables": {
                "default": self.one([word, None]),
                "sample": word,
                "schema": {"maxLength": 4},
                "name": self.one(VARIABLES),
            },
            "roles": named | {"description": word, slot: self.one(fitting)},
            "agents": named
            | {"role": self.one([None, *KEYS]), "scopes": [word], "description": word}
            | dict.fromkeys(("skills", "abilities", "domains", "delegates"), keys)
            | {"mcp_servers": keys + self.one([[], ["stored"]])},
            "skills": named | {"instructions": word},
            "abilities": named | {"prompt": word, "activation_condition": word},
            "domains": named | {"command": word},
            "mcp-servers": named | handed | {"headers": {"x-other": word}},
            "routines": named | {"is_active": self.chance.random() < 0.5},
            "steps": named | {"metadata": {"x": word}, "routine": self.one(KEYS)},
            "delegations": handed | {"delegate": key, "headers": {}},
            "headers": {"required": True},
            "memories": {"project": "a", "category": word},
        }
        section = self.one([*edits, "agents", "agents", "mcp-servers", "roles", "team-variables"])
        field = self.one(edits[section])
        keys = {"team-variables": VARIABLES, "delegations": ["a-to-b"], "headers": ["x-key"]}.get(section, KEYS)
        model, key = MODELS[section], self.one([*keys, "stored", "stored"] if section == "mcp-servers" else keys)
        new = {"steps": {"name": word, "routine": "a"}, "memories": {"project": "a", "category": "a", "content": "a"}}
        needed = {} if model.find(self.team, key) else new.get(section, {"name": word})
        return model, key, needed | {field: edits[section][field]}

    def record(self):
        model, *_ = self.edit()
        return self.one(model.objects.all())

    def package(self):
        package = Package()
        for model, key, fields in (self.edit(), self.edit()):
            package.add(model.section(), fields | {model.declaration.key: key})
        name = self.one(TEMPLATES)
        package.add("templates", {"name": name, "kind": TEMPLATES[name], "source": self.source(name)})
        return package

    def attempts(self, member):
        """For each action, a function that gives what to call it with."""
        label, template = self.one(["production", "production", "eu", "staging"]), self.template()

        def review():
            return self.one(self.team.waiting_reviews)

        def copy():
            original = self.record()
            links = {field.name: getattr(original, field.name).all() for field in original._meta.many_to_many}
            return [original, original.unsaved_copy(), links]

        def renamed():
            record = self.record()
            setattr(record, self.one(["name", record.declaration.key]), self.one(KEYS))
            return [record]

        def patch():
            model, key, fields = self.edit()
            return [model.find(self.team, key) or model(team=self.team), fields]

        def proposal():
            record, fields = patch()
            return [record, deserialize_into(record, fields)]

        def approval(of_a_record=False):
            found = self.one(each for each in self.team.waiting_reviews if bool(each.section) == of_a_record)
            return [found, preview_of(member, found)[1]]

        def task_pks():
            return [changes.put_record(self.admin, MODELS["tasks"], "a", {"title": "A", "project": "a"})[0].pk]

        def new_template():
            return Template(name=self.word(), kind=self.one(SLOTS))

        return {
            changes.put_record: self.edit,
            changes.save_fields: patch,
            changes.save_record: renamed,
            changes.remove_record: lambda: [self.one([template, *(self.record() for _ in range(5))])],
            changes.restore_record: lambda: [template],
            changes.duplicate_record: copy,
            changes.add_template: lambda: [self.one(Role.objects.all()), new_template()],
            changes.destroy_project: lambda: [Project.objects.get()],
            tasks.change_tasks: lambda: [task_pks(), {"status": "done"}, [self.word()]],
            tasks.delete_tasks: lambda: [task_pks()],
            ordering.move: lambda: [self.one(MODELS["steps"].objects.all())],
            ordering.reorder: lambda: [list(self.one(MODELS["steps"].objects.all()).siblings)[::-1]],
            versions.save_version: lambda: [template, self.source(template.name)],
            versions.restore_version: lambda: [template, self.one(template.versions.all())],
            versions.create_template: lambda: [new_template(), self.source("")],
            versions.duplicate_template: lambda: [template, new_template()],
            publishing.publish: lambda: [label, {template: self.one(template.versions.all())}],
            publishing.request_review: lambda: [label, {template: template.latest}],
            publishing.approve: approval,
            publishing.note_version: lambda: [template.latest, "Why"],
            reviewing.close_review: lambda: [review()],
            reviewing.comment: lambda: [review(), "Why?"],
            reviewing.ask_for_changes: lambda: [(found := review()), found.revision.pk, "Shorter"],
            reviewing.ask_again: lambda: [review()],
            reviewing.note_look: lambda: [review().revision],
            reviews.request_change: proposal,
            reviews.request_removal: lambda: [self.record()],
            reviews.approve_change: partial(approval, of_a_record=True),
            publishing.remove_label: lambda: [template, label],
            publishing.roll_back: lambda: [self.one(self.team.releases.all())],
            transfer.import_package: lambda: [self.package(), Options(publish=self.one(["", label]), declare=True)],
            transfer.note_export: lambda: [[], "here"],
            workspace.keep_draft: lambda: [template, Draft(key="a", source="Draft", base_version=1, typed_at=1)],
            workspace.discard_draft: lambda: [template, "a", 1],
            workspace.remember_choice: lambda: [template, {}],
            workspace.be_present: lambda: [template],
            members.invite: lambda: [Level.ADMIN],
            members.revoke_invitation: lambda: [None],
            members.change_level: lambda: [member, Level.ADMIN],
            members.remove_member: lambda: [self.admin],
            teams.update_team: lambda: [Team(pk=self.team.pk, name="Open", slug="open")],
            teams.delete_team: list,
            tokens.create_token: lambda: ["Mine", Level.ADMIN],
            tokens.keep_token: lambda: [None],
            tokens.revoke_token: lambda: [self.one(member.tokens.all())],
            serving.set_capture: lambda: [15],
            serving.delete_capture: lambda: [None],
        }

    def act(self):
        """Return the action that was tried, and the reason if it was refused."""
        member = self.one(Member.objects.filter(level__lt=Level.ADMIN).order_by("pk"))
        attempts = self.attempts(member)
        often = [changes.put_record, changes.save_fields, changes.remove_record, publishing.publish]
        sometimes = [publishing.remove_label, transfer.import_package, reviews.request_change, reviews.approve_change]
        sometimes += [ordering.move, ordering.reorder]
        action = self.one([*attempts, *often * 14, *sometimes * 5])
        named = {ordering.move: {"up": True}, versions.create_template: {"note": ""}}.get(action, {})
        try:
            given = attempts[action]()
        except (IndexError, ValidationError):
            return action, "There is nothing to do it to."
        try:
            action(member, *given, **named)
        except (PermissionDenied, ValidationError, BadInput) as refusal:
            return action, str(refusal)
        return action, ""

    def requests(self):
        """What a caller could ask for as things stand."""
        store = store_of(Team.objects.get())
        slugs = {
            pick: [row["slug"] for row in store.rows(section)]
            for pick, section in [("agent", "agents"), ("ability", "abilities"), ("routine", "routines")]
        }
        picks = [{}, *({pick: slug} for pick in slugs for slug in slugs[pick])]
        picks += [{"step": row["slug"], "routine": row["routine"]} for row in store.rows("steps")]
        sent = [
            {"task": {"note": "long text"}} if "." in name else {name: "long text"}
            for name in store.declarations.variables
        ]
        names = Template.objects.filter(latest__isnull=False).values_list("name", flat=True)
        for label in self.reviewed:
            for name in names:
                yield from ({"label": label, "template": name, "values": FIXED, **each} for each in picks)
                yield from ({"label": label, "template": name, "values": FIXED | each} for each in sent)
            for agent in slugs["agent"]:
                full = {"label": label, "agent": agent, "values": FIXED, "headers": {"x-key": "k"}, "credentials": True}
                yield from (full | {"kind": run} for run in RUNS)

    def replies(self, requests):
        store = store_of(Team.objects.get())
        for request in requests:
            try:
                yield (
                    request,
                    {key: value for key, value in serve(store, Request(**request)).items() if key != "warnings"},
                )
            except Refused:
                yield request, "refused"

    def stored_credentials_of(self, agent):
        receivers = {group: {slug: {} for slug in agent[group]} for group in ("mcp_servers", "delegates")}
        for group, found in with_stored_credentials(self.team, agent["slug"], receivers).items():
            yield from ((group, slug, *header) for slug, headers in found.items() for header in headers.items())

    def credentials(self):
        """Each header template and credential that is stored, and each that an agent's render would hand out."""
        store = store_of(Team.objects.get())
        servers = {row["slug"]: row["headers"] for row in store.rows("mcp-servers") if row["headers"]}
        handed = {(row["agent"], row["delegate"]): row["headers"] for row in store.rows("delegations")}
        agents = store.rows("agents")
        held = [*MODELS["mcp-servers"].objects.all(), *MODELS["delegations"].objects.all()]
        return (
            {(each.slug, each.credential_header, each.opened_credential()) for each in held if each.credential},
            {(agent["slug"], *each) for agent in agents for each in self.stored_credentials_of(agent)},
            servers,
            handed,
            {(agent["slug"], slug) for agent in agents for slug in agent["mcp_servers"] if slug in servers},
            {(agent["slug"], slug) for agent in agents for slug in agent["delegates"]} & handed.keys(),
        )


def test_the_random_people_know_every_action(db):
    world = World(0)
    assert world.attempts(world.admin).keys() == ACTIONS.keys()


@pytest.mark.parametrize("seed", range(int(os.environ.get("TWO_RULES_SEEDS", 8))))
def test_nothing_below_an_admin_gets_past_review_or_moves_a_credential(db, seed):
    world, outcomes = World(seed), Counter()
    credentials, served = world.credentials(), list(world.replies(world.requests()))
    for step in range(STEPS):
        revision = Team.objects.get().revision
        action, refusal = world.act()
        outcomes["guarded" if "to do it." in refusal else "refused" if refusal else "done"] += 1
        if Team.objects.get().revision == revision:
            continue
        where = f"{action.__name__}, at step {step}: {world.team.activity.values('subject', 'changes')[0]}"
        assert world.credentials() == credentials, where
        if action not in (publishing.approve, reviews.approve_change, publishing.roll_back):
            assert list(world.replies(request for request, _ in served)) == served, where
        served = list(world.replies(world.requests()))
    assert outcomes["done"] > STEPS / 10
    assert outcomes["guarded"] or not world.reviewed
