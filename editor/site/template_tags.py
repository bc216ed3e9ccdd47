from datetime import datetime
from functools import cache
from pathlib import PurePosixPath

from django import template
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.template import Context
from django.templatetags.static import static
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.html import format_html, format_html_join

from editor.common.diff import diff_html

register = template.Library()
_CASE_NOUNS = {
    "runs": ("kind of run", "kinds of run"),
    "abilities": ("ability", "abilities"),
    "steps": ("routine step", "routine steps"),
    "plain": ("run with no step or ability", "runs with no step or ability"),
}


@register.simple_tag
@cache
def script(entry: str) -> str:
    """Return a module's script tag, and preload its folder so that the browser need not find imports one by one.

    The page renders only once the script has run, so that no click or key press is missed.
    """
    folder = PurePosixPath(entry).parent
    files = sorted((settings.STATICFILES_DIRS[0] / folder).glob("*.js"))
    links = format_html_join(
        "", '<link rel="modulepreload" href="{}">', ((static(f"{folder}/{each.name}"),) for each in files)
    )
    return format_html('{}<script type="module" blocking="render" src="{}"></script>', links, static(entry))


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


@register.filter
def ago(time: datetime) -> str:
    words = naturaltime(time)
    return format_html(
        '<time datetime="{}" title="{} UTC">{}</time>', time.isoformat(), f"{time:%Y-%m-%d %H:%M}", words
    )


@register.simple_tag(takes_context=True)
def diff(context: Context, old: str, new: str) -> str:
    """Return a diff as HTML, side by side if the page's address has ?view=split."""
    return diff_html(old, new, side_by_side=context["request"].GET.get("view") == "split")


@register.filter
def cases(count: int, section: str) -> str:
    one, many = _CASE_NOUNS.get(section, (section.removesuffix("s"), section))
    return f"{count:,} {one if count == 1 else many}"
