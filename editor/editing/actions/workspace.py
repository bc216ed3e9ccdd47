"""One writer's own state: drafts, picked records, and which template they have open. None of it is logged."""

from collections.abc import Mapping
from datetime import timedelta

from django.utils import timezone

from editor.common.actions import action
from editor.models import Draft, EarlierDraft, Level, Member, Presence, RememberedChoice, Template

# Three of the page's polls, so that one lost request changes nothing.
PRESENCE_LASTS = timedelta(seconds=15)


@action(Level.EDITOR, changes_team=False)
def keep_draft(member: Member, template: Template, draft: Draft) -> None:
    # Lock the member's row, so that two requests cannot both insert the draft or store the older text last.
    Member.objects.select_for_update(no_key=True).get(pk=member.pk)
    draft.member, draft.template = member, template
    stored = Draft.objects.filter(member=member, template=template, key=draft.key).first()
    if not stored or stored.typed_at <= draft.typed_at:
        draft.pk = stored.pk if stored else None
        draft.save()


@action(Level.EDITOR, changes_team=False)
def discard_draft(member: Member, template: Template, key: str, typed_at: int, *, is_own: bool = False) -> None:
    """Drop a draft, unless it has been added to since `typed_at`. Only the page whose own it is deletes its text."""
    drafts = Draft.objects.filter(member=member, template=template, key=key, typed_at__lte=typed_at)
    if draft := drafts.select_for_update().first():
        if not is_own:
            EarlierDraft.objects.filter(member=member, template=template, **draft.content).delete()
            EarlierDraft.objects.create(member=member, template=template, **draft.as_sent)
        draft.delete()


@action(Level.VIEWER, changes_team=False)
def remember_choice(member: Member, template: Template, fields: Mapping[str, str]) -> None:
    RememberedChoice.objects.update_or_create(member=member, template=template, defaults={"fields": fields})


@action(Level.VIEWER, changes_team=False)
def be_present(member: Member, template: Template) -> list[Presence]:
    """Record that this member has the template open, and return the others who do."""
    now = timezone.now()
    Presence.objects.update_or_create(member=member, template=template, defaults={"seen_at": now})
    others = Presence.objects.filter(template=template, seen_at__gt=now - PRESENCE_LASTS).exclude(member=member)
    return list(others.select_related("member__user"))
