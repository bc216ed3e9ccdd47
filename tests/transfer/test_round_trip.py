import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from editor.models import Label, Level, Routine, Task, Team, Template, Variable
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from editor.transfer.readers import read_package
from editor.transfer.writing import as_zip, write_to_folder
from galley.errors import BadInput
from galley.folders.files import CHECKSUMS, read_file
from galley.folders.package import Package
from galley.text import yaml_text
from tests.transfer.exchanging import bring, edited, exported


@pytest.fixture
def files(admin):
    return exported(admin)


@pytest.mark.parametrize("label", ["latest", "production"])
def test_export_import_and_export_again_gives_the_same_files(admin, outsider, api, write, label):
    for name, source in [("Odd", "---\n\n a \n---\n\n"), ("odd", ""), ("会議", "\ufeff🚀"), ("memory", "<m/>")]:
        api.publish(name, source, "system")
    api.ok("POST", "templates/Odd/versions", {"source": "x", "config": {"z": 1, "a": {"no": "no"}}})
    api.ok("PUT", "roles/draft", {"name": "Draft", "chat_task": "common-mistakes"})
    api.ok("PATCH", "agents/checker", {"delegates": ["builder"]})
    api.ok("PATCH", "steps/merge", {"metadata": []})
    api.ok("PUT", "headers/x-key", {"secret": False})
    api.ok("PUT", "context-variables/account", {"url": "https://a.example/{{ customer.name }}", "credential": "hush"})
    api.ok("DELETE", "projects/help-centre")
    first = exported(admin, label)
    bring(outsider, read_file("team.zip", io.BytesIO(as_zip(first))), publish="" if label == "latest" else label)
    assert exported(outsider, label) == first
    assert b"hush" not in b"".join(first.values())


@settings(derandomize=True, max_examples=300)
@given(
    st.recursive(
        st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"))
        | st.sampled_from(["no", "1e3", "010", "~", "2027-01-01", "<<", "=", " a\n\n", 1.5, 1e22, True, None]),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["a", "1", "no", "<<", ""]), inner),
        max_leaves=6,
    )
)
def test_any_value_survives_yaml(value):
    assert yaml_text.load("file", yaml_text.dump(value)) == value


def test_only_what_looks_like_a_number_to_a_person_is_one():
    read = yaml_text.load("file", "[9:30, 01234, +4412, 1_000, 0x1F, 12, -0.70, .5, 1e-5]")
    assert read == ["9:30", "01234", "+4412", "1_000", "0x1F", 12, -0.7, 0.5, 0.00001]


def test_importing_what_is_there_changes_nothing_even_as_windows_saves_it(admin, files):
    entries = admin.team.activity.count()
    plan = bring(admin, {name: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for name, data in files.items()})
    assert (plan.changes_anything, admin.team.activity.count()) == (False, entries)


def test_an_import_adds_versions_deletes_nothing_and_publishes_only_if_asked(admin, files):
    files = edited(files, "templates/developer-chat.md", "helping on", "working on")
    files = edited(files, "tasks.yaml", "  complexity: 5\n", "")
    del files["skills.yaml"], files["templates/common-mistakes.md"]
    lines = [
        "template developer-chat: a new version, v2",
        "task a-double-click-on-pay-charges-twice: complexity “5” → empty",
    ]
    assert bring(admin, files, dry_run=True).lines["changed"] == lines
    assert Template.objects.get(name="developer-chat").latest.number == 1
    assert bring(admin, files).lines["changed"] == lines
    assert Task.objects.get(slug__startswith="a-double").complexity is None
    assert Label.objects.get(template__name="developer-chat").version.number == 1
    assert "skills.yaml" in exported(admin)
    Team.objects.update(reviewed_labels=["production"])
    assert "Sent for review" in bring(admin, files, publish="production").notes[-1]
    Team.objects.update(reviewed_labels=[])
    bring(admin, files, publish="production")
    assert Label.objects.get(template__name="developer-chat").version.number == 2


def test_steps_take_the_order_of_the_file(admin, files):
    steps = yaml_text.load("steps", files["steps.yaml"].decode())
    bring(admin, files | {"steps.yaml": yaml_text.dump(steps[::-1]).encode()})
    assert [step.name for step in Routine.objects.get(slug="ship-a-change").steps.all()] == [
        "Merge",
        "Review",
        "Implement",
    ]


