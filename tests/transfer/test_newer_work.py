"""An import applies what was edited in its folder, and undoes nothing that was done here since the export."""

import random

import pytest

from editor.models import Agent, Level, Project, Team, Template
from editor.publishing.actions import roll_back
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from editor.transfer.merge_bases import KEPT_PER_FILE, imported_whole
from editor.transfer.readers import read_package
from galley.folders.files import CHECKSUMS
from galley.folders.folder import with_checksums
from galley.folders.package import SECTIONS, key_field
from renderer import BUILTIN_BLOCKS
from tests.transfer.exchanging import bring, edited, exported

CHAT = "templates/developer-chat.md"
TASK = "look-into-slow-search"


@pytest.fixture
def files(admin):
    return exported(admin)


def chat(member):
    return Template.of(member.team).get(name="developer-chat").latest


def test_an_old_export_does_not_undo_newer_work_unless_told(admin, api, client, files, write):
    write("developer-task", "A colleague's fix")
    api.ok("PATCH", "projects/storefront", {"description": "Newer", "metadata": {"a": 1}})
    api.ok("PATCH", f"tasks/{TASK}", {"description": "Filled in"})
    api.ok("PATCH", "agents/builder", {"skills": []})
    client.post("/t/demo/steps/merge/move/", {"up": "1"})
    newer = exported(admin)
    plan = bring(admin, edited(files, "projects.yaml", "/srv/storefront", "/srv/shop"))
    assert (plan.lines["changed"], len(plan.lines["skipped"])) == (["project storefront: working_dir"], 6)
    assert [name for name, data in exported(admin).items() if data != newer[name]] == [
        "projects.yaml",
        ".galley-files.json",
    ]
    bring(admin, files, overwrite=True)
    assert exported(admin) == files


def test_where_both_changed_the_same_thing_it_stays_as_it_is_here(admin, api, files, write):
    write("developer-chat", "Theirs")
    api.ok("PATCH", "projects/storefront", {"description": "Theirs"})
    plan = bring(admin, edited(edited(files, CHAT, "helping", "working"), "projects.yaml", "The web shop", "A shop"))
    assert plan.lines["skipped"] == [
        "template developer-chat: its text changed here since the export, and in the file too",
        "project storefront: its description changed here since the export, and in the file too",
    ]
    assert (chat(admin).source, Project.objects.get(slug="storefront").description) == ("Theirs", "Theirs")


def test_an_edited_config_joins_a_newer_text(admin, files, write):
    write("developer-chat", "Theirs")
    bring(admin, edited(files, CHAT, "kind:", "config: {temperature: 0.2}\nkind:"))
    assert (chat(admin).source, chat(admin).config) == ("Theirs", '{\n  "temperature": 0.2\n}')
    assert bring(admin, edited(files, CHAT, "helping", "working")).has_clash
    assert chat(admin).source == "Theirs"


def test_an_export_at_a_label_does_not_undo_an_unpublished_version(admin):
    plan = bring(admin, exported(admin, "production"))
    assert not plan.changes_anything
    assert "a later version than the one exported at production has changed its text" in plan.lines["skipped"][0]


def test_one_checkout_does_not_undo_anothers_import(admin, files):
    bring(admin, edited(edited(files, CHAT, "helping", "working"), "projects.yaml", "The web shop", "A shop"))
    plan = bring(admin, edited(files, "projects.yaml", "/srv/storefront", "/srv/shop"), "second")
    assert plan.lines["changed"] == ["project storefront: working_dir"]
    assert bring(admin, edited(files, CHAT, "helping", "toiling"), "second").has_clash
    assert "working on" in chat(admin).source


def test_an_edit_that_is_in_already_is_not_applied_again(admin, files):
    first = edited(files, CHAT, "helping", "working")
    bring(admin, first)
    bring(admin, edited(exported(admin), CHAT, "working", "toiling"), "second")
    assert not bring(admin, first).changes_anything


def test_a_revert_in_the_same_checkout_is_applied(admin, files):
    bring(admin, edited(edited(files, CHAT, "helping", "working"), "projects.yaml", "The web shop", "A shop"))
    bring(admin, files)
    assert exported(admin) == files


def test_a_record_written_by_hand_is_edited_on_with_no_false_clash(admin, files):
    for fields in ("description: First", "", "status: done"):
        line = f"- {{slug: by-hand, project: storefront, title: ' By  hand', {fields}}}\n"
        plan = bring(admin, files | {"tasks.yaml": files["tasks.yaml"] + line.encode()})
        assert (plan.changes_anything, plan.lines["skipped"]) == (True, [])


