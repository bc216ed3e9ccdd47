from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Case, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Concat, Length
from django.urls import reverse

from editor.common.lookups import is_number
from editor.models import Team
from editor.models.folding import folded, words_of

LONGEST_LIST = 15


def best_matches(rows: QuerySet[Any], search: str) -> QuerySet[Any]:
    """Return the records that match, those first whose name is most like the search, since Enter takes the first."""
    if not (words := words_of(search)):
        return rows
    declaration, phrase = rows.model.declaration, " ".join(words)
    name = declaration.searched[0]
    # With a space on each side, so that one can ask where a word starts and ends.
    spaced = Concat(Value(" "), folded(name), Value(" "), output_field=TextField())
    likeness = [
        *(Q(**{folded(field): phrase}) for field in declaration.searched if field in (name, declaration.key)),
        *(Q(*(("spaced__contains", form.format(word)) for word in words)) for form in (" {} ", " {}", "{}")),
    ]
    rank = Case(*(When(each, then=place) for place, each in enumerate(likeness)), default=len(likeness))
    found: QuerySet[Any] = rows.filter(rows.model.matching(search)).alias(spaced=spaced)
    return found.order_by(rank, Length(folded(name)), "pk")


class Picker(forms.Widget):
    """Picks one record by searching, so that the page never holds them all."""

    template_name = "common/forms/picker.html"
    choices: Any
    url = ""
    label = ""

    def point_at(self, team: Team, field: Any) -> None:
        path = reverse("record-options", args=[team.slug, field.queryset.model.section()])
        self.url, self.label = f"{path}?{urlencode(field.limit_choices_to or {})}", field.label
        self.choices = field.choices

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        pks = [pk for pk in (value if isinstance(value, list) else [value]) if is_number(pk)]
        picked = list(self.choices.queryset.filter(pk__in=pks))
        return super().get_context(name, value, attrs) | {"url": self.url, "label": self.label, "picked": picked}


class MultiPicker(Picker):
    template_name = "common/forms/multi_picker.html"
    use_fieldset = True

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.getlist(name)

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False


def search_if_long(field: Any, team: Team) -> None:
    if not isinstance(field.widget, Picker | forms.HiddenInput) and field.queryset.order_by()[LONGEST_LIST:].exists():
        field.widget = MultiPicker() if isinstance(field, forms.ModelMultipleChoiceField) else Picker()
        field.widget.point_at(team, field)