def test_memories_take_the_order_of_the_file(admin, api, files):
    memories = yaml_text.load("memories", files["memories.yaml"].decode())
    bring(admin, files | {"memories.yaml": yaml_text.dump(memories[::-1]).encode()})
    api.ok("POST", "memories", {"project": "storefront", "category": "last", "content": "New"})
    api.publish("user", "{% for memory in memories %}{{ memory.category }} {% endfor %}")
    assert api.render(template="user", project="storefront")["text"] == "payments style last "


def test_publishing_leaves_what_a_colleague_saved_and_names_what_it_moves(admin, write):
    write("reviewer-gate", "Half-finished")
    files = exported(admin)
    files = edited(files, "templates/reviewer-gate.md", "kind:", "config: {seed: 7}\nkind:")
    for name in ("a", "b", "c"):
        files[f"templates/{name}.md"] = b"---\nkind: system\n---\nNew"
    notes = bring(admin, files, publish="production").notes
    assert "Not published: reviewer-gate, which holds what owner saved here as v2." in notes
    assert "The release holds a v1, b v1, c v1." in notes
    assert Label.objects.get(template__name="reviewer-gate").version.number == 1


@pytest.mark.parametrize(("level", "reviewed"), [(Level.EDITOR, []), (Level.ADMIN, ["production"])])
def test_records_are_imported_when_a_review_would_have_nothing_to_move(join, files, level, reviewed):
    Team.objects.update(reviewed_labels=reviewed)
    plan = bring(join(level), edited(files, "projects.yaml", "The web shop", "A shop"), publish="production")
    assert plan.lines["changed"] == ["project storefront: description"]
    assert "Nothing moves to production." in plan.notes


def test_failing_expectations_stop_an_imports_publishing_unless_it_gives_a_reason(admin, files):
    failing = b"- {slug: x, scenario: discount-bug, template: developer-task, rule: lacks, text: Work}\n"
    files = edited(files, "templates/developer-task.md", "Work on", "Work at") | {"expectations.yaml": failing}
    with pytest.raises(BadInput, match="Expectations fail"):
        bring(admin, files, publish="production")
    assert bring(admin, files, publish="production", reason="Known").release.reason == "Known"
    assert "Known" in str(admin.team.activity.first().changes)


def test_unknown_variables_are_offered_and_declared(admin):
    package = Package()
    source = "{{ self.name }} {{ self }} {{ headers.x-new }} {{ contextVariable.acct.id }} {{ context.nope }}"
    package.add("templates", {"name": "foreign", "kind": "system", "source": source})
    plan = import_package(admin, package, Options())
    assert plan.declarable == ["contextVariable.acct.id", "headers.x-new", "self"]
    (left,) = import_package(admin, package, Options(declare=True)).notes
    assert "nope" in left
    assert Template.objects.get(name="foreign").latest.source == source


def test_what_only_an_admin_may_change_is_skipped_for_others(join, files):
    files = edited(files, "context-variables.yaml", "shop.example", "other.example")
    files = edited(files, "mcp-servers.yaml", "Bearer", "Token")
    files = edited(files, "roles.yaml", "  cron_task: developer-cron\n", "")
    plan = bring(join(Level.EDITOR), files)
    assert [line.split(":")[0] for line in plan.lines["skipped"]] == [
        "context variable customer",
        "MCP server orders",
        "role developer",
    ]
    assert not plan.changes_anything


