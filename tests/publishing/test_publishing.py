from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection

from editor.models import Agent, ContextVariable, Header, Label, Level, Member, Role, Team, Template, Variable
from editor.publishing.actions import approve, publish, remove_label, request_review, roll_back
from editor.publishing.proposals import fingerprint, still_to_move
from editor.records.actions.changes import remove_record, save_record
from editor.reviewing.actions import close_review


def live_state(review):
    return fingerprint(review.team, review.label, still_to_move(review))


def live(name, label="production"):
    found = Label.objects.filter(template__name=name, name=label).first()
    return found and found.version.number


@pytest.fixture
def ship(admin):
    return lambda *templates, label="production": publish(admin, label, {each: each.latest for each in templates})


@pytest.fixture
def reviewed(team):
    Team.objects.update(reviewed_labels=["production"])


def test_a_version_with_errors_is_not_published_but_one_with_warnings_is(write, ship):
    with pytest.raises(ValidationError, match=r"developer-chat v2, line 2: git\.branch is always empty"):
        ship(write("developer-chat", "\n{{ git.branch }}"))
    ship(write("developer-chat", "{{ message }}"))
    assert live("developer-chat") == 3


@pytest.mark.parametrize("label", ["latest", "", "7", "Two words"])
def test_a_label_needs_a_plain_name(write, ship, label):
    with pytest.raises(ValidationError):
        ship(write("plain", "Text"), label=label)


def test_a_set_moves_together_or_not_at_all_and_rolls_back_whole(admin, write, ship):
    template = write("developer-chat", "{{ context.extra }}")
    with pytest.raises(ValidationError, match="extra"):
        ship(template)
    with pytest.raises(ValidationError, match="extra v1"):
        ship(template, write("extra", "{{ nope }}", "text_block"))
    assert (live("developer-chat"), live("extra")) == (1, None)
    release = ship(template, write("extra", "Fine"))
    assert (live("developer-chat"), live("extra")) == (2, 2)
    roll_back(admin, release)
    assert (live("developer-chat"), live("extra")) == (1, None)


def test_releases_roll_back_newest_first_and_once(admin, write, ship):
    first, second = (ship(write("developer-chat", text)) for text in ("Two", "Three"))
    with pytest.raises(ValidationError, match="later release"):
        roll_back(admin, first)
    roll_back(admin, second)
    with pytest.raises(ValidationError, match="not live"):
        roll_back(admin, second)
    roll_back(admin, first)
    assert live("developer-chat") == 1


def test_a_block_is_checked_in_every_published_user_at_any_depth_and_label(write, ship):
    ship(write("inner", "Fine", "text_block"), write("outer", "{{ context.inner }}", "text_block"))
    ship(write("staged", "{{ context.outer }}", "chat_task"), label="staging")
    with pytest.raises(ValidationError, match="staged v1"):
        ship(write("inner", "{{ git.branch }}"))
    with pytest.raises(ValidationError, match="inner"):
        ship(write("inner", "{{ context.outer }}"))


def test_a_rollback_that_would_break_another_template_is_refused(admin, write, ship):
    release = ship(write("extra", "Text", "text_block"))
    ship(write("user", "{{ context.extra }}"))
    with pytest.raises(ValidationError, match="user v1"):
        roll_back(admin, release)


def changed(model, key, **fields):
    record = model.objects.get(**{model.declaration.key: key})
    for name, value in fields.items():
        setattr(record, name, value)
    return record


@pytest.mark.parametrize(
    ("action", "model", "key", "fields"),
    [
        (remove_record, Template, "house_style", {}),
        (remove_record, Variable, "shop_name", {}),
        (remove_record, Header, "x-locale", {}),
        (remove_record, ContextVariable, "customer", {}),
        (save_record, Variable, "shop_name", {"name": "brand"}),
        (save_record, Header, "x-locale", {"secret": True, "sample": ""}),
        (save_record, ContextVariable, "customer", {"schema": '{"properties": {"id": {}}}', "sample": ""}),
    ],
)
def test_what_would_break_a_published_template_is_refused_with_its_users(admin, action, model, key, fields):
    before = list(model.objects.values())
    with pytest.raises(ValidationError, match="support-system v1"):
        action(admin, changed(model, key, **fields))
    assert list(model.objects.values()) == before


def test_a_published_template_keeps_its_name_and_is_archived_only_without_labels(admin, write, ship):
    template = write("solo", "Text")
    ship(template)
    with pytest.raises(ValidationError, match="published as production"):
        remove_record(admin, template)
    remove_label(admin, template, "production")
    with pytest.raises(ValidationError, match="keeps its name"):
        save_record(admin, changed(Template, "solo", name="other"))
    remove_record(admin, template)
    with pytest.raises(ValidationError, match="archived"):
        ship(template)


