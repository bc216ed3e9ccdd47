"""Calls to a Galley server."""

import json
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from galley.errors import NotFound, Refused

_REFUSALS = {400: Refused, 404: NotFound, 413: Refused, 422: Refused}


class Unauthorized(Exception):
    """The server does not accept the token."""


class Unavailable(Exception):
    """The server cannot be reached, has failed, or does not answer as Galley does."""


class Barred(Unauthorized, Unavailable):
    """Something in front of Galley, such as a proxy, refuses the call. That says nothing about the token."""


class Answer(NamedTuple):
    status: int
    body: bytes
    etag: str


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *details: Any) -> None:
        """Follow no redirect, since urllib would send the token on to the new address."""


class Connection:
    def __init__(self, url: str, token: str, timeout: float) -> None:
        self.url, self._token, self._timeout = url.rstrip("/"), token.strip(), timeout
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError(f"The address must start with http:// or https://, and {url!r} does not.")
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise ValueError("The token is empty, or holds characters that no token has.")
        self._opener = build_opener(_NoRedirects)

    def call(self, path: str, body: Any = None, etag: str = "") -> Answer:
        """Send a GET, or a POST if there is a body. Return a 200, or a 304 if the ETag still matches; else raise."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"{self.url}/api/v1/{path}", data, headers | ({"If-None-Match": etag} if etag else {}))
        try:
            answer = self._send(request)
        except (OSError, HTTPException) as error:
            raise Unavailable(f"{self.url} cannot be reached: {getattr(error, 'reason', error)}") from error
        if answer.status == HTTPStatus.OK or (etag and answer.status == HTTPStatus.NOT_MODIFIED):
            return answer
        raise self._error(answer)

    def _send(self, request: Request) -> Answer:
        try:
            response = self._opener.open(request, timeout=self._timeout)
        except HTTPError as error:
            response = error
        with response:
            return Answer(response.status, response.read(), response.headers.get("ETag", ""))

    def _error(self, answer: Answer) -> Exception:
        detail, answered = _detail(answer.body), f"{self.url} answered {answer.status}."
        if answer.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return Unauthorized(detail) if detail else Barred(f"{answered} The answer is not Galley's own.")
        if detail and answer.status in _REFUSALS:
            return _REFUSALS[answer.status](detail)
        if 300 <= answer.status < 400:
            detail = "Redirects are not followed: give the address that it leads to."
        return Unavailable(f"{answered} {detail}".strip())


def _detail(body: bytes) -> str:
    """Return the cause, if the error is Galley's own and not a proxy's."""
    try:
        error = json.loads(body)
        return str(error["detail"]) if error["error"] else ""
    except (ValueError, TypeError, LookupError, RecursionError):
        return ""
