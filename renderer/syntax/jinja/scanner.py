"""Find the tags in a Jinja source, and the whitespace that each takes with it."""

import re
from collections.abc import Collection

from ...language.jinja.values import as_text
from ...language.kinds import Kind
from ...language.limits import MAX_JINJA_TAG_LENGTH, MAX_TAG_LENGTH
from ...language.problems import Finding, Fix, nearest, rename_fix
from .. import errors
from ..actions import MESSAGE_KEYWORDS, Tag, TagContent
from ..expressions import PathRef
from ..nodes import Body
from ..pairing import OPENERS
from ..tokens import QUOTED, TagError, Token
from .frames import reserve_names, unscoped_sections
from .loops import path_of
from .reader import Surroundings
from .statement_parser import STATEMENTS, StatementParser

BARE = ("else", *(f"end{keyword}" for keyword in OPENERS))
_LEFT_OUT = {
    "extends": "Put the shared text in a block, and include that.",
    "autoescape": "Escape each value with | escape, or put the text in an XML block.",
    "do": "A template can only read its values. Keep a changing one in a namespace, with set.",
    **dict.fromkeys(("break", "continue"), "Give the loop a condition: {% for item in list if … %}."),
    "unconverted": "It holds another tool's tag, which could not be converted. Write that in Jinja.",
    "print": "Write {{ … }}.",
}

_OPENER = re.compile(r"\{[{%#]")
# Most tags are a plain path, which needs no parser.
_PLAIN_OR_OPENER = re.compile(
    r"\{(?:\{ *+(?!(?:[tT]rue|[fF]alse|[nN]one|not)\b)((?a:[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+){0,9})) *+\}\}|[{%#])"
)
_HEAD = re.compile(r"\{.[-+]?\s*+")
_WORD = re.compile(r"\w*+")
_UP_TO_A_BRACE = re.compile(rf"""(?:[^'"{{}}%]++|%(?!\}})|{QUOTED})*+""", re.DOTALL)
_RAW = re.compile(r"\{%[-+]?\s*+raw\s*+-?%\}")
_ENDRAW = re.compile(r"\{%[-+]?\s*+endraw\s*+[-+]?%\}")
_SPACE = re.compile(r"\s*+")
_LINE_END = re.compile(r"\r\n?|\n")
_LAST_LINE_END = re.compile(r"(?:\r\n?|\n)\Z")