def test_a_role_cannot_leave_its_agents_with_a_broken_prompt(admin, write, ship):
    on_a_branch = write("on-a-branch", "{{ git.branch }}", "system")
    with pytest.raises(ValidationError, match="Publish on-a-branch to production first"):
        save_record(admin, changed(Role, "support", system=on_a_branch))
    ship(on_a_branch)
    with pytest.raises(ValidationError, match="on-a-branch v1"):
        save_record(admin, changed(Role, "support", system=on_a_branch))


SIDE_DOORS = [
    lambda member: save_record(member, changed(Role, "developer", cron_task=None)),
    lambda member: save_record(member, changed(Agent, "builder", role=Role.objects.get(slug="support"))),
    lambda member: save_record(member, changed(Agent, "checker", slug="freed")),
    lambda member: remove_record(member, changed(Agent, "checker")),
    lambda member: remove_label(member, changed(Template, "developer-cron"), "production"),
]


@pytest.mark.parametrize("door", SIDE_DOORS, ids=["slot", "role", "slug", "delete", "label"])
@pytest.mark.parametrize("needs_approval", [False, True])
def test_there_is_no_side_door(join, door, needs_approval):
    Team.objects.update(reviewed_labels=["production"] if needs_approval else [])
    needed = Level.ADMIN if needs_approval else Level.PUBLISHER
    with pytest.raises((ValidationError, PermissionDenied), match=f"{needed.label.lower()} level"):
        door(join(Level(needed - 1)))
    door(join(needed))


def test_a_review_needs_another_publisher_and_covers_its_own_versions(admin, join, write, ship, reviewed):
    author, asker, third = (join(Level.PUBLISHER, f"sample-{name}") for name in ("author", "asker", "third"))
    template = write("developer-chat", "Reviewed", by=author)
    with pytest.raises(PermissionDenied, match="needs approval"):
        ship(template)
    review = request_review(asker, "production", {template: template.latest})
    write("developer-chat", "Slipped in afterwards", by=author)
    for member in (author, asker, join(Level.EDITOR)):
        with pytest.raises(PermissionDenied):
            approve(member, review, live_state(review))
    approve(third, review, live_state(review))
    assert live("developer-chat") == 2
    roll_back(author, review)
    assert live("developer-chat") == 1
    with pytest.raises(ValidationError, match="closed"):
        approve(third, review, live_state(review))


def test_an_approval_is_checked_against_what_is_live_then(admin, editor, write, ship):
    variable = save_record(admin, Variable(name="tier"))
    hot_fix = write("developer-chat", "A hot fix", by=editor)
    template = write("developer-chat", "{{ tier }}", by=editor)
    review = request_review(editor, "production", {template: template.latest})
    seen = live_state(review)
    ship(hot_fix)
    with pytest.raises(ValidationError, match="has moved"):
        approve(admin, review, seen)
    remove_record(admin, variable)
    with pytest.raises(ValidationError, match="tier"):
        approve(admin, review, live_state(review))
    close_review(admin, review)
    assert (review.state, live("developer-chat")) == ("declined", 2)


def test_one_persons_draft_never_goes_live(client, editor, write, ship):
    client.post(
        "/t/demo/templates/developer-chat/draft/", {"key": "a", "source": "A", "base_version": 1, "typed_at": 1}
    )
    ship(write("developer-chat", "B", by=editor))
    assert Label.objects.get(template__name="developer-chat").version.source == "B"


@pytest.mark.django_db(transaction=True)
def test_a_label_moved_while_its_template_is_archived_ends_in_one_state(admin, write):
    def attempt(action, name):
        try:
            member, template = Member.objects.get(pk=admin.pk), Template.objects.get(name=name)
            if action is publish:
                publish(member, "production", {template: template.latest})
            else:
                remove_record(member, template)
        except ValidationError:
            return False
        finally:
            connection.close()
        return True

    for name in (f"race-{number}" for number in range(10)):
        write(name, "Text")
        with ThreadPoolExecutor(2) as pool:
            published, archived = pool.map(attempt, [publish, remove_record], [name] * 2)
        assert published != archived
        assert (bool(live(name)), Template.objects.get(name=name).archived) == (published, archived)


def test_a_block_that_a_reviewed_label_borrows_needs_approval_in_production(write, ship):
    ship(write("vip", "{{ context.house_style }}"), label="customer")
    Team.objects.update(reviewed_labels=["customer"])
    ship(write("developer-chat", "Not borrowed"))
    with pytest.raises(PermissionDenied, match="changes customer"):
        ship(write("house_style", "Unreviewed"))


def test_a_review_holds_its_name_its_kind_and_the_blocks_that_were_shown(admin, editor, write, ship):
    template = write("fresh", "{{ context.house_style }}", by=editor)
    review = request_review(editor, "production", {template: template.latest})
    with pytest.raises(ValidationError, match="keeps its kind"):
        save_record(editor, changed(Template, "fresh", kind="system"))
    seen = live_state(review)
    ship(write("house_style", "Moved meanwhile"))
    with pytest.raises(ValidationError, match="has moved"):
        approve(admin, review, seen)


