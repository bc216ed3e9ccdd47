from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.utils.text import capfirst

from editor.models import Entry, Team, User

_LOOKUPS = {
    "person": "user",
    "type": "noun",
    "since": "created_at__date__gte",
    "until": "created_at__date__lte",
}


class ActivityFilter(forms.Form):
    name = forms.CharField(required=False)
    person = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Anyone")
    action = forms.ChoiceField(required=False, choices=[("", "Any"), *Entry.Verb.choices])
    type = forms.ChoiceField(required=False)
    since = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, data: Any, team: Team, nouns: list[str]) -> None:
        super().__init__(data)
        self.team = team
        fields: Any = self.fields
        # People who have left are still in the log.
        fields["person"].queryset = User.objects.filter(Exists(team.activity.filter(user=OuterRef("pk"))))
        fields["type"].choices = [("", "Any"), *((noun, capfirst(noun)) for noun in nouns)]

    def filtered(self, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        self.is_valid()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        entries = entries.filter(**{_LOOKUPS[name]: chosen[name] for name in chosen.keys() & _LOOKUPS})
        if action := chosen.get("action"):
            # An approval publishes too.
            entries = entries.filter(
                verb__in=[action, Entry.Verb.APPROVED] if action == Entry.Verb.PUBLISHED else [action]
            )
        if name := chosen.get("name"):
            # A release's title names only its first templates.
            releases = self.team.releases.filter(moves__template__name__icontains=name)
            paths = releases.values(path=Concat(Value("releases/"), "pk", Value("/"), output_field=TextField()))
            entries = entries.filter(Q(subject__icontains=name) | Q(path__in=paths))
        return entries.select_related("user")
