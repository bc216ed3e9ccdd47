"""Finding the template or version that an address names."""

import re

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls.converters import UUIDConverter

from editor.models import Member, Template, Version


def is_number(sent: object) -> bool:
    """Tell whether what was sent is a whole number that is short enough for the database to look up."""
    return str(sent).isdecimal() and len(str(sent)) <= 18


def find_template(member: Member, name: str) -> Template:
    """Find a template by its name, or by the UUID that an open editor page uses."""
    key = {"uuid" if re.fullmatch(UUIDConverter.regex, name) else "name": name}
    template = get_object_or_404(Template.of(member.team).select_related("latest"), **key)
    template.team = member.team
    return template


def find_version(template: Template, number: object) -> Version:
    if not is_number(number):
        raise Http404
    return get_object_or_404(template.versions.select_related("author"), number=number)
