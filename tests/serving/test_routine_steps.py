import pytest
from django.core.exceptions import ValidationError

from editor.models import Level, Routine, Step, Team
from editor.models.projects import Memory
from editor.records.actions import ordering
from editor.records.actions.changes import duplicate_record, put_record
from galley.folders.bundle import read_bundle
from galley.folders.folder import read_folder
from galley.folders.package import Package, PackageStore
from galley.serving.rendering import Request, serve
from galley.text import yaml_text
from tests.transfer.exchanging import bring, exported

LISTING = "{% for each in routine.steps %}{{ each.name }}{% if each.is_current %}*{% endif %} {% endfor %}"


@pytest.fixture
def publish(api):
    def publish(source, syntax="galley"):
        api.ok("POST", "templates", {"name": "plan", "kind": "system", "source": source, "syntax": syntax})
        api.ok("PUT", "templates/plan/labels/production", {"version": 1})

    return publish


def move_up(member, slug):
    ordering.move(member, Step.objects.get(slug=slug), up=True)


@pytest.mark.parametrize("syntax", ["galley", "jinja"])
def test_steps_are_listed_in_order_with_the_current_one_marked(admin, api, publish, syntax):
    publish("{{ routine.name }}: " + LISTING + "{{ routine.steps[0].name }}", syntax)
    assert api.render(template="plan", step="review")["text"] == "Ship a change: Implement Review* Merge Implement"
    move_up(admin, "review")
    assert (
        api.render(template="plan", routine="ship-a-change")["text"] == "Ship a change: Review Implement Merge Review"
    )


def test_a_folder_and_a_bundle_list_them_as_the_server_does(admin, api, publish):
    publish(LISTING)
    move_up(admin, "merge")
    for package in (
        read_folder(exported(admin, "production")),
        read_bundle(api("GET", "bundle").content, "production"),
    ):
        assert serve(PackageStore(package), Request("plan", step="merge"))["text"] == "Implement Merge* Review "


@pytest.mark.parametrize(
    ("source", "syntax", "text"),
    [
        ("{{ routine | tojson }} {{ routine | length }}", "jinja", '{"name": "Ship a change", "step": "Review"} 2'),
        ("{{ routine | join(',') }} {{ routine.steps | length }}", "jinja", "name,step 3"),
        ("{% set routine = {'steps': 'mine'} %}{{ routine.steps }}", "jinja", "mine"),
        ("{% if routine %}yes{% endif %}", "galley", "yes"),
    ],
)
def test_the_family_read_whole_is_as_it_was(api, publish, source, syntax, text):
    publish(source, syntax)
    assert api.render(template="plan", step="review")["text"] == text


def test_a_teams_own_variable_of_that_name_keeps_its_place(admin, api, outsider, publish):
    api.ok("PUT", "team-variables/routine.steps", {"default": "ours"})
    publish("{{ routine.steps }} {{ routine | join(',') }}", "jinja")
    assert api.render(template="plan", step="review")["text"] == "ours steps,name,step"
    assert "team variable routine.steps" in bring(outsider, exported(admin)).lines["new"]


def test_the_order_of_steps_is_guarded_only_where_a_reviewed_label_lists_them(admin, api, editor, publish):
    api.publish("tested", "{% if routine %}In a routine{% endif %}", "system")
    Team.objects.update(reviewed_labels=["production"])
    move_up(editor, "merge")
    Team.objects.update(reviewed_labels=[])
    publish(LISTING + "{% for each in memories %}{{ each.content }}{% endfor %}")
    Team.objects.update(reviewed_labels=["production"])
    with pytest.raises(ValidationError, match=r"change routine.steps for the routine ship-a-change.* to do it.'"):
        move_up(editor, "merge")
    with pytest.raises(ValidationError, match=r"routine\.steps"):
        put_record(editor, Step, "new", {"name": "New", "routine": "ship-a-change"})
    ordering.move(editor, Memory.objects.last(), up=True)
    assert api.render(template="plan", routine="ship-a-change")["text"] == "Implement Merge Review "


def test_below_an_admin_an_import_skips_a_guarded_order_and_a_copy_gets_its_steps(admin, join, publish):
    publish(LISTING)
    Team.objects.update(reviewed_labels=["production"])
    publisher, files = join(Level.PUBLISHER), exported(admin)
    steps = yaml_text.load("steps", files["steps.yaml"].decode())
    (skipped,) = bring(publisher, files | {"steps.yaml": yaml_text.dump(steps[::-1]).encode()}).lines["skipped"]
    assert "change routine.steps" in skipped
    original = Routine.objects.get(slug="ship-a-change")
    copy = duplicate_record(publisher, original, Routine(name="Copy", is_active=False), {})
    assert list(map(str, copy.steps.all())) == ["Implement", "Review", "Merge"]


@pytest.mark.parametrize(("source", "number"), [(LISTING, 2), ("{% if routine %}Follow the steps.{% endif %}", 1)])
def test_an_older_client_is_kept_from_a_template_that_it_would_render_without_them(source, number):
    package = Package()
    package.add("templates", {"name": "plan", "kind": "system", "source": source})
    assert package.format == number
