"""The types of record, each declared once."""

from galley.records import agents, capabilities, endpoints, projects, routines, scenarios, templates, variables
from galley.records.record_type import Carrier, RecordType

# An import stores them in this order, so each comes after the types that it links to.
_TYPES = (
    *(variables.VARIABLE, variables.HEADER, variables.CONTEXT_VARIABLE, templates.TEMPLATE),
    *(projects.PROJECT, projects.DOCUMENT, projects.MEMORY, projects.TASK),
    *(capabilities.ABILITY, capabilities.SKILL, capabilities.DOMAIN, capabilities.MCP_SERVER),
    *(routines.ROUTINE, routines.STEP, agents.ROLE, agents.AGENT, agents.DELEGATION),
    *(scenarios.SCENARIO, scenarios.EXPECTATION, endpoints.ENDPOINT),
)
RECORD_TYPES = {record_type.section: record_type for record_type in _TYPES}
WITH_FIELD_TEMPLATES = [each for each in _TYPES if any(field.template_kind for field in each.fields.values())]


def carried_by(carrier: Carrier) -> dict[str, RecordType]:
    return {section: each for section, each in RECORD_TYPES.items() if carrier in each.carried_by}
