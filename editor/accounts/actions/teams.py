from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.text import slugify

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.common.conversation_store import along_with_the_change, conversations_alias
from editor.common.write_lock import queued_transaction
from editor.models import Conversation, FetchedValue, Level, Member, Team, Template, User
from editor.models.field_texts import FieldTexts, check_unchanged, differences, field_texts
from editor.models.publishing import check_label_name
from renderer import BUILTIN_BLOCKS


@queued_transaction()
def create_team(user: User, name: str, slug: str = "") -> Member:
    """Make a team with `user` as its admin."""
    if not user.is_owner:
        raise PermissionDenied("Only the owner of this installation creates teams.")
    team = Team(name=name, slug=slug or slugify(name, allow_unicode=True)[:50])
    team.full_clean()
    team.save()
    Template.objects.bulk_create(
        Template(team=team, name=block.name, kind="xml_block", description=block.description)
        for block in BUILTIN_BLOCKS.values()
    )
    member = Member.objects.create(team=team, user=user, level=Level.ADMIN)
    log(member, Verb.CREATED, team, noun="team")
    return member


@action(Level.ADMIN)
def update_team(member: Member, team: Team, seen: FieldTexts | None = None) -> None:
    """Store the settings of `team`, which is a changed copy of the member's own."""
    member.team.refresh_from_db()
    team.full_clean()
    try:
        for label in team.reviewed_labels:
            check_label_name(label, member.team.label_names)
    except ValidationError as error:
        raise ValidationError({"reviewed_labels": error}) from None
    check_unchanged(seen, field_texts(member.team), field_texts(team))
    team.save(update_fields=["name", "slug", "reviewed_labels"])
    if changes := differences(Team, field_texts(member.team), field_texts(team)):
        log(member, Verb.CHANGED, team, changes, noun="team")


@action(Level.ADMIN)
def delete_team(member: Member) -> None:
    team_id = member.team_id
    member.team.delete()

    def forget_conversations() -> None:
        for model in (Conversation, FetchedValue):
            model.objects.using(conversations_alias()).filter(team=team_id).delete()

    along_with_the_change(forget_conversations)
