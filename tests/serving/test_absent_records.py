import pytest

SOURCE = "{% if task %}A task{% else %}No task{% endif %}: {{ task.tone }}"


@pytest.fixture(params=["galley", "jinja"])
def _declared(request, api):
    api.ok("POST", "team-variables", {"name": "task.tone", "default": "plain", "sample": "warm"})
    api.ok("POST", "templates", {"name": "tone", "kind": "task_task", "source": SOURCE, "syntax": request.param})


@pytest.mark.usefixtures("_declared")
def test_a_default_or_a_sample_is_no_task(api):
    def text(**request):
        return api.render(template="tone", label="latest", **request)["text"]

    api.ok("POST", "scenarios", {"slug": "bare", "name": "Bare", "run": "task_task"})
    assert text() == "No task: plain"
    assert text(scenario="bare") == "No task: warm"
    assert text(values={"task": {"title": "Fix it"}}) == "A task: plain"
    assert text(values={"task": {"tone": "curt"}}) == "A task: curt"
