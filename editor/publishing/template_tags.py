from django import template

from editor.models import Member

register = template.Library()


@register.filter
def reviews_waiting(member: Member) -> int:
    return member.team.releases.waiting_for(member).count()
