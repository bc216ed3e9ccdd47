"""What every call shares: the token, JSON in and out, pages, and errors that name their cause."""

import json
from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, set_response_etag
from ninja.parser import Parser
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from editor.models import Member, Token
from galley.text import json_text
from galley.text.tidying import tidy_name
from renderer import Problem

MAX_NUMBER = 2**31 - 1
Number = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
# A caller's own id, which is kept as it is sent.
Id = Annotated[str, Field(max_length=200)]
Key = Annotated[Id, AfterValidator(tidy_name)]


class Body(BaseModel):
    """A request body that refuses unknown keys, so that a typo is not silently ignored."""

    model_config = ConfigDict(extra="forbid")


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=MAX_NUMBER)
    per_page: int = Field(100, ge=1, le=500)
    q: str = Field("", max_length=200, description="Words that each result holds.")


class Error(BaseModel):
    error: str = Field(description="A short code, such as not_found.")
    detail: str
    fields: dict[str, list[str]] | None = None
    problems: list[dict[str, Any]] | None = None


ERRORS = frozenset({400, 401, 403, 404, 409, 413, 422, 503})


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        body = json.loads(request.body)
        json_text.check_storable(body)
        return body


def token_of(request: HttpRequest) -> Token:
    token: Token = request.auth  # type: ignore[attr-defined]
    return token


def member_of(request: HttpRequest) -> Member:
    return token_of(request).acting_member()


def reply(data: Any, status: int = 200) -> HttpResponse:
    """Return data as JSON, without validating it against the response schema again."""
    return HttpResponse(json.dumps(data, ensure_ascii=False), "application/json", status)


def fetched(request: HttpRequest, data: Any) -> HttpResponse:
    """Return data as JSON with an ETag, or 304 if the caller already has it."""
    response = reply(data)
    set_response_etag(response)
    return unless_held(request, response)


def unless_held(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Return the response, or 304 if the caller already has its ETag."""
    response["Cache-Control"] = "private, no-cache"
    return get_conditional_response(request, response["ETag"], response=response) or response


def page(rows: QuerySet[Any], paging: Paging) -> tuple[list[Any], dict[str, Any]]:
    """Return the rows of one page, and the fields that tell the caller where it is."""
    start = (paging.page - 1) * paging.per_page
    found = list(rows[start : start + paging.per_page])
    is_last = len(found) < paging.per_page and (found or not start)
    count = start + len(found) if is_last else rows.count()
    return found, {"count": count, "next_page": paging.page + 1 if start + paging.per_page < count else None}


def problem_json(problem: Problem) -> dict[str, Any]:
    fields = {
        name: getattr(problem, name) for name in ("code", "severity", "message", "start", "end", "line", "column")
    }
    return fields | {"fixes": [fix._asdict() for fix in problem.fixes]}
