from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.text import capfirst

from editor.models import Entry, Member, Template, User
from editor.overview import queries
from editor.records.pages import TYPES

NOUNS = sorted(
    {*(each.model.noun() for each in TYPES.values()), "release", "member", "invitation", "team", "token"}, key=str.lower
)


class ActivityFilter(forms.Form):
    """The filters of the activity log, on its page and in the API."""

    q = forms.CharField(label="Name or note", required=False, widget=forms.TextInput({"size": 12}))
    template = forms.CharField(required=False, widget=forms.TextInput({"size": 12, "placeholder": "Its exact name"}))
    person = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Anyone", to_field_name="username")
    action = forms.ChoiceField(required=False, choices=[("", "Any"), *Entry.Verb.choices])
    type = forms.ChoiceField(required=False, choices=[("", "Any"), *((noun, capfirst(noun)) for noun in NOUNS)])
    since = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.member = member
        person: Any = self.fields["person"]
        # People who have left are still in the log.
        in_log = Exists(member.team.activity.filter(user=OuterRef("pk")))
        person.queryset = User.objects.filter(in_log).order_by("username")
        person.error_messages["invalid_choice"] = "No one with this username is in the log."

    def clean_template(self) -> Template | None:
        if not (name := self.cleaned_data["template"]):
            return None
        if template := Template.find(self.member.team, name):
            return template
        raise forms.ValidationError(f"There is no template {name}.")

    def entries(self) -> QuerySet[Entry]:
        """Return the entries that match and that the member may see; none if a filter has an error."""
        if not self.is_valid():
            return Entry.objects.none()
        team = self.member.team
        conditions: dict[str, Callable[[Any], Q]] = {
            "q": partial(queries.holding, team),
            "template": queries.about,
            "person": lambda user: Q(user=user),
            "action": partial(queries.doing, team),
            "type": partial(queries.of_type, team),
            "since": lambda day: Q(created_at__date__gte=day),
            "until": lambda day: Q(created_at__date__lte=day),
        }
        chosen = (conditions[name](value) for name, value in self.cleaned_data.items() if value)
        return queries.activity_for(self.member).filter(*chosen).select_related("user")
