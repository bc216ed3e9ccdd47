"""The import page's tables of columns and words, each with the meanings that it can be given."""

from typing import NamedTuple

from editor.transfer.task_mapping import COLUMN, DEFAULT, IGNORE, SKIP, VALUES, Term
from galley.folders.files import checksum

_MOST_SHOWN = 300
_POINTS = (*range(22), 34, 40, 55, 89, 100)


class TermGroup(NamedTuple):
    title: str
    size: int
    is_open: bool
    # Each with the id of its select, and that one's options.
    shown: list[tuple[Term, str, dict[str, str]]]


def term_groups(terms: list[Term]) -> list[TermGroup]:
    columns = [term for term in terms if term.kind == COLUMN]
    groups = {
        "Words that Galley does not know": [term for term in terms if term.is_unknown],
        "Columns": columns,
        "Words that Galley knows": [term for term in terms if term.kind != COLUMN and not term.is_unknown],
    }
    lacks_title = not any(term.meaning == "title" for term in columns)
    tables = []
    for title, members in groups.items():
        is_open = any(term.is_unknown or term.is_chosen for term in members) or (members is columns and lacks_title)
        if len(members) > _MOST_SHOWN:
            members.sort(key=lambda term: term.meaning is not None)
        shown = [(term, _id_of(term), _options(term)) for term in members[:_MOST_SHOWN]]
        if members:
            tables.append(TermGroup(title, len(members), is_open, shown))
    return tables


def _id_of(term: Term) -> str:
    """Return an id that stays the same when the meaning changes, so that the select keeps the focus."""
    return f"term-{checksum(f'{term.kind} {term.word} {term.place}'.encode())}"


def _options(term: Term) -> dict[str, str]:
    options = dict(VALUES[term.kind] or {str(points): str(points) for points in _POINTS})
    options |= {IGNORE: "Not used"} if term.kind == COLUMN else {IGNORE: "An empty cell", SKIP: "Leave these rows out"}
    if term.meaning:
        options.setdefault(term.meaning, term.meaning)
    return options | ({DEFAULT: "Forget this choice"} if term.is_chosen else {})
