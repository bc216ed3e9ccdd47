"""Rendering in the agent's own process."""

from hashlib import sha256
from pathlib import Path

from galley.client.base import BaseClient, Json
from galley.client.cache import BundleCache
from galley.client.http import Connection
from galley.errors import BadInput, Refused
from galley.folders.bundle import read_bundle, write_bundle
from galley.folders.checkout import Checkout
from galley.folders.package import Package, PackageStore
from galley.serving.labels import LATEST, PRODUCTION
from galley.serving.rendering import Request, serve
from galley.text.tidying import tidy_name


class LocalClient(BaseClient):
    """Renders from a bundle of what is published, and so goes on while the server is down."""

    def __init__(
        self,
        url: str,
        token: str,
        *,
        label: str = PRODUCTION,
        cache_dir: str | Path | None = None,
        folder: str | Path | None = None,
        max_age: float = 60,
        timeout: float = 5,
    ) -> None:
        """Set up a client that uses `folder`, an export at this label, until it has a bundle. Times are in seconds."""
        label, connection, fallback = tidy_name(label), Connection(url, token, timeout), None
        if folder is not None:
            # Reduce the export to a bundle, so that renders behave the same before and after the server first answers.
            fallback = PackageStore(read_bundle(write_bundle(_exported(folder, label)), label))
        # The token is in the name, since it is what picks the team.
        name = sha256(repr((connection.url, token, label)).encode()).hexdigest()
        file = None if cache_dir is None else Path(cache_dir).expanduser() / f"{name}.bundle"
        self.label, self._cache = label, BundleCache(connection, label, max_age, file, fallback)

    def refresh(self) -> None:
        """Ask the server now, and raise whatever goes wrong."""
        self._cache.refresh()

    def _serve(self, body: Json) -> Json:
        if body.keys() & {"task", "scenario"}:
            raise Refused('A bundle has no tasks or scenarios. Give the task in values, as {"task": {"title": …}}.')
        return serve(self._cache.store(), _request(body))


class FolderClient(BaseClient):
    """Renders from a folder that was exported at a label, with no server at all."""

    def __init__(self, folder: str | Path) -> None:
        self._store = PackageStore(_exported(folder))
        self.label = self._store.package.label

    def _serve(self, body: Json) -> Json:
        return serve(self._store, _request(body))


def _exported(folder: str | Path, label: str | None = None) -> Package:
    package = Checkout(Path(folder).expanduser()).renderable()
    if package.label == LATEST:
        raise BadInput(f"{folder}: This was exported without --label, so it may hold text that was never published.")
    if label not in (None, package.label):
        raise BadInput(f"{folder}: This was exported at {package.label}, not at {label}.")
    return package


def _request(body: Json) -> Request:
    """Build a request. A local client stores no conversations, so it takes the parent as the root."""
    parent = body.pop("parent_conversation_id", None)
    return Request(**body | ({"conversation_id": parent} if parent else {}))