BOMB = "- &a0 [x, x]\n" + "".join(f"- &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("galley.yaml", "format: 3", r"galley.yaml:1: Format 3 is newer"),
        ("scenarios.yaml", "- slug: a\n  name: [b\n", r"scenarios.yaml:3: This YAML cannot be read"),
        ("scenarios.yaml", "- slug: a\n  slug: b\n", r"scenarios.yaml:2: .* twice"),
        (
            "scenarios.yaml",
            "- slug: a\n  name: A\n- slug: b\n  name: B\n  task: nope\n",
            r"scenarios.yaml:3: Task: There is no task nope",
        ),
        ("scenarios.yaml", "- slug: a\n  nmae: A\n", r"scenarios.yaml:1: Name: .* blank. Nmae: There is no such field"),
        ("scenarios.yaml", "- slug: a\n- slug: a\n", r"scenarios.yaml:2: The slug a is also at"),
        ("scenarios.yaml", BOMB, r"scenarios.yaml:\d+: .* aliases add too much"),
        ("scenarios.yaml", "&a [*a]", "aliases add too much"),
        ("scenarios.yaml", "[" * 100, "nests too deep"),
        ("scenarios.yaml", '- slug: "\\0"', "NUL"),
        ("scenarios.yaml", "- !!python/name:str x", "scenarios.yaml:1"),
        ("tasks.yaml", "- slug: a\n  project: storefront\n  title: A\n  status: wip\n", r"tasks.yaml:1: Status"),
        ("context-variables.yaml", "- name: a\n  url: 7\n", r"context-variables.yaml:1: URL"),
        ("memories.yaml", "- {slug: a, category: b, content: c}", r"memories.yaml:1: Project"),
        ("steps.yaml", "- {slug: a, name: b}", r"steps.yaml:1: Routine"),
        ("delegations.yaml", "- {slug: a, agent: builder}", r"delegations.yaml:1: Delegate"),
        ("expectations.yaml", "- {slug: a, rule: json}", r"expectations.yaml:1: Scenario"),
        ("headers.yaml", "- name: x-version\n  sample: 1.10\n", r"headers.yaml:1: Put this sample in quotes"),
        ("templates/new.md", "No header", r"templates/new.md:1: "),
        ("templates/new.md", "---\nkind: chat\n---\n", "needs a kind"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_place_and_changes_nothing(admin, files, name, content, message):
    with pytest.raises(BadInput, match=message):
        bring(admin, edited(files, "team-variables.yaml", "our shop", "changed") | {name: content.encode()})
    assert Variable.objects.get().default == "our shop"


@pytest.mark.parametrize(
    ("name", "size", "message"), [("../up.md", 1, "climbs"), ("/up.md", 1, "climbs"), ("big.md", 65 << 20, "64 MB")]
)
def test_a_bad_zip_is_refused(name, size, message):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, b" " * size)
    with pytest.raises(BadInput, match=message):
        read_file("bad.zip", buffer)


def test_a_zip_entry_with_no_name_is_passed_over():
    assert read_file("odd.zip", io.BytesIO(as_zip({"": b"x", "a.md": b"y"}))).keys() == {"a.md", CHECKSUMS}


def test_an_export_touches_only_what_it_wrote_and_no_one_edited(files, tmp_path):
    chat, notes = tmp_path / "templates/developer-chat.md", tmp_path / "templates/notes.md"
    del files[CHECKSUMS]
    write_to_folder(files, tmp_path)
    notes.write_text("Mine")
    (tmp_path / "tasks.yaml").write_bytes(files["tasks.yaml"].replace(b"\n", b"\r\n"))
    del files["tasks.yaml"]
    write_to_folder(files, tmp_path)
    assert (notes.exists(), (tmp_path / "tasks.yaml").exists()) == (True, False)
    with pytest.raises(BadInput, match=r"notes\.md: not written by Galley"):
        write_to_folder(files | {"templates/notes.md": b"Theirs"}, tmp_path)
    chat.write_text("Edited")
    for wanted in (files, {"galley.yaml": b""}):
        with pytest.raises(BadInput, match=r"developer-chat\.md: edited since"):
            write_to_folder(wanted, tmp_path)
    assert (chat.read_text(), (tmp_path / "roles.yaml").exists()) == ("Edited", True)


def test_an_export_does_not_write_a_moved_template_a_second_time(files, tmp_path):
    write_to_folder(files, tmp_path)
    (tmp_path / "templates/support").mkdir()
    (tmp_path / "templates/support-chat.md").rename(tmp_path / "templates/support/chat.md")
    with pytest.raises(BadInput, match=r"support/chat\.md: Galley keeps this template in templates/support-chat\.md"):
        write_to_folder(files, tmp_path)


def test_one_exported_template_file_is_read_without_its_header(files):
    (item,) = read_package({"chat.md": files["templates/developer-chat.md"]}).sections["templates"]
    assert (item.fields["name"], item.fields["source"][:7]) == ("developer-chat", "You are")
