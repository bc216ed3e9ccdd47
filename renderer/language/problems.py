"""What can be wrong with a template, and how a problem is reported."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

Severity = Literal["error", "warning", "hint"]

COMPUTE_IT_FIRST = "Work the value out in your own code, and send it as an input."
FAILS_IF_REACHED = "Every render that gets here fails."


class ProblemCode(NamedTuple):
    code: str
    severity: Severity
    description: str


PROBLEM_CODES: Mapping[str, ProblemCode] = {
    each.code: each
    for each in (
        ProblemCode("unknown-variable", "error", "No variable, block or field has this name, so it prints nothing."),
        ProblemCode("out-of-scope", "error", "The variable never has a value in this kind of template."),
        ProblemCode("secret-in-prompt", "error", "A prompt names a secret header, which the model must not see."),
        ProblemCode("block-cycle", "error", "The block leads back to itself."),
        ProblemCode("legacy-alias", "warning", "The variable has a newer name."),
        ProblemCode(
            "maybe-empty", "hint", "The variable has a value in some runs only, and no default or if guards it."
        ),
        ProblemCode("cache-breaker", "hint", "The time or run id is near the start, so the rest cannot be cached."),
        ProblemCode("unknown-filter", "error", "No filter has this name, so the tag stays as typed."),
        ProblemCode("syntax", "error", "A tag or statement is malformed or unmatched, so it stays as typed."),
        ProblemCode("outside-message", "error", "A prompt with messages has text outside them, which is not sent."),
        ProblemCode(
            "cannot-call", "warning", "An if holds a call of your own code, so a render that reaches it fails."
        ),
        ProblemCode("stray-braces", "warning", "Double braces open no tag, so the model gets them as typed."),
        ProblemCode("single-braces", "warning", "A variable is in single braces, so it is not filled in."),
        ProblemCode("unclosed-json", "warning", "A tag has taken the braces that would close the JSON around it."),
        ProblemCode("unlike-jinja", "warning", "Galley's syntax gives something else for this than Jinja would."),
        ProblemCode("config-schema", "error", "The config has a schema, of a tool or the response, that is not valid."),
        ProblemCode("config-tag", "warning", "The config has a tag, which is not filled in there."),
        ProblemCode("empty-value", "warning", "The variable is empty for the records in this preview."),
    )
}


class Fix(NamedTuple):
    """Replace `source[start:end]` with `text`. Some fixes also change the template's syntax, or give it inputs."""

    title: str
    start: int
    end: int
    text: str
    syntax: str = ""
    inputs: tuple[str, ...] = ()

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]


class Problem(NamedTuple):
    code: str
    severity: Severity
    message: str
    start: int
    end: int
    line: int
    column: int
    fixes: tuple[Fix, ...] = ()
    name: str = ""


class Finding(NamedTuple):
    """A problem before `locate` has given it a line and column."""

    code: str
    message: str
    start: int
    end: int
    fixes: tuple[Fix, ...] = ()
    name: str = ""
    severity: Severity | None = None  # None for the severity in PROBLEM_CODES


def locate(source: str, findings: Iterable[Finding]) -> list[Problem]:
    """Turn findings into problems with lines and columns, in source order."""
    problems = []
    line, line_start, position = 1, 0, 0
    for code, message, start, end, fixes, name, severity in sorted(findings, key=attrgetter("start")):
        if line_ends := source.count("\n", position, start):
            line += line_ends
            line_start = source.rfind("\n", position, start) + 1
        position = start
        severity = severity or PROBLEM_CODES[code].severity
        problems.append(Problem(code, severity, message, start, end, line, start - line_start + 1, fixes, name))
    return problems


def escape_fix(opener: int) -> Fix:
    return Fix("Keep as text", opener, opener, "\\")


def rename_fix(start: int, end: int, name: str) -> Fix:
    return Fix(f"Use {name}", start, end, name)


def input_fix(position: int, name: str) -> Fix:
    return Fix("Make it an input", position, position, "", inputs=(name,))


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the choice that `word` is most likely a typo for, or None if none is close."""
    match = process.extractOne(
        word, list(choices), scorer=OSA.normalized_similarity, processor=str.lower, score_cutoff=cutoff
    )
    return match[0] if match else None
