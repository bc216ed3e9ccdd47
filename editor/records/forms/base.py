"""The base of every record's form."""

from typing import Any

from django import forms
from django.db.models import Q
from django.urls import reverse

from editor.common.forms import SharedForm
from editor.common.lookups import is_number
from editor.common.pickers import search_if_long
from editor.models import Member, Record, Release, Revision, Team
from editor.models.field_texts import FieldTexts
from editor.models.serialization import Linked
from editor.publishing.protection import NeedsReview
from editor.records.actions.changes import save_record
from editor.records.actions.reviews import request_change
from editor.records.proposed import Clash
from galley.records.base_field import Field
from galley.records.fields import Link, Text, Words
from galley.records.json_fields import Sample


class RecordForm(SharedForm):
    """A form whose choices are all from one team."""

    # A sentence for the success message, about anything that the save could not do.
    caveat = ""
    offers_review = False
    # The review that `store` asked for, if it did that in place of saving.
    review: Release | None = None
    clashes_with: Revision | None = None

    def __init__(self, *args: Any, team: Team, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.team = self.instance.team = team
        for name, field in self.fields.items():
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                model: type[Record] = field.queryset.model
                # What the record points at stays a choice, even if it has been archived since.
                kept = getattr(self.instance, f"{name}_id", None)
                field.queryset = field.queryset.filter(
                    model.in_use | Q(pk=kept) if kept and model.in_use else model.in_use, team=team
                )
                field.error_messages["invalid_choice"] = f"That {model.noun()} is not there any more. Pick another."
                if field.empty_label is not None:
                    field.empty_label = "Pick one" if field.required else "None"

        for name, declared in self.instance.declaration.fields.items():
            if name in self.fields:
                self._fit_input(name, declared)

    def _fit_input(self, name: str, declared: Field) -> None:
        field: Any = self.fields[name]
        if declared.template_kind and not isinstance(declared, Words):
            self._check_as_typed(field, declared.template_kind)
        elif isinstance(declared, Text) and declared.warns_of_tags:
            self._warn_of_tags(name, field)
        elif isinstance(declared, Sample) and declared.is_always_json:
            field.widget.attrs["class"] = "code"
        elif isinstance(declared, Link) and declared.section == self.instance.section():
            field.queryset = field.queryset.exclude(pk=self.instance.pk)

    def fit_to(self, member: Member) -> None:
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                search_if_long(field, self.team)
        for name, declared in self.instance.declaration.fields.items():
            if member.level < declared.changed_by:
                del self.fields[name]

    def _check_as_typed(self, field: Any, kind: str) -> None:
        """Highlight and check a field template, as the editor does a prompt."""
        field.widget = forms.Textarea(
            {"rows": 1, "spellcheck": "false", "data-check": reverse("check-field", args=[self.team.slug, kind])}
        )
        field.template_name = "records/template_field.html"

    def _warn_of_tags(self, name: str, field: Any) -> None:
        field.template_name = "records/plain_text_field.html"
        field.widget.attrs |= {
            "rows": 8,
            "hx-post": reverse("tag-warning", args=[self.team.slug]),
            "hx-params": name,
            "hx-trigger": "input delay:200ms",
            "hx-target": "#tag-warning",
        }

    @property
    def links(self) -> Linked:
        return {field.name: self.cleaned_data[field.name] for field in self.instance._meta.many_to_many}

    def act(self, member: Member, seen: FieldTexts | None) -> None:
        if "review" in self.data:
            self._ask_for_review(member, seen)
            return
        try:
            save_record(member, self.instance, self.links, seen)
        except NeedsReview:
            self.offers_review = True
            raise

    def _ask_for_review(self, member: Member, seen: FieldTexts | None) -> None:
        self.offers_review, note = True, self.data.get("review_note", "")
        revises, overrules = (
            int(pk) if is_number(pk := self.data.get(name, "")) else None for name in ("revises", "overrules")
        )
        start = Revision.objects.filter(
            release__team=member.team, release__section=self.instance.section(), pk=revises or 0
        ).first()
        try:
            self.review = request_change(member, self.instance, self.links, seen, note, start, overrules)
        except Clash as clash:
            self.clashes_with = clash.revision
            raise
