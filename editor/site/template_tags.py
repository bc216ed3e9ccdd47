from collections.abc import Iterable
from datetime import datetime
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from django import template
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db import models
from django.template import Context
from django.templatetags.static import static
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.html import format_html, format_html_join

import renderer
from editor.common import links
from editor.common.diff import diff_html
from editor.models import Record, Team, fields
from galley.text.tidying import shorten

register = template.Library()
CELL_LENGTH = 140


@register.simple_tag
@cache
def script(entry: str) -> str:
    """A module, with those beside it, which a browser would otherwise find out about one import at a time.

    The page waits for it, so that no click or key can come before it is heard.
    """
    folder = PurePosixPath(entry).parent
    files = sorted((settings.STATICFILES_DIRS[0] / folder).glob("*.js"))
    links = format_html_join(
        "", '<link rel="modulepreload" href="{}">', ((static(f"{folder}/{each.name}"),) for each in files)
    )
    return format_html('{}<script type="module" blocking="render" src="{}"></script>', links, static(entry))


@register.simple_tag(takes_context=True)
def record_url(context: Context, record: Record, view: str = "record") -> str:
    return links.record_url(context["team"], record, view)


@register.simple_tag(takes_context=True)
def record_link(context: Context, record: Record) -> str:
    return format_html('<a href="{}">{}</a>', record_url(context, record), record)


@register.simple_tag(takes_context=True)
def record_links(context: Context, records: Iterable[Record], empty: str = "") -> str:
    return format_html_join(", ", "{}", ((record_link(context, record),) for record in records)) or empty


@register.simple_tag(takes_context=True)
def nav_link(context: Context, nav: str, label: str, view: str, *args: str, badge: int = 0) -> str:
    url = reverse(view, args=[context["team"].slug, *args])
    current = "page" if context.get("nav") == nav else "false"
    return format_html('<a href="{}" aria-current="{}">{} <small>{}</small></a>', url, current, label, badge or "")


@register.simple_tag(takes_context=True)
def tab_link(context: Context, label: str, view: str, *args: str) -> str:
    url = reverse(view, args=[context["team"].slug, *args])
    is_here = iri_to_uri(context["request"].path) == url
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if is_here else "false", label)


@register.simple_tag(takes_context=True)
def field_value(context: Context, record: Record, name: str, brief: bool = False) -> str:
    """One field of a record as a person reads it; `brief` fits it into a table's cell."""
    field, value = record._meta.get_field(name), getattr(record, name)
    if isinstance(field, models.ManyToManyField):
        shown = record_links(context, value.all())
    elif isinstance(value, Record):
        shown = record_link(context, value)
    elif isinstance(value, bool):
        shown = "Yes" if value else "No"
    elif isinstance(value, list):
        shown = format_html_join(" ", '<span class="pill">{}</span>', zip(value))
    elif value is None or value == "":
        shown = ""
    elif getattr(field, "choices", None):
        shown = format_html('<span class="pill">{}</span>', getattr(record, f"get_{name}_display")())
    elif isinstance(field, fields.Text) and not brief:
        is_code = isinstance(field, fields.JsonText | fields.HeaderLines) or name in ("sample", "default")
        shown = format_html('<div class="{}" tabindex="0">{}</div>', "code" if is_code else "text", value)
    else:
        shown = shorten(str(value), CELL_LENGTH) if brief else str(value)
    return shown or format_html('<span class="muted blank">{}</span>', "—")


@register.filter
def has_tags(text: Any) -> bool:
    return renderer.Template(str(text or "")[: renderer.MAX_SOURCE_LENGTH], "system").has_tags


@register.filter
def ago(time: datetime) -> str:
    words = naturaltime(time)
    return format_html(
        '<time datetime="{}" title="{} UTC">{}</time>', time.isoformat(), f"{time:%Y-%m-%d %H:%M}", words
    )


@register.simple_tag(takes_context=True)
def diff(context: Context, old: str, new: str) -> str:
    """Side by side where the page's address asks for it."""
    return diff_html(old, new, side_by_side=context["request"].GET.get("view") == "split")


@register.simple_tag
def new_record_url(team: Team, rows: models.QuerySet[Record]) -> str:
    return reverse("new-record", args=[team.slug, rows.model.section()])


@register.filter
def cases(count: int, section: str) -> str:
    one, many = ("kind of run", "kinds of run") if section == "runs" else (section.removesuffix("s"), section)
    return f"{count:,} {one if count == 1 else many}"
