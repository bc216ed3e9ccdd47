"""Finds the tags, statements, comments and escapes in a source. What lies between them is text."""

import re
from typing import Literal, NamedTuple

from ..language.limits import MAX_TAG_LENGTH
from ..language.problems import Finding
from . import mistakes
from .tags import Code, parse_output, parse_statement
from .tokens import JSON_LITERAL, QUOTED, TagError

WITH_EXPRESSION = ("if", "elif", "for")
BARE = ("else", "endif", "endfor", "raw", "endraw")

# No pattern below reads past an opener that is outside quotes, which keeps the scan linear.
OUTPUT_BODY = rf"""(?:[^{{}}"'`\\]++|{QUOTED}|{JSON_LITERAL})*+"""
STATEMENT_BODY = rf"""(?:[^{{%"'\\]++|%(?!\}})|{QUOTED})*+"""

_OPENER = re.compile(r"\{(?:[{%]|#(?=[\s-])|[ ]*+(?P<name>\$?\w++(?:\.[\w-]++)++)[ ]*+\})")
_OUTPUT = re.compile(rf"\{{\{{{OUTPUT_BODY}\}}\}}", re.DOTALL)
_STATEMENT_HEAD = re.compile(r"\{%-?\s*+(\w*+)")
_STATEMENT_REST = re.compile(rf"{STATEMENT_BODY}%\}}", re.DOTALL)
_MALFORMED_REST = re.compile(r"(?:[^{%]++|%(?!\})|\{(?!%))*+%\}")
_COMMENT_STOP = re.compile(r"#\}|\{#[\s-]")
_ENDRAW = re.compile(r"\{%-?\s*+endraw\s*+-?%\}")

_NO_CODE = Code()


class Mark(NamedTuple):
    """A stretch of the source that is not plain text."""

    kind: Literal["output", "statement", "comment", "escape"]
    start: int
    end: int
    code: Code = _NO_CODE
    keyword: str = ""


class Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.marks: list[Mark] = []
        self.findings: list[Finding] = []
        self._parsed: dict[str, Code] = {}
        self._may_have_endraw = True
        self._scan()

    def _scan(self) -> None:
        source, position = self.source, 0
        readers = {"{{": self._output, "{%": self._statement, "{#": self._comment}
        while opener := _OPENER.search(source, position):
            start = opener.start()
            if opener.lastgroup:
                self._report(mistakes.single_braces(source, opener))
                position = opener.end()
            elif start > position and source[start - 1] == "\\" and self._escapes(position, start):
                position = start + 2
            else:
                position = readers[opener[0]](start)

    def _escapes(self, earliest: int, opener: int) -> bool:
        """Mark the backslashes before an opener, and say whether they make it text."""
        start = earliest + len(self.source[earliest:opener].rstrip("\\"))
        is_odd = (opener - start) % 2 == 1
        self.marks.append(Mark("escape", start, opener + 2 if is_odd else opener))
        return is_odd

    def _output(self, start: int) -> int:
        match = _OUTPUT.match(self.source, start, start + MAX_TAG_LENGTH)
        if match is None:
            self._report(mistakes.broken_output(self.source, start, None))
            return start + 1
        tag = match[0]
        code = self._parsed.get(tag)
        if code is None:
            code = self._parsed[tag] = parse_output(tag)
        if code.error:
            self._report(mistakes.broken_output(self.source, start, code))
            return start + 1
        if code.fault:
            self._forgive_stray_brace(start)
            self._report(mistakes.wrong_filter(start, code.fault))
        else:
            self._add(Mark("output", start, match.end(), code))
        return match.end()

    def _comment(self, start: int) -> int:
        stop = _COMMENT_STOP.search(self.source, start + 2)
        if stop is None or stop[0] != "#}":
            return start + 1
        self._add(Mark("comment", start, stop.end()))
        return stop.end()

    def _statement(self, start: int) -> int:
        source, limit = self.source, start + MAX_TAG_LENGTH
        head = _STATEMENT_HEAD.match(source, start, limit)
        assert head is not None
        keyword, is_known = head[1], head[1] in WITH_EXPRESSION + BARE
        rest = _STATEMENT_REST.match(source, head.end(), limit)
        if rest is None and (is_known or keyword in mistakes.MISSING_STATEMENTS):
            rest = _MALFORMED_REST.match(source, head.end(), limit)
        if rest is None:
            if is_known:
                self._report(mistakes.unclosed_statement(source, head))
                self._keep_for_pairing(start, head.end(), keyword, Code(error=TagError()))
            return start + 1
        end = rest.end()
        if keyword in WITH_EXPRESSION:
            self._statement_with_expression(start, end, head)
        elif not is_known or rest[0].lstrip() not in ("%}", "-%}"):
            self._report(mistakes.unknown_statement(source, head, end, WITH_EXPRESSION + BARE))
        elif keyword == "raw":
            return self._raw(Mark("statement", start, end, keyword=keyword))
        elif keyword == "endraw":
            self._report(mistakes.unopened(start, end, keyword))
        else:
            self._add(Mark("statement", start, end, keyword=keyword))
        return end

    def _statement_with_expression(self, start: int, end: int, head: re.Match[str]) -> None:
        tag = self.source[start:end]
        code = self._parsed.get(tag)
        if code is None:
            code = self._parsed[tag] = parse_statement(tag, head[1], head.end() - start)
        if code.error:
            self._report(Finding("syntax", f"This {head[1]} stays as typed. {code.error}", start, end))
        elif code.fault:
            self._report(mistakes.wrong_filter(start, code.fault))
        self._keep_for_pairing(start, end, head[1], code)

    def _keep_for_pairing(self, start: int, end: int, keyword: str, code: Code) -> None:
        if keyword in WITH_EXPRESSION:
            self._add(Mark("statement", start, end, code, keyword))

    def _raw(self, opening: Mark) -> int:
        closing = _ENDRAW.search(self.source, opening.end) if self._may_have_endraw else None
        if closing is None:
            self._may_have_endraw = False
            self._report(mistakes.never_ended(opening.start, opening.end, "raw"))
            return opening.end
        self._add(opening)
        self._add(Mark("statement", *closing.span(), keyword="endraw"))
        return closing.end()

    def _add(self, mark: Mark) -> None:
        self._forgive_stray_brace(mark.start)
        self.marks.append(mark)

    def _report(self, finding: Finding | None) -> None:
        if finding is None or (finding.code == "stray-braces" and self._is_inside_stray_braces(finding.start)):
            return
        self._forgive_stray_brace(finding.start)
        self.findings.append(finding)

    def _forgive_stray_brace(self, start: int) -> None:
        """In `{{{ x }}}`, the first two braces look stray until the tag claims the second."""
        if self.findings and self._is_inside_stray_braces(start):
            self.findings.pop()

    def _is_inside_stray_braces(self, start: int) -> bool:
        return bool(self.findings) and self.findings[-1].code == "stray-braces" and self.findings[-1].end > start