def test_a_live_agent_moves_only_to_a_live_role(admin, write):
    role = save_record(admin, Role(name="Draft", chat_task=write("unpublished", "Text", "chat_task")))
    with pytest.raises(ValidationError, match="Publish unpublished to production first"):
        save_record(admin, changed(Agent, "builder", role=role))


def test_rolling_back_removes_a_reviewed_label_only_for_an_admin(admin, join, write, ship):
    first, second = ship(write("fresh", "One")), ship(write("fresh", "Two"))
    Team.objects.update(reviewed_labels=["production"])
    publisher = join(Level.PUBLISHER)
    roll_back(publisher, second)
    with pytest.raises(ValidationError, match="Only an admin"):
        roll_back(publisher, first)
    assert live("fresh") == 1
    roll_back(admin, first)
    assert not live("fresh")


def test_rolling_back_gives_a_reviewed_label_no_block_that_it_never_had(join, write, ship):
    legal, bot = write("legal", "One", "text_block"), write("bot", "{{ context.legal }}")
    ship(legal)
    second = ship(write("legal", "Two", "text_block"))
    ship(bot, label="eu")
    pinned = ship(Template.objects.get(name="legal"), label="eu")
    third = ship(write("legal", "Never reviewed", "text_block"))
    Team.objects.update(reviewed_labels=["eu"])
    publisher = join(Level.PUBLISHER)
    with pytest.raises(ValidationError, match="Only an admin"):
        roll_back(publisher, pinned)
    roll_back(publisher, third)
    Label.objects.filter(name="eu", template=legal).delete()
    with pytest.raises(ValidationError, match="Only an admin"):
        roll_back(publisher, second)


def test_a_publisher_rolls_back_a_reviewed_set_that_brought_a_new_block(join, write, ship):
    ship(write("bot", "One"), label="eu")
    release = ship(write("bot", "{{ context.legal }}"), write("legal", "New", "text_block"), label="eu")
    Team.objects.update(reviewed_labels=["eu"])
    roll_back(join(Level.PUBLISHER), release)
    assert (live("bot", "eu"), live("legal", "eu")) == (1, None)


def test_a_review_is_asked_for_once_and_never_publishes_nothing(admin, editor, write, ship):
    template = write("developer-chat", "New", by=editor)
    review = request_review(editor, "production", {template: template.latest})
    assert request_review(editor, "production", {template: template.latest}) == review
    ship(template)
    with pytest.raises(ValidationError, match=r"closed\. .* put developer-chat v2 at production"):
        approve(admin, review, live_state(review))


def test_an_older_review_leaves_a_block_that_has_gone_live_meanwhile(admin, editor, write, ship):
    late, sig = write("late", "{{ context.sig }}", by=editor), write("sig", "One", "text_block", by=editor)
    review = request_review(editor, "production", {late: late.latest, sig: sig.latest})
    ship(write("sig", "Fixed", "text_block"))
    approve(admin, review, live_state(review))
    assert (live("late"), live("sig"), review.title) == (1, 2, "late v1 to production")


def test_a_staged_set_goes_to_production_as_it_was_tried(api, write, ship):
    ship(write("triage", "{{ context.rules }}"), write("rules", "Tried", "text_block"), label="staging")
    write("rules", "Half-written", "text_block")
    api.ok("PUT", "templates/triage/labels/production", {"version": 1})
    assert api.render(template="triage")["text"] == "Tried"


@pytest.mark.parametrize("is_fixed_since", [False, True])
def test_a_staged_set_moves_a_live_block_neither_to_a_draft_nor_back(api, write, ship, is_fixed_since):
    rules = write("rules", "Tried", "text_block")
    ship(write("triage", "{{ context.rules }}"), rules, label="staging")
    ship(write("rules", "Fixed", "text_block") if is_fixed_since else rules)
    write("rules", "Half-written", "text_block")
    api.ok("PUT", "templates/triage/labels/production", {"version": 1, "blocks": ["rules"]})
    assert api.render(template="triage")["text"] == ("Fixed" if is_fixed_since else "Tried")


def test_a_restored_version_borrows_no_block_that_has_moved_unreviewed(join, write, ship):
    ship(write("legal", "One", "text_block"))
    ship(write("bot", "{{ context.legal }}"), label="eu")
    release = ship(write("bot", "No block"), label="eu")
    Team.objects.update(reviewed_labels=["eu"])
    ship(write("legal", "Never reviewed", "text_block"))
    with pytest.raises(ValidationError, match="Only an admin"):
        roll_back(join(Level.PUBLISHER), release)


def test_a_rollback_in_production_gives_a_reviewed_label_nothing_that_it_never_had(admin, join, write, ship):
    ship(Template.objects.get(name="developer-system"), label="eu")
    Team.objects.update(reviewed_labels=["eu"])
    first, second = (ship(write("late", text, "cron_task")) for text in ("One", "Two"))
    save_record(admin, changed(Role, "developer", cron_task=Template.objects.get(name="late")))
    publisher = join(Level.PUBLISHER)
    for release in (second, first):
        with pytest.raises(ValidationError, match="Only an admin"):
            roll_back(publisher, release)
        roll_back(admin, release)
