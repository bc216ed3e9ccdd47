"""Find the output tags, statements, comments and escapes in a source. What lies between them is text."""

import re

from ..language.kinds import Kind
from ..language.limits import MAX_TAG_LENGTH, Budget
from ..language.problems import Finding
from ..language.values import as_text
from . import errors
from .actions import MESSAGE_KEYWORDS, Tag, TagContent
from .tags import parse_output, parse_statement
from .tokens import JSON_LITERAL, QUOTED, TagError

WITH_EXPRESSION = ("if", "elif", "for", *MESSAGE_KEYWORDS)
BARE = ("else", "endif", "endfor", "endmessage", "raw", "endraw")

# No pattern below reads past an opener that is outside quotes, which keeps the scan linear.
OUTPUT_BODY = rf"""(?:[^{{}}"'`\\]++|{QUOTED}|{JSON_LITERAL})*+"""
STATEMENT_BODY = rf"""(?:[^{{%"'\\]++|%(?!\}})|{QUOTED})*+"""

_OPENER = re.compile(r"\{(?:[{%]|#(?=[\s-])|(?P<tight>#)|[ ]*+(?P<name>\$?\w++(?:\.[\w-]++)++)[ ]*+\})")
_OUTPUT = re.compile(rf"\{{\{{{OUTPUT_BODY}\}}\}}", re.DOTALL)
_STATEMENT_HEAD = re.compile(r"\{%-?\s*+(\w*+)")
_STATEMENT_REST = re.compile(rf"{STATEMENT_BODY}%\}}", re.DOTALL)
_MALFORMED_REST = re.compile(r"(?:[^{%]++|%(?!\})|\{(?!%))*+%\}")
_COMMENT_STOP = re.compile(r"#\}|\{#[\s-]")
# Not the shell's `${#list}`, a heading's `{#anchor}` or Handlebars' `{{#if}}`.
_TIGHT_COMMENT = re.compile(r"(?<![$\\{])\{#(?![\w:.-]*+\})(?:[^{#]++|\{(?!#)|#(?!\}))*+#\}")
_ENDRAW = re.compile(r"\{%-?\s*+endraw\s*+-?%\}")


_WHITESPACE = re.compile(r"\s*+")
_REST_OF_BLANK_LINE = re.compile(r"[^\S\n]*+(?:\n|\Z)")


