"""The calls for reviews and releases."""

from typing import Any, Literal, Self

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from ninja import Path, Query, Router
from pydantic import BaseModel, Field, model_validator

from editor.common.api import ERRORS, Body, Error, Key, Number, Paging, fetched, member_of, page, reply
from editor.common.links import public_url
from editor.common.template_calls import named_template, numbered_version
from editor.models import Member, Release, Version
from editor.models.serialization import deserialize_into
from editor.publishing import actions as publishing
from editor.publishing.api import REASON, Proposal, explaining_near_labels
from editor.publishing.statuses import listed
from editor.records.actions.reviews import request_change, request_removal
from editor.records.api import find_record, model_at
from editor.records.proposed import open_review_of
from editor.reviewing import actions, subjects
from editor.reviewing.replies import Detailed, Summary, comment_json, detailed, summary
from galley.errors import NotFound, Refused
from galley.serving.labels import PRODUCTION

router = Router(tags=["reviews and releases"])
Id = Path[Number]


class VersionRequest(Proposal):
    template: Key
    label: Key = PRODUCTION


class RecordRequest(Body):
    section: Key = Field(description="The type of record, as in its own calls: skills, say.")
    key: Key = Field(description="Its slug, or a variable's name. If there is none, the record is created.")
    fields: dict[str, Any] | None = Field(description="All the fields to change, or null to delete the record.")
    note: str = ""


class Said(Body):
    text: str
    template: Key | None = Field(None, description="With `line`, the template that the comment is about.")
    line: Number | None = None
    version: Number | None = Field(None, description="The version with that line, if not the one under review.")

    @model_validator(mode="after")
    def _names_a_whole_place(self) -> Self:
        if (self.template is None) != (self.line is None) or (self.version is not None and not self.template):
            raise ValueError("A comment on a line needs both template and line.")
        return self

    def version_in(self, review: Release) -> Version | None:
        if not self.template:
            return None
        template = named_template(review.team, self.template)
        if version := numbered_version(template, self.version) if self.version else review.changes.get(template):
            return version
        raise Refused(f"{template} is no part of this.")


class Objection(Said):
    revision: Number = Field(description="As GET gave it, so that a newer revision is not objected to unseen.")


class Approval(Body):
    fingerprint: str = Field(description="As GET gave it. The approval is refused if anything has moved since.")
    reason: str = REASON


class Filters(Paging):
    template: Key = ""
    label: Key = ""


class ReviewFilters(Filters):
    state: Literal["open", "mine", "closed", "all"] = Field("open", description="`mine` wait for the token's person.")


class Listing(BaseModel):
    items: list[Summary]
    count: int
    next_page: int | None


def _find(member: Member, pk: int, **which: Any) -> Release:
    if found := member.team.releases.for_listing(member).filter(pk=pk, **which).first():
        return found
    raise NotFound(f"There is no {'review' if 'is_review' in which else 'release'} {pk}.")


def _review(request: HttpRequest, pk: int) -> tuple[Member, Release]:
    return (member := member_of(request)), _find(member, pk, is_review=True)


def _summary(request: HttpRequest, member: Member, pk: int, status: int = 200) -> HttpResponse:
    return reply(_summaries(request, member, [_find(member, pk)])[0], status)


def _summaries(request: HttpRequest, member: Member, releases: list[Release]) -> list[dict[str, Any]]:
    return summary(listed(releases), lambda pk: public_url(request, reverse("release", args=[member.team.slug, pk])))


def _listing(request: HttpRequest, filters: Filters, narrow: Any) -> HttpResponse:
    member = member_of(request)
    template = named_template(member.team, filters.template) if filters.template else None
    rows = narrow(member.team.releases.for_listing(member, template, filters.label), member)
    found, where = page(rows.filter(title__icontains=filters.q), filters)
    return fetched(request, {"items": _summaries(request, member, found), **where})


