"""Telling people that a review waits for them."""

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django_tasks import task

from editor.models import Member, Release


def mail_whose_turn_it_is(member: Member, review: Release, words: str) -> None:
    """Queue the mails in the transaction that passed the turn. Each is a job, so a bad address stops no other."""
    if settings.EMAIL_HOST:
        wanting = review.whose_turn.filter(user__wants_review_mail=True).exclude(user__email="")
        for receiver in wanting.exclude(user=member.user):
            mail_turn.enqueue(review.pk, receiver.pk, str(member.user), words, review.needs_changes)


@task()
def mail_turn(review_pk: int, member_pk: int, sender: str, words: str, needs_changes: bool) -> None:
    review = Release.objects.filter(pk=review_pk, state=Release.State.WAITING, needs_changes=needs_changes).first()
    # The turn may have passed on while the job waited.
    if not review or not (receiver := review.whose_turn.filter(pk=member_pk).first()):
        return
    asks = f"{sender} asks for changes to {review}" if needs_changes else f"{sender} asks you to review {review}"
    links = {"review": reverse("release", args=[review.team.slug, review.pk]), "account": reverse("account")}
    context = {"asks": asks, "words": words, "team": review.team}
    body = render_to_string(
        "publishing/turn.txt", context | {name: settings.GALLEY_URL + path for name, path in links.items()}
    )
    send_mail(" ".join(asks.split()), body, None, [receiver.user.email])
