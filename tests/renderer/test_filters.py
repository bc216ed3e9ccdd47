import pytest

from renderer import RenderContext, Template
from renderer.language import filters


@pytest.fixture
def list_filter():
    registered = dict(filters.FILTERS)

    @filters._filter("Splits the text into its characters.", name="list")
    def to_list(text):
        return list(text)

    yield
    filters._registered.clear()
    filters._registered.update(registered)


@pytest.mark.usefixtures("list_filter")
def test_a_filter_can_have_the_name_of_a_python_builtin():
    template = Template('{{ task.title | list | join("-") }}', "task_task")
    assert template.render(RenderContext({"task": {"title": "abc"}})) == "a-b-c"
    assert template.check() == []


@pytest.mark.parametrize(
    ("name", "function", "text"), [("tojson", "to_json", "&quot;&lt;&quot;"), ("safe", "mark_safe", "<")]
)
def test_a_named_filter_is_not_known_by_the_name_of_its_function(name, function, text):
    context = RenderContext({"project": {"name": "<"}})
    assert Template(f"{{{{ project.name | {name} }}}}", "xml_block").render(context) == text

    template = Template(f"{{{{ project.name | {function} }}}}", "xml_block")
    assert template.render(context) == template.source
    assert [problem.code for problem in template.check()] == ["unknown-filter"]


def test_a_message_calls_a_filter_by_its_name():
    [problem] = Template("{{ task.title | tojson(2) }}", "task_task").check()
    assert problem.message.startswith("Write this filter as tojson, without arguments.")
