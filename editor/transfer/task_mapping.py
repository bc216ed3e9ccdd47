"""What the columns and words of a file of tasks mean: by Galley's defaults, or as a person has chosen."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from galley.errors import BadInput
from galley.records.fields import Choice, Number
from galley.records.projects import TASK
from galley.text.tidying import shorten, tidy_name

COLUMN = "column"
# What a column can say besides a task's fields: that the task is done, or which status its status is like.
COMPLETED, CATEGORY = "completed", "status_category"
# Meanings that are no value: read it as an empty cell, leave its rows out, or forget what the team chose.
IGNORE, SKIP, DEFAULT = "ignore", "skip", "default"
LONGEST_WORD = 200
_UNKNOWN_SHOWN = 100

# The values that each kind of term can stand for. None is for any number that the field holds.
VALUES: Mapping[str, Mapping[str, str] | None] = {
    COLUMN: {
        **{name: TASK.label_of(name).capitalize() for name in TASK.fields},
        COMPLETED: "Whether it is done",
        CATEGORY: "Status category",
    },
    **{name: each.options for name, each in TASK.fields.items() if isinstance(each, Choice)},
    **{name: None for name, each in TASK.fields.items() if isinstance(each, Number)},
    COMPLETED: {"yes": "Done", "no": "Not done"},
}


class Answer(NamedTuple):
    """What a person says that a column or a word means."""

    kind: str
    word: str
    meaning: str


Answers = Mapping[tuple[str, str], Answer]


def key_of(kind: str, word: str) -> tuple[str, str]:
    """Return what a word is looked up by. Punctuation counts, since 1.5 is not 15, nor A+ the same as A-."""
    return kind, tidy_name(word).casefold()[:LONGEST_WORD]


def by_key(answers: Iterable[Answer]) -> Answers:
    return {key_of(each.kind, each.word): each for each in answers}


def read_answers(given: object) -> Answers:
    """Check a person's choices, given as {"status": {"In QA": "in_progress"}}."""
    if not isinstance(given, dict) or not all(isinstance(words, dict) for words in given.values()):
        raise BadInput('A map has the shape {"status": {"In QA": "in_progress"}}.')
    return by_key(_checked(kind, word, str(meaning)) for kind in given for word, meaning in given[kind].items())


def _checked(kind: str, word: str, meaning: str) -> Answer:
    if kind not in VALUES:
        raise BadInput(f"“{shorten(kind, 40)}” cannot be mapped. Use one of {', '.join(VALUES)}.")
    word, value = tidy_name(word)[:LONGEST_WORD], re.sub("[- ]", "_", tidy_name(meaning).lower())
    if not word or re.search("[\0\ud800-\udfff]", word):
        raise BadInput(f"A {kind} to map is empty, or is not text.")
    is_number = isinstance(number := TASK.fields.get(kind), Number) and (
        re.fullmatch("[0-9]{1,9}", value) and int(value) <= number.most
    )
    if not is_number and value not in (*(VALUES[kind] or ()), *_without_value(kind), DEFAULT):
        raise BadInput(f"The {kind} “{shorten(word, 40)}” cannot mean {shorten(meaning, 40)!r}. Use {_allowed(kind)}.")
    return Answer(kind, word, value)


def _without_value(kind: str) -> tuple[str, ...]:
    return (IGNORE,) if kind == COLUMN else (IGNORE, SKIP)


def _allowed(kind: str) -> str:
    number = TASK.fields.get(kind)
    values = [f"a whole number up to {number.most}"] if isinstance(number, Number) else list(VALUES[kind] or ())
    *most, last = [*values, *_without_value(kind)]
    return f"{', '.join(most)} or {last}"


@dataclass
class Term:
    """A column or a word that was found in the files."""

    kind: str
    word: str
    # None if nobody knows.
    meaning: str | None
    # Whose meaning it is: "you", "team", "file" (by a status's category), "galley", or "" if nobody's.
    by: str
    # Whether it would need a person's choice, if it had none.
    is_unknown: bool
    # Where it first stands, and for a column what it first holds.
    place: str = ""
    example: str = ""
    # How many rows have it.
    count: int = 0

    @property
    def is_chosen(self) -> bool:
        return self.by in ("you", "team")


@dataclass
class TaskMapping:
    """The choices that readers go by, and the terms that they have found."""

    chosen: Answers = field(default_factory=dict)
    remembered: Answers = field(default_factory=dict)
    found: dict[tuple[str, str, str | None], Term] = field(default_factory=dict)

    def answer(self, kind: str, word: str, *, ask_team: bool = True) -> tuple[str, str] | None:
        """Return the meaning that a person gave a word, and whether it was "you" or the "team"."""
        key = key_of(kind, word)
        if answer := self.chosen.get(key):
            return None if answer.meaning == DEFAULT else (answer.meaning, "you")
        return (answer.meaning, "team") if ask_team and (answer := self.remembered.get(key)) else None

    def add(self, term: Term) -> Term:
        """Note a term, and return it, or the one like it that was found before."""
        return self.found.setdefault((*key_of(term.kind, term.word), term.meaning), term)

    @property
    def terms(self) -> list[Term]:
        return list(self.found.values())

    def require_meanings(self) -> None:
        """Raise BadInput, naming each word that has no meaning."""
        unknown = [term for term in self.terms if term.meaning is None]
        lines = [
            f"{term.place}: The {term.kind} value “{shorten(term.word, 60)}” is unknown "
            f"({term.count:,} {'row' if term.count == 1 else 'rows'})."
            for term in unknown[:_UNKNOWN_SHOWN]
        ]
        if len(unknown) > _UNKNOWN_SHOWN:
            lines.append(f"And {len(unknown) - _UNKNOWN_SHOWN:,} more.")
        lines += [
            f"Map each {kind} value to {_allowed(kind)}." for kind in dict.fromkeys(term.kind for term in unknown)
        ]
        if unknown:
            raise UnknownWords("\n".join(lines))


class UnknownWords(BadInput):
    """Some words have no meaning yet."""


class StoppedImport(BadInput):
    """An import was refused. It carries the terms found until then, since mapping one may be the cure."""

    def __init__(self, message: str, terms: list[Term], is_for_words: bool) -> None:
        super().__init__(message, terms, is_for_words)
        self.message, self.terms, self.is_for_words = message, terms, is_for_words

    def __str__(self) -> str:
        return self.message
