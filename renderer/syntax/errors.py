"""The message and fixes for each syntax error. A tag with one is printed as typed."""

import re
from collections.abc import Sequence

from ..language.builtin_blocks import BUILTIN_BLOCKS
from ..language.limits import MAX_NESTING, MAX_TAG_LENGTH
from ..language.problems import Finding, Fix, escape_fix, nearest, rename_fix
from ..language.variables import BLOCKS_ROOT, BUILTIN_ROOTS, REQUEST_ROOTS, VARIABLE_AT
from .actions import TagContent
from .tags import is_too_deep, parse_output
from .token_reader import FilterProblem
from .tokens import PATH

MISSING_STATEMENTS = {
    **dict.fromkeys(("set", "endset", "with", "endwith"), "Write the value where it is needed, or declare a variable."),
    **dict.fromkeys(
        ("include", "import", "from", "extends", "block", "endblock", "macro", "endmacro", "call", "endcall"),
        "Put the shared text in a block, and use it as {{ context.name }}.",
    ),
}
_OPENED_BY = {"elif": "{% if %}", "else": "{% if %} or {% for %}"}

_BUILTIN_START = re.compile(rf"\{{\{{-?\s*+(?:{'|'.join(map(re.escape, sorted(BUILTIN_ROOTS)))})\.[\w.-]*+")
_UP_TO_BRACES = re.compile(r"[^{}]*+\}\}|[^{}\n]*+\}")
_PATH_ALONE_ON_ITS_LINE = re.compile(rf"\{{\{{-?\s*+{PATH}(?=[ \t]*+(?:[\r\n]|\Z))")
_LOOSE_DOT = re.compile(r"(?<![\s.])[\s.]++(?=\w)")
_UP_TO_HALF_A_CLOSER = re.compile(r"[^{}%\n]*+(\}\}?|%(?: +\})?)")
_ELSE_IF = re.compile(r"else\s++if\b")

STRAY = "These braces open no tag, so the model gets them as typed."


def broken_output(source: str, start: int, content: TagContent | None) -> Finding:
    """Report a `{{` that opens no valid tag. `content` is None when nothing closes it."""
    builtin = _BUILTIN_START.match(source, start, start + MAX_TAG_LENGTH)
    if not builtin and not (content and is_too_deep(content)):
        message = f"{STRAY} {content.error}" if content else STRAY
        return Finding("stray-braces", message, start, start + 2, (escape_fix(start),))
    head_end = builtin.end() if builtin else start + 2
    braces = _UP_TO_BRACES.match(source, head_end, start + MAX_TAG_LENGTH)
    end = braces.end() if braces else head_end
    if content:
        reason = str(content.error)
    elif source.endswith("}}", start, end):
        reason = "A quotation mark is never closed, or a backslash stands outside quotes."
    else:
        reason = f"It needs }}}} to close it, within {MAX_TAG_LENGTH:,} characters."
    return Finding("syntax", f"This tag stays as typed. {reason}", start, end, _output_fixes(source, start, end))


def _output_fixes(source: str, start: int, end: int) -> tuple[Fix, ...]:
    typed = source[start:end]
    if typed.endswith("}}"):
        title, corrected = "Fix the dot", _LOOSE_DOT.sub(lambda gap: "." if "." in gap[0] else gap[0], typed)
    elif typed.endswith("}"):
        title, corrected = "Close the tag", typed + "}"
    elif alone := _PATH_ALONE_ON_ITS_LINE.match(source, start, start + MAX_TAG_LENGTH):
        title, corrected, end = "Close the tag", alone[0] + " }}", alone.end()
    else:
        return ()
    is_corrected = corrected != typed and len(corrected) <= MAX_TAG_LENGTH and parse_output(corrected).is_valid
    return (Fix(title, start, end, corrected),) if is_corrected else ()


def keep_raw(start: int, end: int, typed: str) -> Fix:
    """Return the fix that keeps as text what no backslash can escape."""
    return Fix("Keep as text", start, end, f"{{% raw %}}{typed}{{% endraw %}}")


