"""What a change outdates, and how much is kept."""

import gc
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.common import store as stores
from editor.common.store import store_of
from editor.models import Task, Team, Template
from editor.publishing.actions import publish
from editor.records.actions.changes import remove_record, save_fields
from galley.serving.caches import SizedCache, size_of
from renderer import RenderContext
from renderer import Template as Parsed

TASK = "look-into-slow-search"


def tables_read(call):
    with CaptureQueriesContext(connection) as queries:
        call()
    return {query["sql"].partition(' FROM "editor_')[2].partition('"')[0] for query in queries} - {"", "token"}


@pytest.fixture
def render(api):
    api.publish("sample", "{{ task.title }} in {{ project.name }}", kind="task_task")
    return lambda **picks: api("POST", "render", {"template": "sample", "task": TASK, **picks}).json()


def test_a_change_to_a_task_outdates_only_what_was_read_of_tasks(api, render):
    render(), api("GET", "bundle")
    api("PUT", f"tasks/{TASK}", {"title": "New"})
    assert tables_read(lambda: api("GET", "bundle")) == set()
    assert tables_read(render) == {"task"}
    assert render()["text"].startswith("New in ")


@pytest.mark.parametrize("path", [f"tasks/{TASK}", "projects/storefront", "agents/builder", "roles/developer"])
def test_a_put_that_changes_nothing_outdates_nothing(api, path):
    before = list(Team.objects.values())
    assert api("PUT", path, api("GET", path).json()).status_code == 200
    assert list(Team.objects.values()) == before


def test_a_read_that_uses_a_cached_task_is_outdated_with_it(admin):
    def title(team):
        return store_of(team).get("tasks", TASK)["title"]

    title(admin.team)
    store_of(admin.team).cached(title)
    save_fields(admin, Task.objects.get(slug=TASK), {"title": "New"})
    assert store_of(Team.objects.get()).cached(title) == "New"


def test_scenarios_follow_a_task_that_is_renamed_or_deleted(admin):
    def picked():
        return {row["task"] for row in store_of(Team.objects.get()).rows("scenarios")}

    task = Task.objects.filter(scenarios__isnull=False).first()
    assert task.slug in picked()
    save_fields(admin, task, {"slug": "renamed"})
    assert "renamed" in picked()
    remove_record(admin, task)
    assert "renamed" not in picked()


def test_a_release_that_lands_during_a_render_is_not_seen_in_part(admin, api, write, monkeypatch):
    def release(word):
        written = [write("inner", word, "text_block"), write("outer", f"{word} {{{{ context.inner }}}}")]
        publish(admin, "production", {each: each.latest for each in written})

    def meanwhile(team, pk, load=stores._snapshot_fields):
        if Template.objects.get(name="outer").latest.number == 1:
            monkeypatch.setattr(stores, "_snapshot_fields", load)
            release("two")
        return load(team, pk)

    release("one")
    monkeypatch.setattr(stores, "_snapshot_fields", meanwhile)
    assert [api("POST", "render", {"template": "outer"}).json()["text"] for _ in range(2)] == ["one one", "two two"]


def test_threads_that_miss_together_read_once(team):
    calls, together = [], threading.Barrier(4)

    def read(team):
        calls.append(team)
        threading.Event().wait(0.1)
        return object()

    def ask(_):
        together.wait()
        return store_of(team).cached(read)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == len(calls) == 1


def test_a_cache_drops_what_was_used_longest_ago_and_skips_what_cannot_fit():
    cache = SizedCache(35_000)
    for key in "abcd":
        cache.put(key, {"text": key * 10_000})
        cache.get("a")
    cache.put("e", "e" * 40_000)
    assert [key for key in "abcde" if cache.get(key)] == ["a", "c", "d"]


@pytest.mark.parametrize(
    "source",
    [
        "Some words. {{ task.title }}\n" * 300,
        "".join(f"{{% if a{number} %}}{{{{ a{number}.b }}}}{{% endif %}}" for number in range(300)),
        "{{ [" + "a," * 500 + "] }}",
        "{{ " * 500,
    ],
    ids=["prose", "branches", "one long tag", "broken tags"],
)
def test_the_size_of_a_parsed_template_is_near_the_truth(source):
    def used():
        template = Parsed(source, "task_task", "jinja")
        template.check(), template.uses, template.trace(RenderContext())
        return template

    used()
    tracemalloc.start()
    template = used()
    gc.collect()
    estimate, held = size_of(template), tracemalloc.get_traced_memory()[0]
    # Count only what goes with it, since another thread may have allocated meanwhile.
    del template
    gc.collect()
    real = held - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert real * 0.7 < estimate < real * 2
