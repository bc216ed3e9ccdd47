"""Template tags that show records."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.db import models
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst

import renderer
from editor.common import links
from editor.models import Expectation, Record, Team, Template, fields
from editor.records.expectations import standing
from editor.records.lists.columns import Column
from editor.records.related import in_prompt_order
from galley.text.tidying import shorten

register = template.Library()

CELL_LENGTH = 140


@register.simple_tag(takes_context=True)
def record_url(context: Context, record: Record, view: str = "record") -> str:
    return links.record_url(context["team"], record, view)


@register.simple_tag(takes_context=True)
def changes_url(context: Context, template: Template, number: int) -> str:
    return links.changes_url(context["team"], template, number)


@register.simple_tag(takes_context=True)
def record_link(context: Context, record: Record) -> str:
    return format_html('<a href="{}">{}</a>', record_url(context, record), record)


@register.simple_tag(takes_context=True)
def record_links(context: Context, records: Iterable[Record], empty: str = "") -> str:
    return format_html_join(", ", "{}", ((record_link(context, record),) for record in records)) or empty


@register.simple_tag(takes_context=True)
def field_value(context: Context, record: Record, name: str, brief: bool = False) -> str:
    """Return one field of a record as a person reads it; `brief` fits it into a table's cell."""
    field, value = record._meta.get_field(name), getattr(record, name)
    if declared := record.declaration.fields.get(name):
        value = declared.seen_at(context["member"].level, value)
    if isinstance(field, models.ManyToManyField):
        shown = record_links(context, in_prompt_order(value.all()))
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
    elif name == "slug" and brief:
        shown = format_html('<span class="slug muted" title="{0}">{0}</span>', value)
    elif isinstance(field, fields.Text) and not brief:
        is_code = isinstance(field, fields.JsonText | fields.HeaderLines) or name in ("sample", "default")
        shown = format_html('<div class="{}" tabindex="0">{}</div>', "code" if is_code else "text", value)
    else:
        shown = shorten(str(value), CELL_LENGTH) if brief else str(value)
    return shown or format_html('<span class="muted blank">{}</span>', "—")


@register.simple_tag(takes_context=True)
def list_url(context: Context, view: str) -> str:
    """Return the address of a view that takes the list's search, filters and order."""
    return str(context["listing"].url(view))


@register.simple_tag(takes_context=True)
def column_head(context: Context, column: Column) -> str:
    """Return a column's heading. On a list's own page, each click takes it to ascending, descending, and back."""
    listing, label = context.get("listing"), capfirst(column.label)
    if not (listing and column.keys):
        return format_html("<th>{}</th>", label)
    steps = {column.name: ("ascending", f"-{column.name}"), f"-{column.name}": ("descending", None)}
    order, following = steps.get(listing.sort, ("none", column.name))
    return format_html('<th aria-sort="{}"><a href="{}">{}</a></th>', order, listing.url(sort=following), label)


@register.inclusion_tag("records/expectation_state.html", takes_context=True)
def expectation_state(context: Context, expectation: Expectation) -> dict[str, Any]:
    latest, live = standing(context["team"], expectation)
    return {"latest": latest, "live": live}


@register.filter
def has_tags(text: Any) -> bool:
    return renderer.Template(str(text or "")[: renderer.MAX_SOURCE_LENGTH], "system").has_tags


@register.simple_tag
def new_record_url(team: Team, rows: models.QuerySet[Record]) -> str:
    return reverse("new-record", args=[team.slug, rows.model.section()])
