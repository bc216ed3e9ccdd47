import pytest
from click.testing import CliRunner

from editor.publishing.actions import approve, request_review
from editor.publishing.objections import Unmet
from editor.publishing.proposals import fingerprint
from editor.site.commands import main
from editor.transfer.actions import import_package
from editor.transfer.export import export_team
from editor.transfer.importing.plan import Options
from editor.transfer.writing import write_to_folder
from galley.errors import BadInput
from galley.folders.folder import write_folder
from tests.pages import text


@pytest.mark.parametrize(
    ("expected", "good", "bad", "why"),
    [
        ({"rule": "contains", "text": "Builder"}, "{{ agent.name }}", "builder", "but it does not"),
        ({"rule": "lacks", "text": "Builder"}, "x", "{{ agent.name }}", "but it does."),
        ({"rule": "no_holes"}, "{{ routine.name | default('') }}", "{{ routine.name }}", "routine.name is empty"),
        ({"rule": "max_size", "size": 7}, "{{ agent.name }}", "{{ agent.name }}!", "it has 8"),
        ({"rule": "json"}, '{"a": {{ chat.message | tojson }}}', "[NaN]", "JSON has no NaN"),
        ({"rule": "xml"}, "\n{{ context.memory }}", "<a>R&D</a>", "not well-formed"),
    ],
)
def test_each_rule_shows_live_in_the_editor(api, client, expected, good, bad, why):
    api.ok("POST", "expectations", {"scenario": "refund-question", "template": "developer-chat", **expected})
    met, unmet = (
        text(client.post("/t/demo/templates/developer-chat/preview/", {"source": source}), "#expectations")
        for source in (good, bad)
    )
    assert met == "1 expectation met"
    assert why in unmet


def test_a_failing_one_stops_publishing_unless_there_is_a_reason_which_is_logged(api, team, write):
    api.ok("POST", "expectations", {"scenario": "discount-bug", "template": "developer-task", "text": "merged"})
    write("developer-task", "Nothing about merging")
    refused = api("PUT", "templates/developer-task/labels/production", {"version": 2, "reason": " "})
    assert (refused.status_code, len(refused.json()["expectations"])) == (422, 1)
    api.ok("PUT", "templates/developer-task/labels/production", {"version": 2, "reason": "An urgent fix"})
    assert team.activity.first().changes[0] == ["reason for failing expectations", "", "An urgent fix"]


def test_a_block_answers_for_the_expectations_of_its_users_in_a_review_too(admin, editor, write):
    block = write("house_style", "{{ routine.name }}", by=editor)
    review = request_review(editor, "production", {block: block.latest})
    seen = fingerprint(admin.team, "production", review.changes)
    with pytest.raises(Unmet, match="support-system must have no empty variable"):
        approve(admin, review, seen)
    approve(admin, review, seen, "Known")


def test_an_import_cannot_publish_past_its_own_expectations(admin, outsider):
    package = export_team(admin.team, "production")
    package.sections["expectations"][0].fields["size"] = 5
    with pytest.raises(BadInput, match="Expectations fail"):
        import_package(outsider, package, Options(publish="production"))


def test_galley_check_runs_a_folders_expectations(admin, tmp_path):
    write_to_folder(write_folder(export_team(admin.team, "production")), tmp_path)
    assert CliRunner().invoke(main, ["check", str(tmp_path)]).exit_code == 0
    file = tmp_path / "expectations.yaml"
    file.write_text(file.read_text().replace("size: 4000", "size: 5"))
    result = CliRunner().invoke(main, ["check", str(tmp_path)])
    assert (result.exit_code, "expectations.yaml:4:9: expectation In Discount bug" in result.output) == (1, True)
