from hashlib import sha256
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Router

from editor.common.api import ERRORS, Error, Key, member_of, unless_held
from editor.common.store import store_of
from editor.models import Team
from editor.transfer.export import export_team
from galley.folders.bundle import BUNDLED, write_bundle
from galley.folders.package import Item
from galley.serving.labels import PRODUCTION

router = Router(tags=["render"])


@router.get("/bundle", response={200: dict[str, Any], 304: None, ERRORS: Error})
def fetch_bundle(request: HttpRequest, label: Key = PRODUCTION) -> HttpResponse:
    """Return what is published at a label, with the records that a local render needs. It holds no tasks."""
    data, etag = store_of(member_of(request).team).cached(_bundle, label)
    return unless_held(request, HttpResponse(data, "application/json", headers={"ETag": etag}))


def _bundle(team: Team, label: str) -> tuple[bytes, str]:
    package, store = export_team(team, label, BUNDLED, versions=True), store_of(team)
    kinds = {row["name"]: row["kind"] for row in store.rows("templates")}
    index = store.label_index(label, kinds)
    served = index.at(label)
    package.borrowed = served.keys() - index.by_label.get(label, {})
    # List unpublished templates by name, so that the client can tell them from unknown ones as the server does.
    templates = {name: Item({"name": name, "kind": kinds[name], "source": None}) for name in sorted(kinds)}
    templates |= {
        each.fields["name"]: each for each in package.sections.get("templates", ()) if "version" in each.fields
    }
    package.sections["templates"] = list(templates.values())
    data = write_bundle(package)
    return data, f'"{sha256(data).hexdigest()}"'
