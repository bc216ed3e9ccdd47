"""The one table of built-in variables. Rendering, checking, completion and the reference all read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .kinds import ALL_RUNS
from .schemas import ANYTHING, NUMBER, TEXT, Schema, list_of, record
from .values import CommaList, Keys, Metadata

BLOCKS_ROOT = "context"
HEADERS_ROOT = "headers"
FETCHED_ROOT = "contextVariable"
REQUEST_ROOTS = frozenset({HEADERS_ROOT, FETCHED_ROOT})
# Jinja reads a block or a header only by its written name, so that the check sees each one that is used.
READ_BY_MEMBER = frozenset({BLOCKS_ROOT, HEADERS_ROOT})


@dataclass(frozen=True, slots=True, eq=False)
class Variable:
    name: str
    description: str
    runs: frozenset[str] = ALL_RUNS
    only: str = ""
    aliases: tuple[str, ...] = ()
    schema: Schema | None = None  # None stands for text
    wrapper: type[CommaList] | type[Metadata] | None = None
    # For one that joined its family after a release, so that stored templates render as they did: it is no part of
    # the family read whole, and a team's own variable of that name takes its place.
    is_unlisted: bool = False

    @property
    def keys(self) -> Keys:
        return tuple(self.name.split("."))


def _records(name: str, description: str, *item_fields: str) -> Variable:
    return Variable(name, description, schema=list_of(record(dict.fromkeys(item_fields, TEXT))))


_WORK = frozenset({"task_task", "gate_eval"})
_CHAT = frozenset({"chat_task"})
_GATE = frozenset({"gate_eval"})
_CRON = frozenset({"cron_task"})

_WITH_REPOSITORY = "with a linked repository"
_IN_ROUTINE = "inside a routine"
_IN_ABILITY = "in an ability's sub-loop"
_IN_COUNCIL = "in a council subtask"

_TASK = (
    Variable("task.id", "The task's UUID.", _WORK),
    Variable("task.title", "The task's title.", _WORK),
    Variable("task.description", "What the task asks for.", _WORK),
    Variable("task.acceptance_criteria", "What must be true for the task to be done.", _WORK),
    Variable("task.tags", "The task's tags, printed with commas.", _WORK, schema=list_of(TEXT), wrapper=CommaList),
    Variable("task.source", "Where the task came from: user, or the role that routed it from a gate.", _WORK),
    Variable("task.status", "The task's status: open, ready, in_progress or done.", _WORK),
    Variable("task.priority", "The task's priority: low, medium, high or critical.", _WORK),
    Variable("task.type", "The task's type: bug, feature or task.", _WORK),
    Variable("task.slug", "The task's short name, as used in addresses and branches.", _WORK),
    Variable("task.complexity", "A score for how hard the task is.", _WORK, schema=NUMBER),
)

VARIABLES: Sequence[Variable] = (
    *_TASK,
    Variable("git.branch", "The branch that the run works on, like agent/<run>/<slug>.", _WORK, _WITH_REPOSITORY),
    Variable("git.target_branch", "The branch that the project's work is merged into.", _WORK, _WITH_REPOSITORY),
    Variable("git.work_dir", "The folder of the run's worktree.", _WORK, _WITH_REPOSITORY),
    Variable("chat.message", "What the user wrote.", _CHAT, aliases=("message",)),
    Variable("gate.criteria", "What the work must meet to pass the gate.", _GATE, aliases=("criteria",)),
    Variable("gate.previous_output", "The output of the step under review.", _GATE, aliases=("previous_output",)),
    Variable("cron.scheduled_at", "The time that the run was scheduled for.", _CRON),
    *(
        replace(
            each,
            name=f"cron.{each.name}",
            description=each.description.replace("task", "scheduled task", 1),
            runs=_CRON,
        )
        for each in _TASK
    ),
    Variable("project.id", "The project's UUID."),
    Variable("project.name", "The project's name."),
    Variable("project.description", "What the project is about."),
    Variable("project.working_dir", "The folder that holds the project."),
    Variable(
        "project.metadata", "The project's own entries, printed as XML.", schema={"type": "object"}, wrapper=Metadata
    ),
    Variable("project.repo_url", "The address of the project's repository."),
    _records("project.documents", "The project's documents.", "name", "content"),
    Variable("role_local.name", "The name of the role that runs this prompt."),
    Variable("role_local.description", "What the role that runs this prompt is for."),
    Variable("agent.name", "The agent's name."),
    Variable("agent.model", "The model that the agent runs on."),
    Variable(
        "agent.scopes", "The agent's platform scopes, printed with commas.", schema=list_of(TEXT), wrapper=CommaList
    ),
    Variable("global.timestamp", "The time of the run, in UTC and ISO 8601."),
    Variable("global.run_id", "The run's UUID."),
    Variable("routine.name", "The name of the routine that is running.", only=_IN_ROUTINE),
    Variable("routine.step", "The name of the routine's current step.", only=_IN_ROUTINE),
    Variable(
        "routine.steps",
        "The routine's steps, in order.",
        only=_IN_ROUTINE,
        schema=list_of(record({"name": TEXT, "criteria": TEXT, "is_current": {"type": "boolean"}})),
        is_unlisted=True,
    ),
    Variable("step.metadata", "The JSON kept with the routine's current step.", only=_IN_ROUTINE, schema=ANYTHING),
    Variable("ability.name", "The name of the ability in use.", only=_IN_ABILITY),
    Variable("ability.prompt", "The instructions of the ability in use.", only=_IN_ABILITY),
    Variable("parent_task", "The task that the council split up.", only=_IN_COUNCIL),
    Variable("subtask_description", "This agent's share of the council's task.", only=_IN_COUNCIL),
    _records("available.agents", "The agents that this one may delegate to.", "id", "name", "description", "model"),
    _records("available.abilities", "The agent's abilities.", "name", "activation_condition"),
    _records("available.routines", "The active routines.", "id", "name", "description"),
    _records("available.skills", "The agent's skills.", "name", "instructions"),
    _records("available.domains", "The agent's domains.", "name", "command", "description", "category"),
    _records("available.mcp_servers", "The agent's MCP servers.", "name", "description"),
    _records("memories", "What is remembered about the project.", "category", "content"),
    Variable("$conversation.id", "The id of the conversation that the run belongs to.", only="with a conversation"),
)

VARIABLE_AT: Mapping[Keys, Variable] = {variable.keys: variable for variable in VARIABLES}
UNLISTED: frozenset[Keys] = frozenset(variable.keys for variable in VARIABLES if variable.is_unlisted)
ALIASES: Mapping[str, Keys] = {alias: variable.keys for variable in VARIABLES for alias in variable.aliases}

# Scope is decided by the root, so a team's `task.instructions` is in scope wherever `task` is.
RUNS_OF_ROOT: Mapping[str, frozenset[str]] = {
    **{variable.name.partition(".")[0]: variable.runs for variable in VARIABLES},
    **dict.fromkeys((BLOCKS_ROOT, HEADERS_ROOT, FETCHED_ROOT), ALL_RUNS),
}
BUILTIN_ROOTS = frozenset({*RUNS_OF_ROOT, *ALIASES})
FAMILIES: frozenset[Keys] = frozenset(
    {keys[:length] for keys in VARIABLE_AT for length in range(1, len(keys))}
    | {(BLOCKS_ROOT,), (HEADERS_ROOT,), (FETCHED_ROOT,)}
)


def variable_holding(keys: Keys) -> Variable | None:
    """Return the built-in variable that a path names, or names a part of."""
    return VARIABLE_AT.get(keys[:2]) or VARIABLE_AT.get(keys[:1]) or VARIABLE_AT.get(keys[:3])


def canonical(keys: Keys) -> Keys:
    """Return the path with a legacy alias replaced, and a header's name in lower case."""
    root = keys[0]
    if root in ALIASES:
        return ALIASES[str(root)] + keys[1:]
    if root == HEADERS_ROOT and len(keys) > 1:
        return (root, str(keys[1]).lower(), *keys[2:])
    return keys