def test_a_clash_lasts_until_the_two_agree(admin, files, write):
    write("developer-chat", chat(admin).source.replace("helping", "busy"))
    for _ in range(2):
        assert bring(admin, edited(files, CHAT, "helping", "working")).has_clash
        assert not imported_whole(admin.team, "first")[CHAT]
    assert not bring(admin, edited(files, CHAT, "helping", "busy")).lines["skipped"]
    assert bring(admin, edited(files, CHAT, "helping", "working")).changes_anything


def test_a_rollback_is_promoted_to_a_team_that_was_exported_meanwhile(outsider, files):
    bring(outsider, files)
    own = exported(outsider)
    bad = edited({name: data for name, data in files.items() if name != CHECKSUMS}, CHAT, "helping", "ruining")
    bring(outsider, with_checksums(bad))
    assert not bring(outsider, own, "its own folder").changes_anything
    bring(outsider, files)
    assert "helping" in chat(outsider).source


@pytest.mark.parametrize("checksums", [{}, {CHECKSUMS: b"<<<<<<< HEAD"}])
def test_without_its_checksums_an_edited_file_overwrites_nothing(admin, api, files, checksums):
    api.ok("PATCH", "projects/help-centre", {"description": "Newer"})
    exported(admin)
    del files[CHECKSUMS]
    files = edited(files, "projects.yaml", "The web shop", "A shop") | checksums
    plan = bring(admin, files)
    assert (plan.has_clash, plan.lines["changed"]) == (True, [])
    assert len(bring(admin, files, overwrite=True).lines["changed"]) == 2


def test_however_many_exports_came_between_an_old_folder_undoes_nothing(admin, api, join, files, write):
    viewer = join(Level.VIEWER)
    api.ok("PATCH", "projects/storefront", {"slug": "shop", "description": ""})
    api.ok("DELETE", "routines/ship-a-change")
    for number in range(KEPT_PER_FILE + 1):
        write("developer-chat", f"Newer {number}")
        api.ok("PATCH", "projects/shop", {"name": f"Shop {number}"})
        api.ok("PUT", "routines/other", {"name": f"Other {number}"})
        api.ok("PUT", "steps/other", {"name": f"Other {number}", "routine": "other"})
        newer = exported(viewer)
    for _ in range(2):
        plan = bring(admin, files)
        assert (plan.has_clash, plan.lines["new"], plan.lines["changed"]) == (True, [], [])
    assert exported(admin) == newer


def test_another_teams_folder_does_not_win_over_what_was_made_here(outsider, outside_api, files, write):
    outside_api.ok("PUT", "projects/storefront", {"name": "Our own"})
    write("developer-chat", "Our own", "chat_task", by=outsider)
    files["templates/memory.md"] = b"---\nkind: xml_block\n---\n<m/>"
    plan = bring(outsider, files)
    assert plan.has_clash
    assert (chat(outsider).source, outside_api.ok("GET", "projects/storefront")["name"]) == ("Our own", "Our own")
    assert outside_api.ok("GET", "templates/memory?label=latest")["source"] == "<m/>"


def test_a_draft_is_not_published_for_having_an_imports_note(admin, api):
    api.ok("POST", "templates/developer-chat/versions", {"source": "Half done", "note": "Imported"})
    plan = bring(admin, exported(admin), publish="production")
    assert any(note.startswith("Not published: developer-chat") for note in plan.notes)
    assert api.ok("GET", "templates/developer-chat")["version"] == 1


def test_headers_for_a_former_delegate_travel_with_an_export(admin, api, outsider, outside_api):
    (delegation,) = api.ok("GET", "delegations")["items"]
    api.ok("PATCH", f"agents/{delegation['agent']}", {"delegates": []})
    bring(outsider, exported(admin))
    assert outside_api.ok("GET", "delegations")["items"] == [delegation]


def test_a_name_that_was_given_up_can_be_used_again(admin, api, files):
    api.ok("PUT", "skills/brief", {"name": "Brief"})
    api.ok("DELETE", "skills/brief")
    files = edited(files, "tasks.yaml", f"slug: {TASK}", "slug: slow")
    bring(admin, files)
    files["tasks.yaml"] += f"- {{slug: {TASK}, project: storefront, title: Another}}\n".encode()
    files["skills.yaml"] += b"- {slug: brief, name: Brief}\n"
    assert len(bring(admin, files).lines["new"]) == 2


