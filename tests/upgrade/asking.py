"""What is asked of an installation: once of the release, and again of today's code."""

import json
from copy import copy
from types import SimpleNamespace
from urllib.request import Request

from tests.operations.people import Browser, sql
from tests.pages import form_fields, text

# A credential is bound to its server's port, and a cached bundle to Galley's.
GALLEY_PORT, SHOP_PORT = 8146, 8147
TEAM = "/t/demo/"
RECORD_TYPES = (
    *("projects", "documents", "memories", "tasks", "roles", "agents", "delegations", "routines", "steps", "abilities"),
    *("skills", "domains", "mcp-servers", "scenarios", "expectations", "team-variables", "headers"),
    *("context-variables", "endpoints"),
)
HISTORY = {
    "activity": "SELECT id, user_id, via, is_import, verb, noun, subject, path, changes FROM editor_entry",
    "releases": "SELECT id, label, title, note, state, is_review, requested_by_id, decided_by_id FROM editor_release",
    "moves": "SELECT id, release_id, template_id, before_id, after_id FROM editor_move",
    "members": "SELECT id, user_id, level FROM editor_member",
}


def call(server, token, method, path, body=None):
    caller = copy(server)
    caller.token = token
    return caller.call(method, path, body)


def get(server, path):
    status, reply = server.call("GET", path)
    assert status == 200, (path, reply)
    return reply


def render(server, body):
    status, reply = server.call("POST", "render", body)
    assert status == 200, (body, reply)
    return reply


def records(server):
    return {name: get(server, f"{name}?per_page=500")["items"] for name in RECORD_TYPES}


def templates(server):
    found = {each["name"]: each for each in get(server, "templates")["items"]}
    for name, template in found.items():
        template["versions"] = get(server, f"templates/{name}/versions")["items"]
        numbers = [each["version"] for each in template["versions"]]
        template["texts"] = [get(server, f"templates/{name}?version={number}") for number in numbers]
    return found


def history(server):
    """What the API does not give."""
    rows = {name: [list(row) for row in sql(server, f"{query} ORDER BY id")] for name, query in HISTORY.items()}
    for entry in rows["activity"]:
        if isinstance(entry[-1], str):  # SQLite gives JSON as text.
            entry[-1] = json.loads(entry[-1])
    return rows


class Person(Browser):
    def page(self, path, fields=None, **headers):
        status, content = self.send(path, fields, **headers)
        assert status == 200, (path, content)
        return SimpleNamespace(content=content)

    def read(self, path, selector="main"):
        return text(self.page(path), selector)

    def submit(self, path, selector="main form.fields", /, **typed):
        fields = {name: values[0] for name, values in form_fields(self.page(path), selector).items()}
        return self.page(path, fields | typed)

    def upload(self, file):
        """Import a zip, and give the plan."""
        part = b'--sample-boundary\r\nContent-Disposition: form-data; name="%b"%b\r\n\r\n%b\r\n'
        body = part % (b"apply", b"", b"1") + part % (b"file", b'; filename="edited.zip"', file.read_bytes())
        headers = {"Content-Type": "multipart/form-data; boundary=sample-boundary", "X-CSRFToken": self.csrf}
        request = Request(f"{self.url}{TEAM}transfer/upload/", body + b"--sample-boundary--\r\n", headers)
        with self.opener.open(request) as response:
            return response.read().decode()


def signed_in(server, username, password):
    person = Person(server, f"{server.url}/sign-in/")
    person.page("/sign-in/", {"username": username, "password": password})
    return person
