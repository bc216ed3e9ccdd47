"""A name that was pasted with padding, an invisible character or a loose accent finds what it names."""

import unicodedata
from importlib import import_module
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from click.testing import CliRunner
from django.apps import apps
from django.db import connection

from editor.models import Project
from editor.transfer.writing import write_to_folder
from galley import FolderClient
from galley.commands.offline import render
from tests.transfer.exchanging import exported


@pytest.fixture(params=["café ", "\u200bcafé\u00a0", "cafe\u0301"])
def pasted(request, api):
    api.publish("café", "{{ project.name }}", "system")
    api.ok("PUT", "projects/café", {"name": "Corner"})
    return request.param


def test_in_renders(admin, api, pasted, tmp_path):
    assert api.render(template=pasted, project=pasted, label=" production")["text"] == "Corner"
    write_to_folder(exported(admin, "production"), tmp_path)
    assert FolderClient(tmp_path).render(pasted, project=pasted).text == "Corner"
    assert CliRunner().invoke(render, [str(tmp_path), pasted, "--project", pasted]).output == "Corner"


def test_in_calls_and_pages(api, client, pasted):
    assert api.ok("GET", f"templates/{quote(pasted)}?label=production%20")["name"] == "café"
    api.ok("PUT", f"templates/{quote(pasted)}/labels/staging%20", {"version": 1})
    assert api.ok("GET", "bundle?label=%20staging")["label"] == "staging"
    assert api("PUT", f"projects/{quote(pasted)}", {"slug": pasted, "name": "Again"}).status_code == 200
    assert api.ok("POST", "tasks", {"title": "Sweep", "project": pasted})["project"] == "café"
    assert api.ok("GET", f"tasks?parent={quote(pasted)}")["count"] == 1
    for page in ("templates/{}/", "projects/{}/", "new/tasks/?project={}", "tasks/?project={}"):
        assert client.get("/t/demo/" + page.format(quote(pasted))).status_code == 200
    assert b"Sweep" in client.get(f"/t/demo/tasks/?project={quote(pasted)}").content


def test_a_header_is_found_in_any_case_and_a_conversations_id_is_kept_as_sent(api, pasted):
    assert [api("PUT", "headers/X-Shop", {}).status_code for _ in range(2)] == [201, 200]
    assert api.render(template="café", conversation_id=pasted)["conversation_id"] == pasted


def test_a_slug_that_was_stored_with_its_letters_in_parts_is_still_found(api):
    in_parts = unicodedata.normalize("NFD", "가게")
    Project.objects.filter(slug="storefront").update(slug=in_parts)
    import_module("editor.migrations.0016_tidy_slugs").tidy_slugs(apps, SimpleNamespace(connection=connection))
    assert api.ok("GET", f"projects/{quote(in_parts)}")["slug"] == "가게"
