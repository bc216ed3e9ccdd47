"""Importing prompts through the API, and looking at what they became."""

import pytest


class Importer:
    def __init__(self, api):
        self.api = api

    def __call__(self, files, **options):
        return self.api.ok("POST", "import", {"files": files, **options})

    def refusal(self, files, **options):
        response = self.api("POST", "import", {"files": files, **options})
        assert response.status_code == 422, response.text
        return response.json()["detail"]

    def latest(self, name):
        return self.api.ok("GET", f"templates/{name}?label=latest")

    def save(self, name, **changes):
        return self.api.ok("POST", f"templates/{name}/versions", {"source": self.latest(name)["source"], **changes})

    def text(self, template, /, **values):
        return self.api.render(template=template, values=values)["text"]

    def messages(self, template, /, **values):
        return [
            (each["role"], each["content"]) for each in self.api.render(template=template, values=values)["messages"]
        ]


@pytest.fixture
def bring(outside_api):
    return Importer(outside_api)
