from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, RequestDataTooBig, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja import errors as ninja_errors

from editor.common.api import problem_json
from editor.common.error_pages import json_error
from editor.common.refusals import described
from editor.common.replies import refusal_status
from editor.editing.actions.versions import StaleBase
from editor.outbound.waiting import Busy
from editor.publishing.affected import WouldBreak
from editor.publishing.objections import Unmet
from editor.site.views import bad_request
from galley.errors import NotFound, Refused

_STATUSES = {NotFound: 404, Http404: 404, Refused: 422, PermissionDenied: 403, Busy: 503}


def handle_errors(api: NinjaAPI) -> None:
    def plain(request: HttpRequest, error: Any) -> HttpResponse:
        return json_error(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))

    for kind in _STATUSES:
        api.add_exception_handler(kind, plain)

    @api.exception_handler(ninja_errors.AuthenticationError)
    def no_token(request: HttpRequest, error: Exception) -> HttpResponse:
        response = json_error(
            401, "Send a token that is neither expired nor revoked, as Authorization: Bearer <token>."
        )
        response["WWW-Authenticate"] = "Bearer"
        return response

    @api.exception_handler(ninja_errors.HttpError)
    def unreadable(request: HttpRequest, error: ninja_errors.HttpError) -> HttpResponse:
        if isinstance(error.__cause__, RequestDataTooBig):
            return bad_request(request, error.__cause__)
        return json_error(error.status_code, f"The body is not JSON that Galley can take: {error.__cause__}")

    @api.exception_handler(ninja_errors.ValidationError)
    def misshapen(request: HttpRequest, error: ninja_errors.ValidationError) -> HttpResponse:
        # A location starts with where the value was, and for a body also with the parameter's name.
        fields = {".".join(map(str, each["loc"][2:] or each["loc"][-1:])): [each["msg"]] for each in error.errors}
        return json_error(422, " ".join(f"{name}: {texts[0]}." for name, texts in fields.items()), fields=fields)

    @api.exception_handler(ValidationError)
    def refused(request: HttpRequest, error: ValidationError) -> HttpResponse:
        details: dict[str, Any] = {}
        if isinstance(error, WouldBreak):
            details["problems"] = [
                problem_json(fault.problem) | {"template": fault.snapshot.name, "version": fault.snapshot.version}
                for fault in error.faults
            ]
        elif isinstance(error, Unmet):
            details["expectations"] = [
                {"slug": each.expectation["slug"], "message": str(each)} for each in error.failing
            ]
            details["callers"] = [each._asdict() | {"message": str(each)} for each in error.callers]
        elif hasattr(error, "error_dict"):
            details["fields"] = {name: texts for name, texts in error.message_dict.items() if name != NON_FIELD_ERRORS}
        return json_error(refusal_status(error), described(error), **details)

    @api.exception_handler(StaleBase)
    def stale(request: HttpRequest, error: StaleBase) -> HttpResponse:
        return json_error(409, str(error), latest_version=error.latest.number)
