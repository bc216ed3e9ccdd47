"""A prepared query gives what the ORM gives."""

import pytest

from editor.common.store import TeamStore
from editor.models.base import MODELS
from editor.models.serialization import serialize_active, with_related
from editor.records.actions.changes import remove_record


@pytest.mark.parametrize("section", MODELS)
def test_a_store_reads_each_section_as_the_orm_does(admin, outsider, section):
    model, team = MODELS[section], admin.team
    remove_record(admin, MODELS["projects"].find(team, "help-centre"))
    expected = [serialize_active(row) for row in with_related(model.active(team))]
    assert TeamStore(team).rows(section) == expected
    for field in (model.declaration.key, *filter(None, [model.declaration.parent])):
        for count in range(3):
            among = ("100% of nothing, %s",) * (count > 1) + tuple(row[field] for row in expected[:count])
            found = TeamStore(team).rows(section, field, among)
            assert sorted(map(repr, found)) == sorted(repr(row) for row in expected if row[field] in among)
    assert TeamStore(outsider.team).rows(section) == list(map(serialize_active, model.active(outsider.team)))


def test_an_agent_takes_one_query_and_one_for_each_kind_of_link(team, django_assert_num_queries):
    with django_assert_num_queries(6):
        assert TeamStore(team).get("agents", "builder")["skills"]
