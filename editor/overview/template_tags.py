from typing import Any

from django import template
from django.template import Context

from editor.overview.first_steps import step_after
from editor.overview.queries import changes_seen_by
from editor.overview.sidebar import record_groups
from galley.text.excerpts import is_excerpt

register = template.Library()
register.filter(is_excerpt)
register.filter(changes_seen_by)
register.simple_tag(step_after)


@register.inclusion_tag("overview/record_entries.html", takes_context=True)
def record_entries(context: Context) -> dict[str, Any]:
    team, nav = context["team"], context.get("nav")
    used, unused = record_groups(team)
    is_unfolded = any(group.name == nav for group in unused)
    return {"team": team, "nav": nav, "used": used, "unused": unused, "is_unfolded": is_unfolded}
