"""Rendering through the API."""

import json

from galley.client.base import BaseClient, Json
from galley.client.http import Connection, Unavailable
from galley.serving.labels import PRODUCTION


class Client(BaseClient):
    """Each render is a call to the server, which has the tasks, runs the fetchers and remembers conversations."""

    def __init__(self, url: str, token: str, *, label: str = PRODUCTION, timeout: float = 70) -> None:
        """Set up a client. The default timeout, in seconds, is longer than any fetcher's."""
        self.label, self._connection = label, Connection(url, token, timeout)

    def _serve(self, body: Json) -> Json:
        answer = self._connection.call("render", body)
        try:
            reply = json.loads(answer.body)
        except (ValueError, RecursionError):
            reply = None
        needed = {"config", "versions", "warnings", "conversation_id"}
        if not isinstance(reply, dict) or needed - reply.keys() or not reply.keys() & {"text", "messages"}:
            raise Unavailable(f"{self._connection.url} answered with something that is not a render.")
        return reply
