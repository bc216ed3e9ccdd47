"""A context fetcher as data: the request that it makes, and the value that it takes from the reply."""

from collections.abc import Mapping
from types import NoneType
from typing import Any, NamedTuple

import jmespath
from jmespath.exceptions import JMESPathError

from galley.records.variables import DEFAULT_TIMEOUT
from galley.serving.field_templates import FieldTemplate, header_fields, map_leaves
from galley.text import schemas
from renderer import RenderContext, Template, peek


class FetchFailed(Exception):
    """A fetch failed. The short message quotes neither the request nor the reply."""


class Outgoing(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: Any


def as_tag(name: str) -> Template:
    """Wrap a bare name from `only_with` in a tag, so that it can be checked like a field template."""
    return Template(f"{{{{ {name} }}}}", "fetcher_body")


class Fetcher:
    def __init__(self, row: Mapping[str, Any]) -> None:
        self.name: str = row["name"]
        self.method: str = row.get("method") or "GET"
        self.transform: str = row.get("transform") or ""
        self.schema: schemas.Schema = row.get("schema") or {}
        self.timeout: float = row.get("timeout") or DEFAULT_TIMEOUT
        self.only_with: list[str] = row.get("only_with") or []
        self.once_per_conversation = row.get("trigger") != "invocation"
        self.url = FieldTemplate(f"{self.name}, URL", Template(row["url"], "fetcher_url"))
        self.headers = header_fields(row.get("request_headers"), "fetcher_header", self.name)
        self.fields = [self.url, *self.headers.values()]
        self._body = map_leaves(row.get("body"), str, self._body_field)

    def _body_field(self, source: str) -> FieldTemplate:
        self.fields.append(FieldTemplate(f"{self.name}, body", Template(source, "fetcher_body")))
        return self.fields[-1]

    @property
    def uses(self) -> set[str]:
        return {*self.only_with, *(name for field in self.fields for name in field.template.uses)}

    def lacks(self, context: RenderContext) -> list[str]:
        """Return the `only_with` variables that have no value. If there are any, the fetch is skipped."""
        return [name for name in self.only_with if not peek(name, "fetcher_body", context)]

    def request(self, context: RenderContext) -> Outgoing:
        headers = {name: field.render(context) for name, field in self.headers.items()}
        body = map_leaves(self._body, FieldTemplate, lambda field: field.render(context))
        return Outgoing(self.method, self.url.render(context), headers, body)

    def transformed(self, reply: Any) -> Any:
        if isinstance(reply, dict) and isinstance(reply.get("errors"), list) and reply["errors"]:
            raise FetchFailed("the reply has a list of GraphQL errors")
        if not self.transform:
            return reply
        try:
            value = jmespath.search(self.transform, reply)
            # JMESPath also gives null for a null that the reply really has. With those made false, it finds them.
            if value is None and jmespath.search(self.transform, map_leaves(reply, NoneType, bool)) is None:
                raise FetchFailed("the transform matches nothing in the reply")
        except (JMESPathError, TypeError, ValueError, OverflowError):
            raise FetchFailed("the transform does not fit the reply") from None
        return value

    def checked(self, value: Any) -> Any:
        try:
            schemas.check_value(value, self.schema, discreet=True)
        except ValueError as error:
            raise FetchFailed(str(error).removesuffix(".").replace("This", "the value", 1)) from None
        return value
