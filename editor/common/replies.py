"""Small pieces that many views answer with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict

from editor.common.forms import SharedForm
from editor.common.refusals import described, is_about_level
from galley.text.tidying import shorten, tidy_name

PAGE_SIZE = 50


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> Page[Any]:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def posted(request: HttpRequest) -> Any:
    """Return the data to bind a form to: None unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def sent_name(sent: QueryDict, field: str) -> str:
    """Return, tidied, a name that no form validates. Refuse a NUL, on which PostgreSQL would fail."""
    if "\0" in (name := sent.get(field, "")):
        raise BadRequest("A name cannot hold a NUL character (U+0000).")
    return tidy_name(name)


def form_status(form: forms.BaseForm) -> int:
    if isinstance(form, SharedForm) and form.names_a_missing_record:
        return 404
    return refusal_status(ValidationError(form.errors.as_data())) if form.errors else 200


def refusal_status(refused: ValidationError) -> int:
    return 403 if is_about_level(refused) else 422


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show an action's refusal as a message on the next page, for a button that has no form."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, shorten(described(error), 1500))


def from_script(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def refusal(message: str, status: int = 422) -> HttpResponse:
    """Return an error as plain text, for the page's script to show."""
    return HttpResponse(message, content_type="text/plain; charset=utf-8", status=status)


def first_error(form: forms.BaseForm) -> str:
    return str(next(iter(form.errors.values()))[0])
