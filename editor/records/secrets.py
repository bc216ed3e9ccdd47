"""Keeping secrets out of the database."""

from collections.abc import Callable, Collection
from functools import partial

from editor.common.conversation_store import along_with_the_change, conversations_alias
from editor.models import Capture, Entry, Header, RememberedChoice, Scenario
from editor.models.conversations import Conversation, FetchedValue
from editor.models.sealing import seal, unseal
from galley.text import json_text
from galley.text.excerpts import is_excerpt

FORGOTTEN = "(removed: the header is secret now)"
_WITH_HEADERS = ("headers", "captured values")


def forget_values_of(header: Header) -> None:
    """Remove whatever was stored for a header before it was made secret, under any name that it has had."""
    names = _forget_logged_samples(header)
    for scenario in Scenario.of(header.team).exclude(headers="", captured=""):
        scenario.headers = _without(names, "headers", scenario.headers)
        scenario.captured = _without(names, "captured values", scenario.captured)
        scenario.save(update_fields=["headers", "captured"])
    for entry in header.team.activity.filter(noun=Scenario.noun()):
        _redact(entry, partial(_logged_without, names))
    for choice in RememberedChoice.objects.filter(member__team=header.team):
        captured = choice.fields.get("captured", "")
        if any(choice.fields.get(f"headers.{name}") or name in captured for name in names):
            choice.delete()
    for capture in Capture.objects.filter(team=header.team):
        if names & unseal(capture.content).get("values", {}).get("headers", {}).keys():
            capture.delete()
    along_with_the_change(partial(_forget_in_conversations, header.team_id, names))


def _forget_in_conversations(team_id: int, names: set[str]) -> None:
    for conversation in Conversation.objects.using(conversations_alias()).filter(team=team_id).exclude(headers=""):
        if names & (remembered := unseal(conversation.headers)).keys():
            conversation.headers = seal({name: value for name, value in remembered.items() if name not in names})
            conversation.save(update_fields=["headers"])
    # A fetched reply may have echoed the header, and was cached unmasked.
    FetchedValue.objects.using(conversations_alias()).filter(team=team_id).delete()


def _forget_logged_samples(header: Header) -> set[str]:
    """Remove the header's samples from the log, and return each name that the log shows it had."""
    name, names = header.name, {header.name}
    for entry in header.team.activity.filter(noun=Header.noun()):
        if entry.subject == name:
            _redact(entry, lambda field, text: FORGOTTEN if text and field == "sample" else text)
            name = next((old for field, old, _ in entry.changes if field == "name" and old), name)
            names.add(name)
    # An old name may be another header's by now.
    return names - set(Header.of(header.team).exclude(pk=header.pk).values_list("name", flat=True))


def _redact(entry: Entry, cleaned: Callable[[str, str], str]) -> None:
    """Rewrite an entry's old and new values. Nothing else ever changes the log."""
    changes = [[field, cleaned(field, old), cleaned(field, new)] for field, old, new in entry.changes]
    if changes != entry.changes:
        Entry.objects.filter(pk=entry.pk).update(changes=changes)


def _logged_without(names: Collection[str], field: str, text: str) -> str:
    # An excerpt does not show whose value a text is, so all of it goes.
    if field in _WITH_HEADERS and (is_excerpt(text) or text == FORGOTTEN):
        return FORGOTTEN
    return _without(names, field, text)


def _without(names: Collection[str], field: str, text: str) -> str:
    """Return the text of the scenario's field with this label, without the values of these headers."""
    if field not in _WITH_HEADERS:
        return text
    values = json_text.load(text) or {}
    headers = values if field == "headers" else values.get("headers", {})
    for name in [name for name in headers if name.lower() in names]:
        del headers[name]
    return json_text.replacement(text, values)