def test_a_header_made_secret_does_not_stop_an_older_folder(admin, api):
    api.ok("PUT", "headers/x-sess", {"sample": "hush"})
    api.ok("PATCH", "scenarios/discount-bug", {"headers": {"x-sess": "hush"}})
    files = exported(admin)
    api.ok("PATCH", "headers/x-sess", {"secret": True, "sample": None})
    plan = bring(admin, files)
    assert (plan.changes_anything, plan.has_clash) == (False, False)


def test_a_folder_is_edited_and_imported_again_and_again(admin, files):
    for word in ("working", "toiling"):
        exported(admin, "production")
        plan = bring(admin, edited(edited(files, CHAT, "helping", word), "projects.yaml", "The web", word))
        assert (len(plan.lines["changed"]), plan.lines["skipped"]) == (2, [])


def test_a_fresh_export_may_go_back_to_an_old_value(admin, api, files, write):
    write("developer-chat", "A bad edit")
    api.ok("PATCH", "projects/storefront", {"description": "A bad edit"})
    bring(admin, exported(admin) | {name: files[name] for name in (CHAT, "projects.yaml")})
    assert exported(admin) == files


def test_a_team_that_mirrors_a_folder_follows_its_reverts_and_keeps_its_own_edits(outsider, outside_api, files):
    changed = edited(edited(files, CHAT, "helping", "working"), "projects.yaml", "The web shop", "A shop")
    bring(outsider, files)
    outside_api.ok("PATCH", "projects/storefront", {"working_dir": "/own"})
    for state, word in [(changed, "working"), (files, "helping")]:
        assert len(bring(outsider, state).lines["changed"]) == 2
        assert word in chat(outsider).source
        assert Project.of(outsider.team).get(slug="storefront").working_dir == "/own"


def test_what_was_renamed_or_deleted_here_does_not_come_back(admin, api, files):
    for path, key in [("agents/checker", "tester"), ("agents/tester", "inspector"), ("projects/help-centre", "help")]:
        api.ok("PATCH", path, {"slug": key})
    api.ok("PATCH", f"tasks/{TASK}", {"slug": "slow-search"})
    api.ok("DELETE", "tasks/discount-codes-ignore-their-end-date")
    api.ok("DELETE", "routines/ship-a-change")
    newer = exported(admin)
    plan = bring(admin, files)
    assert "agent checker: it was renamed inspector here since the export" in plan.lines["skipped"]
    assert "step merge: it was deleted here since the export" in plan.lines["skipped"]
    assert exported(admin) == newer
    bring(admin, edited(files, "agents.yaml", "name: Checker", "name: Sharp eye"))
    assert Agent.objects.get(slug="inspector").name == "Sharp eye"


def test_a_project_is_renamed_through_its_folder(admin, files):
    plan = bring(admin, {name: data.replace(b"help-centre", b"help") for name, data in files.items()})
    assert (plan.lines["new"], plan.lines["changed"]) == ([], ["project help: slug"])


def test_a_newer_text_that_was_kept_is_not_published_in_the_files_place(admin, api):
    files = exported(admin, "production")
    api.publish("developer-chat", "An experiment", label="staging")
    assert not bring(admin, files, publish="production").release


def test_a_step_that_was_put_in_between_stays_there(admin, api, client, files):
    api.ok("PUT", "steps/test", {"name": "Test", "routine": "ship-a-change"})
    client.post("/t/demo/steps/test/move/", {"up": "1"})
    assert not bring(admin, files).changes_anything


def test_a_file_that_follows_a_rename_or_is_moved_keeps_its_base(admin, api, files, write):
    api.ok("PATCH", f"tasks/{TASK}", {"slug": "slow", "description": "Newer"})
    write("developer-chat", "Newer")
    files["templates/developers/chat.md"] = files.pop(CHAT)
    assert not bring(admin, edited(files, "tasks.yaml", f"slug: {TASK}", "slug: slow")).changes_anything


def test_a_link_is_edited_although_another_in_its_list_was_renamed(admin, api):
    api.ok("PATCH", "agents/helpdesk", {"delegates": ["builder", "checker"]})
    files = exported(admin)
    api.ok("PATCH", "agents/builder", {"slug": "maker"})
    plan = bring(admin, edited(files, "agents.yaml", "  - builder\n  - checker\n", "  - builder\n"))
    assert (plan.lines["changed"], plan.has_clash) == (["agent helpdesk: delegates"], False)


def test_a_second_clone_goes_on_from_the_firsts_edit(admin, files):
    first = edited(files, CHAT, "helping", "working")
    bring(admin, first)
    assert not bring(admin, edited(first, CHAT, "A teammate asks", "The question"), "second").has_clash
    assert "The question" in chat(admin).source


