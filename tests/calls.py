import json

from django.test import Client


class Api:
    def __init__(self, token):
        self.token = token
        self.client = Client(headers={"Authorization": f"Bearer {token}"})

    def __call__(self, method, path, body=None, **options):
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{path}", data, "application/json", **options)

    def ok(self, method, path, body=None):
        response = self(method, path, body)
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def render(self, **body):
        return self.ok("POST", "render", body)

    def publish(self, name, source, kind="chat_task", label="production", **settings):
        self("POST", "templates", {"name": name, "kind": kind})
        version = self.ok("POST", f"templates/{name}/versions", {"source": source, **settings})["version"]
        self.ok("PUT", f"templates/{name}/labels/{label}", {"version": version})
