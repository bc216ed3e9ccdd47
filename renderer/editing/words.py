"""The language's own words, as completion offers them: statements, filters and tests."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from inspect import getdoc
from typing import Any, Literal

from ..language.filters import FILTERS
from ..syntax.pairing import Group
from ..syntax.parser import Tree
from .suggestions import Suggestion

_STATEMENTS = {
    "elif": "Tries another condition when those before it failed.",
    "else": "Starts what is kept when no condition held, or the list was empty.",
    "if": "Keeps the text up to endif only when a condition holds.",
    "for": "Repeats the text up to endfor for each item: for item in list.",
    "raw": "Keeps the text up to endraw as typed, braces and all.",
}
_OF_PROMPTS = {
    "message": 'Makes the text up to endmessage one message: message role="user".',
    "messages": "Passes a list of messages on as it is: messages history.",
}
_OF_JINJA = {
    "set": "Gives a name a value: set name = value.",
    "include": 'Prints a block, which sees the names that are set here: include "name".',
    "macro": "Names the text up to endmacro, to be called with arguments.",
    "import": 'Takes the macros of a block: import "name" as name.',
    "from": 'Takes some macros of a block: from "name" import macro.',
    "with": "Gives names values up to endwith.",
    "filter": "Puts the text up to endfilter through a filter.",
    "call": "Calls a macro, which gets the text up to endcall as caller().",
}


def statements_for(template: Tree, open_groups: Sequence[Group]) -> list[Suggestion]:
    """Return the statements that can come next, with those that go on from the open one first."""
    offered = {}
    if open_groups:
        opening, latest = open_groups[-1][0].keyword, open_groups[-1][-1].keyword
        offered[f"end{opening}"] = f"Ends the open {'loop' if opening == 'for' else opening}."
        branches = {"if": ["elif", "else"], "for": ["else"]}.get(opening, []) if latest != "else" else []
        offered |= {name: _STATEMENTS[name] for name in branches}
    offered |= {name: _STATEMENTS[name] for name in ("if", "for", "raw")}
    offered |= (_OF_PROMPTS if template.kind.has_messages else {}) | (_OF_JINJA if template.is_jinja else {})
    return [
        Suggestion(name, "statement", description, ends_tag=name in ("else", "raw") or name.startswith("end"))
        for name, description in offered.items()
    ]


@cache
def filters_of(is_jinja: bool) -> Sequence[Suggestion]:
    if is_jinja:
        from ..language.jinja import library  # Only now, as in `parser.scan`.

        return _documented(library.FILTERS, "filter")
    return [
        Suggestion(
            each.name + "(" * each.needs_arguments, "filter", each.description, ends_tag=not each.needs_arguments
        )
        for each in FILTERS.values()
    ]


@cache
def tests_of_jinja() -> Sequence[Suggestion]:
    from ..language.jinja import library  # Only now, as in `parser.scan`.

    return _documented(library.TESTS, "test")


def _documented(functions: Mapping[str, Callable[..., Any]], kind: Literal["filter", "test"]) -> list[Suggestion]:
    """Describe each of Jinja's functions by the first sentence of its own documentation."""
    sentences = {name: " ".join((getdoc(each) or "").split()).partition(". ")[0] for name, each in functions.items()}
    return [
        Suggestion(name, kind, sentence.replace("`", "").rstrip(".:") + ".")
        for name, sentence in sentences.items()
        if name.isidentifier()
    ]
