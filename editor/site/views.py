"""The health check, and the pages for errors that no view handled."""

import errno
import shutil
import sys

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse

from editor.accounts.held_forms import HeldForm
from editor.common.error_pages import error_page, is_api_call
from editor.common.replies import from_script
from renderer import MAX_SOURCE_LENGTH

LEAST_FREE_BYTES = 1 << 20


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    if connection.vendor == "sqlite" and shutil.disk_usage(connection.settings_dict["NAME"]).free < LEAST_FREE_BYTES:
        return unavailable(request)
    return HttpResponse("ok", content_type="text/plain")


def _is_outage(error: BaseException | None) -> bool:
    """Tell whether an error or any of its causes is an outage. Django wraps a failed session save in a bad request."""
    if error is None:
        return False
    is_disk_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_disk_full or isinstance(error, OperationalError | InterfaceError) or _is_outage(error.__context__)


def unavailable(request: HttpRequest) -> HttpResponse:
    is_page = not (is_api_call(request) or from_script(request))
    retry = "Reload this page in a moment: that sends what you typed again." if is_page else "Try again in a moment."
    advice = f"It is unreachable, busy or out of disk space. {retry}"
    response = error_page(request, 503, "Galley cannot use its database", advice)
    response["Retry-After"] = "5"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_outage(exception):
        return unavailable(request)
    if isinstance(exception, RequestDataTooBig):
        limits = (
            f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB a request and {MAX_SOURCE_LENGTH:,} characters a text"
        )
        return error_page(request, 413, "That is too long", f"The limits are {limits}. Nothing was saved.")
    if isinstance(exception, DisallowedHost):
        advice = "Whoever runs it can set GALLEY_URL to the address that people use."
        return error_page(request, 400, "Galley does not answer to this address", advice)
    advice = str(exception) if isinstance(exception, BadRequest) else "Go back, reload the page and try again."
    return error_page(request, 400, "Galley could not read this request", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, "You may not do this", str(exception))


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if held := HeldForm.of(request):
        return held.offer(request, 403)
    advice = "Nothing was saved. Go back, copy what you typed, reload the page and try again."
    return error_page(request, 403, "This page is too old to send", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 404, "There is nothing here", "It may be deleted, renamed, or in a team you are not in.")


def server_error(request: HttpRequest) -> HttpResponse:
    if _is_outage(sys.exception()):
        return unavailable(request)
    return error_page(request, 500, "Something went wrong", "Try again. The server's log has the cause.")


def too_many_tries(request: HttpRequest, *details: object) -> HttpResponse:
    advice = f"Wait {settings.AXES_COOLOFF_TIME.seconds // 60} minutes, or ask for a sign-in link."
    return error_page(request, 429, "Too many failed sign-ins", advice)
