import pytest
from django.core.exceptions import ValidationError

from editor.models import Agent, Project, Skill, Task
from editor.records.actions.changes import save_record


def test_a_record_cannot_point_at_another_teams(team, outsider):
    with pytest.raises(ValidationError, match="There is no such project in Other team"):
        save_record(outsider, Task(title="Sample", project=Project.of(team).first()))
    with pytest.raises(ValidationError, match="There is no such skill in Other team"):
        save_record(outsider, Agent(name="Sample"), {"skills": list(Skill.of(team))})