class Scanner:
    def __init__(self, source: str, kind: Kind) -> None:
        self._kind = kind
        self.source = source
        self.tags: list[Tag] = []
        self.findings: list[Finding] = []
        self._parsed: dict[str, TagContent] = {}
        self._may_have_endraw = True
        self._scan()

    @staticmethod
    def as_text(budget: Budget, value: object) -> str:
        return as_text(value)

    def text(self, start: int, end: int) -> str:
        return self.source[start:end]

    def span_with_whitespace(self, tag: Tag, text_start: int, previous_end: int) -> tuple[int, int]:
        source, start, end = self.source, tag.start, tag.end
        if tag.kind == "escape":
            return start, end
        trims_left, trims_right = source[start + 2] == "-", source[end - 3] == "-" and end - start > 5
        if trims_left:
            start = previous_end + len(source[previous_end:start].rstrip())
        if trims_right and (whitespace := _WHITESPACE.match(source, end)):
            end = whitespace.end()
        if trims_left or trims_right or tag.kind == "output":
            return start, end
        return self._own_line(tag, previous_end) or (start, end)

    def _own_line(self, tag: Tag, previous_end: int) -> tuple[int, int] | None:
        line_start = self.source.rfind("\n", previous_end, tag.start) + 1
        if (previous_end and not line_start) or self.source[line_start : tag.start].strip():
            return None
        rest = _REST_OF_BLANK_LINE.match(self.source, tag.end)
        return (line_start, rest.end()) if rest else None

    def _scan(self) -> None:
        source, position = self.source, 0
        readers = {"{{": self._output, "{%": self._statement, "{#": self._comment}
        while opener := _OPENER.search(source, position):
            start = opener.start()
            if opener.lastgroup == "tight":
                if comment := _TIGHT_COMMENT.match(source, start):
                    self._report(errors.tight_comment(*comment.span()))
                position = opener.end()
            elif opener.lastgroup:
                self._report(errors.single_braces(source, opener))
                position = opener.end()
            elif start > position and source[start - 1] == "\\" and self._escapes(position, start):
                position = start + 2
            else:
                position = readers[opener[0]](start)

    def _escapes(self, earliest: int, opener: int) -> bool:
        """Record the backslashes before an opener, and return whether they escape it."""
        start = earliest + len(self.source[earliest:opener].rstrip("\\"))
        is_odd = (opener - start) % 2 == 1
        self.tags.append(Tag("escape", start, opener + 2 if is_odd else opener))
        return is_odd

    def _output(self, start: int) -> int:
        match = _OUTPUT.match(self.source, start, start + MAX_TAG_LENGTH)
        if match is None:
            self._report(errors.broken_output(self.source, start, None))
            return start + 1
        text = match[0]
        content = self._parsed.get(text)
        if content is None:
            content = self._parsed[text] = parse_output(text)
        if content.error:
            self._report(errors.broken_output(self.source, start, content))
            return start + 1
        if content.filter_problem:
            self._retract_stray_braces(start)
            self._report(errors.wrong_filter(start, content.filter_problem))
        else:
            self._add(Tag("output", start, match.end(), content))
        return match.end()

    def _comment(self, start: int) -> int:
        stop = _COMMENT_STOP.search(self.source, start + 2)
        if stop is None or stop[0] != "#}":
            return start + 1
        self._add(Tag("comment", start, stop.end()))
        return stop.end()

    def _statement(self, start: int) -> int:
        source, limit = self.source, start + MAX_TAG_LENGTH
        head = _STATEMENT_HEAD.match(source, start, limit)
        assert head is not None
        keyword, is_known = head[1], head[1] in WITH_EXPRESSION + BARE
        rest = _STATEMENT_REST.match(source, head.end(), limit)
        if rest is None and (is_known or keyword in errors.MISSING_STATEMENTS):
            rest = _MALFORMED_REST.match(source, head.end(), limit)
        if rest is None:
            if is_known:
                self._report(errors.unclosed_statement(source, head))
                self._keep_for_pairing(start, head.end(), keyword, TagContent(error=TagError()))
            return start + 1
        end = rest.end()
        if keyword.removeprefix("end") in MESSAGE_KEYWORDS and not self._kind.has_messages:
            self._report(errors.message_outside_a_prompt(start, end))
        elif keyword in WITH_EXPRESSION:
            self._statement_with_expression(start, end, head)
        elif not is_known or rest[0].lstrip() not in ("%}", "-%}"):
            self._report(errors.unknown_statement(source, head, end, WITH_EXPRESSION + BARE))
        elif keyword == "raw":
            return self._raw(Tag("statement", start, end, keyword=keyword))
        elif keyword == "endraw":
            self._report(errors.unopened(start, end, keyword))
        else:
            self._add(Tag("statement", start, end, keyword=keyword))
        return end

    def _statement_with_expression(self, start: int, end: int, head: re.Match[str]) -> None:
        text = self.source[start:end]
        content = self._parsed.get(text)
        if content is None:
            content = self._parsed[text] = parse_statement(text, head[1], head.end() - start)
        if content.error:
            self._report(Finding("syntax", f"This {head[1]} stays as typed. {content.error}", start, end))
        elif content.filter_problem:
            self._report(errors.wrong_filter(start, content.filter_problem))
        self._keep_for_pairing(start, end, head[1], content)

    def _keep_for_pairing(self, start: int, end: int, keyword: str, content: TagContent) -> None:
        if keyword in WITH_EXPRESSION:
            self._add(Tag("statement", start, end, content, keyword))

    def _raw(self, opening: Tag) -> int:
        closing = _ENDRAW.search(self.source, opening.end) if self._may_have_endraw else None
        if closing is None:
            self._may_have_endraw = False
            self._report(errors.never_ended(opening.start, opening.end, "raw"))
            return opening.end
        self._add(opening)
        self._add(Tag("statement", *closing.span(), keyword="endraw"))
        return closing.end()

    def _add(self, tag: Tag) -> None:
        self._retract_stray_braces(tag.start)
        self.tags.append(tag)

    def _report(self, finding: Finding | None) -> None:
        if finding is None or (finding.code == "stray-braces" and self._is_inside_stray_braces(finding.start)):
            return
        self._retract_stray_braces(finding.start)
        self.findings.append(finding)

    def _retract_stray_braces(self, start: int) -> None:
        """Drop a `stray-braces` warning that overlaps `start`. In `{{{ x }}}`, the second brace opens a real tag."""
        if self.findings and self._is_inside_stray_braces(start):
            self.findings.pop()

    def _is_inside_stray_braces(self, start: int) -> bool:
        return bool(self.findings) and self.findings[-1].code == "stray-braces" and self.findings[-1].end > start
