"""Keeping scenarios in step with the records that they name."""

from typing import Any

from django.db.models import F

from editor.common.activity import Verb, log
from editor.models import Declared, Member, Scenario
from editor.models.field_texts import differences, field_texts
from editor.models.scenarios import DECLARED
from galley.text import json_text


def follow_moved_tasks(member: Member) -> None:
    with_both = Scenario.of(member.team).filter(project__isnull=False, task__isnull=False)
    for scenario in with_both.exclude(project=F("task__project")):
        assert scenario.task
        _change(member, scenario, "project", scenario.task.project)


def follow_new_name(member: Member, declared: Declared, old_name: str) -> None:
    field = next(field for field, model in DECLARED.items() if isinstance(declared, model))
    for scenario in Scenario.of(member.team).exclude(**{field: ""}):
        given = json_text.load(getattr(scenario, field)) or {}
        if old_name in given:
            given[declared.name] = given.pop(old_name)
            _change(member, scenario, field, json_text.dump(given))


def _change(member: Member, scenario: Scenario, field: str, value: Any) -> None:
    before = field_texts(scenario)
    setattr(scenario, field, value)
    scenario.save()
    log(member, Verb.CHANGED, scenario, differences(Scenario, before, field_texts(scenario)))
