from django import template

from editor.overview.queries import changes_seen_by
from galley.text.excerpts import is_excerpt

register = template.Library()
register.filter(is_excerpt)
register.filter(changes_seen_by)
