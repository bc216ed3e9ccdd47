from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from editor.accounts.views.people import sign_in_for_form
from editor.common.error_pages import error_page, is_api_call, json_error
from editor.common.replies import from_script, refusal
from galley.folders.files import MAX_BYTES
from galley.text.tidying import tidy_name

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
# Far below the longest pattern that either database takes. The API's schema has limits of its own.
LONGEST_PARAMETER = 2000


def page_policy(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def add_policy(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return error_page(request, 400, "This address has a NUL character", "No name or search can hold one.")
        if not is_api_call(request) and _has_a_long_parameter(request):
            advice = f"A search, or any other value in an address, may have {LONGEST_PARAMETER:,} characters."
            return error_page(request, 400, "That is too long", advice)
        if "\0" in request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""):
            del request.COOKIES[settings.SESSION_COOKIE_NAME]  # PostgreSQL would fail on looking it up.
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BYTES:
            return error_page(request, 413, "That is too large", f"An upload may have {MAX_BYTES >> 20} MB.")
        response = _answer_call(get_response, request) if is_api_call(request) else get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        # A stored copy of the editor would come back with an old version and old drafts.
        response.setdefault("Cache-Control", "no-store")
        return response

    return add_policy


def _answer_call(get_response: Callable[[HttpRequest], HttpResponse], request: HttpRequest) -> HttpResponse:
    """Answer HEAD as GET, which Ninja does not, and a wrong method in JSON. The server leaves out a HEAD's body."""
    method = request.method
    request.method = "GET" if method == "HEAD" else method
    response = get_response(request)
    request.method = method
    if response.status_code == 405:
        allowed = ", ".join(sorted(response["Allow"].replace("GET", "GET, HEAD").split(", ")))
        response = json_error(405, f"This address takes {allowed}.")
        response["Allow"] = allowed
    return response


def _has_a_long_parameter(request: HttpRequest) -> bool:
    # `next` holds a whole address, with its escapes.
    values = (value for name, values in request.GET.lists() if name != "next" for value in values)
    return any(len(value) > LONGEST_PARAMETER for value in values)


class TidyNames(MiddlewareMixin):
    """Tidies the names in an address as they were tidied when they were stored, for pages and calls alike."""

    def process_view(self, request: HttpRequest, view: object, positional: object, named: dict[str, Any]) -> None:
        named.update({part: tidy_name(named[part]) for part in named.keys() & {"team", "name", "key", "label"}})


class SignInRequired(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *view: Any) -> Any:
        # The API takes tokens, and never a session.
        return None if is_api_call(request) else super().process_view(request, *view)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # A script would follow the redirect and take the sign-in page for its answer.
        if from_script(request):
            return refusal("Your sign-in has expired.", 401)
        if request.method == "POST":
            return sign_in_for_form(request)
        return super().handle_no_permission(request, view_func)