@router.get("/reviews", response={200: Listing, ERRORS: Error})
def list_reviews(request: HttpRequest, filters: Query[ReviewFilters]) -> HttpResponse:
    def narrow(rows: Any, member: Member) -> Any:
        reviews, is_open = rows.filter(is_review=True), {"state": Release.State.WAITING}
        return {
            "open": reviews.filter(**is_open),
            "mine": reviews.waiting_for(member),
            "closed": reviews.exclude(**is_open),
            "all": reviews,
        }[filters.state]

    return _listing(request, filters, narrow)


@router.post("/reviews", response={200: Summary, 201: Summary, ERRORS: Error})
def request_review(request: HttpRequest, body: VersionRequest) -> HttpResponse:
    """Ask for a review of a version. If the template has an open one at that label, this updates it: 200."""
    member = member_of(request)
    versions = body.versions(named_template(member.team, body.template), body.label)
    with explaining_near_labels():
        review = publishing.request_review(member, body.label, versions, body.note, create_label=body.create_label)
    return _summary(request, member, review.pk, 201 if review.is_new else 200)


@router.post("/reviews/records", response={200: Summary, 201: Summary, ERRORS: Error})
def request_record_review(request: HttpRequest, body: RecordRequest) -> HttpResponse:
    """Ask for a review of a change to a record. If the record has an open one, this replaces its change: 200."""
    member = member_of(request)
    if body.fields is None:
        review = request_removal(member, find_record(member, body.section, body.key), body.note)
    else:
        model = model_at(member, body.section)
        record = model.find(member.team, body.key) or model(team=member.team)
        links = deserialize_into(record, {model.declaration.key: body.key} | body.fields)
        earlier = open_review_of(member.team, record)
        review = request_change(member, record, links, note=body.note, start=earlier.revision if earlier else None)
    return _summary(request, member, review.pk, 201 if review.is_new else 200)


@router.get("/reviews/{id}", response={200: Detailed, ERRORS: Error})
def read_review(request: HttpRequest, id: Id) -> HttpResponse:
    member, review = _review(request, id)
    return fetched(request, _summaries(request, member, [review])[0] | detailed(member, review))


@router.post("/reviews/{id}/comments", response={201: dict[str, Any], ERRORS: Error})
def comment(request: HttpRequest, id: Id, body: Said) -> HttpResponse:
    member, review = _review(request, id)
    return reply(comment_json(actions.comment(member, review, body.text, body.version_in(review), body.line)), 201)


@router.post("/reviews/{id}/request-changes", response={200: Summary, ERRORS: Error})
def ask_for_changes(request: HttpRequest, id: Id, body: Objection) -> HttpResponse:
    member, review = _review(request, id)
    actions.ask_for_changes(member, review, body.revision, body.text, body.version_in(review), body.line)
    return _summary(request, member, id)


@router.post("/reviews/{id}/approve", response={200: Summary, ERRORS: Error})
def approve(request: HttpRequest, id: Id, body: Approval) -> HttpResponse:
    """Approve, and so publish. A service token cannot."""
    member, review = _review(request, id)
    subjects.approve(member, review, body.fingerprint, body.reason)
    return _summary(request, member, id)


@router.post("/reviews/{id}/close", response={200: Summary, ERRORS: Error})
def close(request: HttpRequest, id: Id) -> HttpResponse:
    """Withdraw one's own review, or decline another's."""
    member, review = _review(request, id)
    actions.close_review(member, review)
    return _summary(request, member, id)


@router.get("/releases", response={200: Listing, ERRORS: Error})
def list_releases(request: HttpRequest, filters: Query[Filters]) -> HttpResponse:
    """List what has been published, the latest first. An approved review keeps its id."""
    return _listing(request, filters, lambda rows, member: rows.filter(published_at__isnull=False))


@router.post("/releases/{id}/roll-back", response={200: Summary, ERRORS: Error})
def roll_back(request: HttpRequest, id: Id) -> HttpResponse:
    member = member_of(request)
    publishing.roll_back(member, _find(member, id))
    return _summary(request, member, id)
