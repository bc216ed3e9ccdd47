"""Error pages, each of which says what to do next."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from editor.common.replies import from_script, refusal

_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    500: "server_error",
    503: "unavailable",
}


def is_api_call(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def json_error(status: int, detail: str, **details: object) -> HttpResponse:
    return JsonResponse({"error": _CODES[status], "detail": detail, **details}, status=status)


def error_page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if is_api_call(request):
        return json_error(status, f"{title}. {advice}")
    if from_script(request):
        return refusal(f"{title}. {advice}", status)
    # Render without the request: what failed may be the session or the database.
    return HttpResponse(render_to_string("common/error.html", {"title": title, "advice": advice}), status=status)