class JinjaScanner:
    as_text = staticmethod(as_text)

    def __init__(self, source: str, kind: Kind, options: Collection[str]) -> None:
        last = None if "keep_trailing_newline" in options else _LAST_LINE_END.search(source, max(len(source) - 2, 0))
        self.source = source[: last.start()] if last else source
        self.tags: list[Tag] = []
        self.findings: list[Finding] = []
        self._kind, self._options = kind, options
        self._parsed: dict[str, TagContent] = {}
        self._around = Surroundings(kind.is_xml, set(), set())
        # The same two for the tags inside an `if`, which may call what Galley cannot.
        self._in_an_if = dict[str, TagContent](), self._around._replace(is_in_an_if=True)
        self._open_ifs = 0
        # The closers that the rest of the source is known to lack, so that none is searched for twice.
        self._lacks: set[str] = set()
        position = 0
        while opener := _PLAIN_OR_OPENER.search(self.source, position):
            if opener.lastindex:
                position = self._plain(opener)
            else:
                position = self._comment(opener.start()) if opener[0] == "{#" else self._tag(opener.start())

    def finish(self, body: Body) -> list[Finding]:
        """Apply the rules that need the whole tree, and return what they find."""
        keywords = {tag.keyword for tag in self.tags}
        if not keywords.isdisjoint(("set", "macro", "import", "from")):
            reserve_names(body)
        return list(unscoped_sections(body)) if "block" in keywords else []

    def text(self, start: int, end: int) -> str:
        text = self.source[start:end]
        return _LINE_END.sub("\n", text) if "\r" in text else text

    def span_with_whitespace(self, tag: Tag, text_start: int, previous_end: int) -> tuple[int, int]:
        source, start, end = self.source, tag.start, tag.end
        left, right = self._signs(start, end)
        is_statement = source[start + 1] != "{"
        if not (left or right or (is_statement and self._options)):
            return start, end
        if left == "-":
            start = text_start + len(source[text_start:start].rstrip())
        elif not left and is_statement and "lstrip_blocks" in self._options:
            line = max(text_start, *(source.rfind(each, text_start, start) + 1 for each in "\r\n"))
            if source[line - 1 : line] in "\r\n" and source[line:start].isspace():
                start = line
        trims_line_end = not right and is_statement and tag.keyword != "raw" and "trim_blocks" in self._options
        trimmed = (
            _SPACE.match(source, end) if right == "-" else _LINE_END.match(source, end) if trims_line_end else None
        )
        return start, trimmed.end() if trimmed else end

    def _signs(self, start: int, end: int) -> tuple[str, str]:
        """Return the - or + just inside each of a tag's delimiters."""
        left = self.source[start + 2] if self.source[start + 2] in "-+" else ""
        right = self.source[end - 3] if end - 3 >= start + 2 + len(left) else ""
        return left, right if right == "-" or (right == "+" and self.source[start + 1] != "{") else ""

    def _plain(self, match: re.Match[str]) -> int:
        if (content := self._parsed.get(match[0])) is None:
            keys, start, end = tuple(match[1].split(".")), match.start(1) - match.start(), match.end(1) - match.start()
            path = path_of(keys, (True,) * (len(keys) - 1), start, end)
            content = TagContent(path, (PathRef(path, True, False),), (Token("path", match[1], start, end),))
            self._parsed[match[0]] = content
        self.tags.append(Tag("output", *match.span(), content))
        return match.end()

    def _comment(self, start: int) -> int:
        end = -1 if "#}" in self._lacks else self.source.find("#}", start + 2)
        if end < 0:
            self._lacks.add("#}")
            return self._unclosed(start, "#}")
        self.tags.append(Tag("comment", start, end + 2))
        return end + 2

    def _tag(self, start: int) -> int:
        if raw := _RAW.match(self.source, start):
            return self._raw(raw)
        head, is_output = _HEAD.match(self.source, start), self.source[start + 1] == "{"
        assert head
        word = _WORD.match(self.source, head.end(), head.end() if is_output else start + MAX_JINJA_TAG_LENGTH)
        keyword, closer = word[0] if word else "", "}}" if is_output else "%}"
        end, is_closed = self._end(start, closer)
        if not is_closed:
            if keyword in STATEMENTS:  # So that its end is not reported too.
                self.tags.append(Tag("statement", start, start + 2, TagContent(error=TagError()), keyword))
            # After a long search, go on from where it stopped: starting over at each opener would take too long.
            return max(self._unclosed(start, closer), end if end - start > MAX_TAG_LENGTH else 0)
        rest = head.end() + len(keyword), end - 2 - len(self._signs(start, end)[1])
        if keyword.removeprefix("end") in MESSAGE_KEYWORDS and not self._kind.has_messages:
            self.findings.append(errors.message_outside_a_prompt(start, end))
        elif is_output or keyword in STATEMENTS:
            self._with_content(start, end, keyword, rest)
        elif keyword in BARE and (
            keyword == "endblock" or self.source[slice(*rest)].strip() in ("", ":" * (keyword == "else"))
        ):
            self.tags.append(Tag("statement", start, end, keyword=keyword))
            self._open_ifs -= keyword == "endif"
        else:
            self._unknown_statement(start, end, keyword, head.end())
        return end

    def _end(self, start: int, closer: str) -> tuple[int, bool]:
        """Return where a tag ends, or where the search for its end stopped. A dictionary's braces do not end it."""
        source, position, depth, limit = self.source, start + 2, 0, start + MAX_JINJA_TAG_LENGTH
        while found := _UP_TO_A_BRACE.match(source, position, limit):
            position = found.end()
            if not depth and source.startswith(closer, position, limit):
                return position + 2, True
            if source.startswith("{", position, limit) and not _OPENER.match(source, position):
                depth += 1
            elif depth and source.startswith("}", position, limit):
                depth -= 1
            else:
                break
            position += 1
        return position, False

    def _with_content(self, start: int, end: int, keyword: str, rest: tuple[int, int]) -> None:
        text = self.source[start:end]
        parsed, around = self._in_an_if if self._open_ifs > 0 else (self._parsed, self._around)
        self._open_ifs += keyword == "if"
        if (content := parsed.get(text)) is None:
            content = parsed[text] = StatementParser(text, rest[0] - start, max(rest) - start, around).content(keyword)
        if content.error:
            message = f"This {keyword or 'tag'} stays as typed. {content.error}"
            self.findings.append(Finding("syntax", message, start, end, self._keep_as_text(start)))
        elif content.filter_problem:
            self.findings.append(errors.wrong_filter(start, content.filter_problem))
        elif content.own_calls:
            self.findings += (errors.wrong_filter(start, call) for call in content.own_calls)
        if keyword not in ("", "include"):
            self.tags.append(Tag("statement", start, end, content, keyword))
        elif content.is_valid:
            self.tags.append(Tag("output", start, end, content, keyword))

    def _raw(self, opening: re.Match[str]) -> int:
        closing = None if "endraw" in self._lacks else _ENDRAW.search(self.source, opening.end())
        if not closing:
            self._lacks.add("endraw")
            self.findings.append(errors.never_ended(*opening.span(), "raw"))
            return opening.end()
        self.tags += [
            Tag("statement", *opening.span(), keyword="raw"),
            Tag("statement", *closing.span(), keyword="endraw"),
        ]
        return closing.end()

    def _unknown_statement(self, start: int, end: int, word: str, word_start: int) -> None:
        fixes = self._keep_as_text(start)
        if word in BARE:
            message = f"Nothing may follow {word}." + (" For “else if”, write elif." if word == "else" else "")
        elif word in _LEFT_OUT:
            message = f"Galley has no {word} statement. {_LEFT_OUT[word]}"
        else:
            message = f"There is no {word} statement." if word else "This is not a statement."
            if near := nearest(word, [*STATEMENTS, *BARE, "raw"]):
                fixes = (rename_fix(word_start, word_start + len(word), near), *fixes)
        self.findings.append(Finding("syntax", message, start, end, fixes))

    def _unclosed(self, start: int, closer: str) -> int:
        message = f"This stays as typed. It needs {closer} to close it, with its quotes and braces in pairs."
        self.findings.append(Finding("syntax", message, start, start + 2, self._keep_as_text(start)))
        return start + 2

    def _keep_as_text(self, start: int) -> tuple[Fix, ...]:
        return (Fix("Keep as text", start, start + 2, f"{{{{ '{self.source[start : start + 2]}' }}}}"),)