def tight_comment(start: int, end: int) -> Finding:
    message = "This is sent to the model. In Galley's syntax, a comment needs a space after {#."
    fixes = Fix("Make it a comment", start + 2, start + 2, " "), keep_raw(start, start + 2, "{#")
    return Finding("unlike-jinja", message, start, end, fixes)


def wrong_filter(tag_start: int, filter_problem: FilterProblem) -> Finding:
    start, end = tag_start + filter_problem.start, tag_start + filter_problem.end
    fixes = (rename_fix(start, end, filter_problem.replacement),) if filter_problem.replacement else ()
    return Finding(filter_problem.code, filter_problem.message, start, end, fixes)


def single_braces(source: str, match: re.Match[str]) -> Finding | None:
    name, (start, end) = match["name"], match.span()
    root, _, rest = name.partition(".")
    is_builtin = (
        tuple(name.split(".")) in VARIABLE_AT
        or root in REQUEST_ROOTS
        or (root == BLOCKS_ROOT and rest in BUILTIN_BLOCKS)
    )
    if not is_builtin or source.endswith("{", 0, start):
        return None
    message = f"{name} is in single braces, so it is not filled in."
    return Finding(
        "single-braces", message, start, end, (Fix("Double the braces", start, end, f"{{{{ {name} }}}}"),), name
    )


def unclosed_statement(source: str, head: re.Match[str]) -> Finding:
    message = f"This {head[1]} stays as typed. It needs %}} to close it, within {MAX_TAG_LENGTH:,} characters."
    half = _UP_TO_HALF_A_CLOSER.match(source, head.end(), head.start() + MAX_TAG_LENGTH - 2)
    if half is None:
        return Finding("syntax", message, *head.span())
    return Finding("syntax", message, head.start(), half.end(), (Fix("Close the statement", *half.span(1), "%}"),))


def unknown_statement(source: str, head: re.Match[str], end: int, keywords: Sequence[str]) -> Finding:
    word = head[1]
    fixes: tuple[Fix, ...] = ()
    if else_if := _ELSE_IF.match(source, head.start(1), end):
        message, fixes = "Write elif in place of “else if”.", (rename_fix(*else_if.span(), "elif"),)
    elif word in keywords:
        message = f"Nothing may follow {word}: write {{% {word} %}}."
    elif word in MISSING_STATEMENTS:
        message = f"There is no {word} statement. {MISSING_STATEMENTS[word]}"
    else:
        what = f"There is no {word} statement." if word else "This is not a statement."
        message = f"{what} The statements are if, for and raw."
        if near := nearest(word, keywords):
            fixes = (rename_fix(*head.span(1), near),)
    return Finding("syntax", message, head.start(), end, fixes)


def never_ended(start: int, end: int, keyword: str) -> Finding:
    return Finding("syntax", f"This {keyword} has no {{% end{keyword} %}}, so it stays as typed.", start, end)


def unopened(start: int, end: int, keyword: str) -> Finding:
    opener = _OPENED_BY.get(keyword) or f"{{% {keyword.removeprefix('end')} %}}"
    message = f"This {keyword} belongs to no {opener}, so it stays as typed."
    return Finding("syntax", message, start, end, (Fix("Remove it", start, end, ""),))


def after_else(start: int, end: int, keyword: str) -> Finding:
    return Finding("syntax", f"This {keyword} comes after the else, which must be the last branch.", start, end)


def nested_too_deep(start: int, end: int) -> Finding:
    return Finding("syntax", f"Statements can nest {MAX_NESTING} deep at most, so this one stays as typed.", start, end)


def message_outside_a_prompt(start: int, end: int) -> Finding:
    return Finding(
        "syntax", "Only a template of the kind prompt has messages. This one is a single message.", start, end
    )


def misplaced_message(start: int, end: int, around: str) -> Finding:
    return Finding("syntax", f"A message cannot stand inside a {around} statement.", start, end)


def outside_any_message(start: int, end: int) -> Finding:
    return Finding("outside-message", "This is outside any message, so it is not sent. Move it into one.", start, end)