def test_scenarios_keep_their_archived_project_through_an_import(admin, api, files):
    api.ok("DELETE", "projects/storefront")
    for state in (files, exported(admin)):
        assert not bring(admin, state).changes_anything
    assert api.ok("GET", "scenarios/discount-bug")["project"] == "storefront"


@pytest.mark.parametrize("seed", range(5))
def test_whatever_happens_here_an_untouched_folder_changes_nothing(admin, api, write, seed):
    chance = random.Random(seed)
    write("memory", "<notes/>")
    files = exported(admin, chance.choice(["latest", "production"]))
    for turn in range(30):
        section = chance.choice(SECTIONS)
        key, items = key_field(section), api.ok("GET", section)["items"]
        item = chance.choice(items or [{key: "none"}])
        path = f"{section}/{item[key]}"
        texts = sorted(item.keys() & {"description", "content", "instructions", "message", "title"}) or [key]
        calls = [
            ("DELETE", path, None),
            ("PATCH", path, {key: f"renamed{turn}"}),
            ("PATCH", path, {chance.choice(texts): f"changed{turn}"}),
            ("POST", section, {name: value for name, value in item.items() if name != "id"} | {key: f"copy{turn}"}),
            (
                "POST",
                "templates/memory/versions",
                {"source": chance.choice(["<new/>", BUILTIN_BLOCKS["memory"].source])},
            ),
        ]
        api(*chance.choice(calls))  # Some are refused, which is one more thing that can happen.
        if turn % 10 == 9:
            plan = bring(admin, files)
            assert (plan.lines["new"], plan.lines["changed"], plan.has_clash) == ([], [], False)
    assert plan.lines["skipped"]


def test_one_folder_without_checksums_is_no_base_for_another(admin, api, files):
    api.ok("PATCH", "skills/commit-messages", {"instructions": "Newer"})
    for folder, checkout in [(exported(admin), "new"), (files, "old")]:
        del folder[CHECKSUMS]
        folder["skills.yaml"] += b"- {slug: extra, name: Extra}\n"
        plan = bring(admin, folder, checkout)
    assert (plan.has_clash, api.ok("GET", "skills/commit-messages")["instructions"]) == (True, "Newer")


@pytest.mark.parametrize("checkout", ["first", "a new path"])
def test_an_edit_that_was_undone_here_is_not_applied_again(admin, api, files, checkout):
    files = edited(files, "projects.yaml", "The web shop", "A shop")
    files["skills.yaml"] += b"- {slug: extra, name: Extra}\n"
    original = api.ok("GET", "projects/storefront")["description"]
    bring(admin, files)
    api.ok("PATCH", "projects/storefront", {"description": original})
    api.ok("DELETE", "skills/extra")
    fresh = exported(admin, checkout="first")
    plan = bring(admin, files, checkout)
    assert (plan.lines["new"], plan.lines["changed"], len(plan.lines["skipped"])) == ([], [], 2)
    exported(admin, checkout="first")
    assert bring(admin, edited(fresh, "projects.yaml", "The web shop", "Our shop")).lines["changed"]


def test_an_untouched_folder_does_not_undo_a_rollback(admin, api, files):
    files = edited(files, CHAT, "helping", "working")
    roll_back(admin, bring(admin, files, publish="production").release)
    assert not bring(admin, files, publish="production").release
    assert bring(admin, files, publish="production", overwrite=True).release


def test_a_lone_template_file_of_an_old_export_is_merged_too(admin, files, write):
    write("developer-chat", "Newer")
    for data in (files[CHAT], files[CHAT] + b"Edited"):
        import_package(admin, read_package({"developer-chat.md": data}), Options())
        assert chat(admin).source == "Newer"


def test_what_links_to_a_skipped_or_deleted_record_is_skipped_and_the_rest_applied(admin, api, editor, files):
    api.publish("user", "{{ context.available_routines }}")
    api.ok("DELETE", "routines/ship-a-change")
    Team.objects.update(reviewed_labels=["production"])
    files["routines.yaml"] += b"- {slug: nightly, name: Nightly}\n"
    files["steps.yaml"] += b"- {slug: a, name: A, routine: nightly}\n- {slug: b, name: B, routine: ship-a-change}\n"
    plan = bring(editor, edited(files, "projects.yaml", "The web shop", "A shop"))
    assert plan.lines["changed"] == ["project storefront: description"]
    assert "step a: it needs the routine nightly, which was skipped" in plan.lines["skipped"]
    assert "step b: it needs the routine ship-a-change, which was deleted here" in plan.lines["skipped"]
