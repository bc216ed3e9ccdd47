import re
from dataclasses import replace

from galley.records.fields import Choice, Count, Line, Text, Words
from galley.records.levels import Level
from galley.records.record_type import Carrier, Faults, Fields, RecordType
from galley.records.versions import CONTENT, options_faults
from renderer import BUILTIN_BLOCKS, KINDS, RUN_KINDS, block_name_error

PROMPT_KINDS = {name: kind.label for name, kind in KINDS.items() if not kind.is_field}
BLOCK_KINDS = [name for name, kind in KINDS.items() if kind.is_block]
# The kinds of template that are sent in every run. A role has a slot for each, and for each kind of run.
STANDING_KINDS = ("system", "developer")
SLOTS = (*STANDING_KINDS, *RUN_KINDS)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError("Use only letters, digits, - and _, with no spaces.")
    # An open editor page addresses its template by a UUID.
    if re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", name):
        raise ValueError("A name cannot be a UUID.")


def _check_template(template: Fields) -> Faults:
    name, kind = template["name"], template["kind"]
    if name in BUILTIN_BLOCKS and kind != BUILTIN_BLOCKS[name].kind:
        yield "kind", f"The built-in block {name} keeps its kind. A new template needs another name."
    elif name and kind in BLOCK_KINDS and (error := block_name_error(name)):
        yield "name", error


def _refuse_number(number: int) -> None:
    raise ValueError("Galley numbers the versions itself. Take this line out.")


TEMPLATE = RecordType(
    noun="template",
    about="A template is a prompt or a part of one, with variables that each run fills in. Shared pieces are blocks.",
    fields={
        "name": Line(
            required=True, max_length=100, check=_check_name, help="Letters, digits, - and _, such as developer-chat."
        ),
        "kind": Choice(options=PROMPT_KINDS, is_essential=True),
        "description": Text(),
        "tags": Words(),
        "size_budget": Count(help="In characters, as rendered. Coverage shows it."),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    # Templates have API calls of their own.
    carried_by=Carrier.EXPORT | Carrier.BUNDLE,
    # Its text reaches a prompt only by being published, and a published one keeps its name and kind.
    is_instruction=False,
    check=_check_template,
    searched=("name", "description", "tags", "latest_text__source"),
    columns=("kind", "description", "tags"),
)

# In a folder or a bundle, a template comes with the text of one version. Only a bundle gives that one's number.
TEMPLATE_WITH_TEXT = replace(
    TEMPLATE,
    fields={**TEMPLATE.fields, **CONTENT, "version": Count(check=_refuse_number)},
    check=lambda row: [*_check_template(row), *options_faults(row)],
)
