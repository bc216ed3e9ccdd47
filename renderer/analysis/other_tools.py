"""Report another tool's syntax in a template, with fixes that convert it or keep it as text."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from ..conversion import Converted, from_format_string, from_handlebars
from ..conversion.format_strings import FIELD_AS_A_WORD, from_fields_in_text
from ..language.limits import MAX_TAG_LENGTH
from ..language.problems import Finding, Fix, escape_fix
from ..language.syntaxes import GALLEY, JINJA
from ..language.values import Keys
from ..language.variables import FAMILIES
from ..syntax import errors
from ..syntax.parser import Tree, scan
from ..syntax.tokens import QUOTED

_HANDLEBARS = re.compile(
    r"""\{\{(?:~?\s*+(?:![^{}]*+(?:\}\}|\{\{)|(?:[#/^>&@][>*]?\s*+[\w@."'\[(]|\.\./)[^{}]*+\}\})|~[^{}]++\}\})"""
)
_TAG = re.compile(
    rf"""\{{\{{(?:[^{{}}"']++|{QUOTED}|\{{(?!\{{)|\}}(?!\}}))*+\}}\}}++|\{{%(?:[^{{%"']++|{QUOTED}|\{{(?!%)|%(?!\}}))*+%\}}""",
    re.DOTALL,
)
# The most common stray braces are JSON, JSX and plain words. Their start shows that they need no parsing as Jinja.
_NO_JINJA = re.compile(rf"\{{\{{\s*+(?:(?:\w++|{QUOTED})\s*+:|(?!not\b)\w++\s++(?!(?:if|is|in|not|and|or)\b)\w)")
# Nor do Go's `{{ .Name }}` and a tag with no letter, which names no variable.
_NO_VARIABLE = re.compile(r"\{\{(?:\s*+\.|[^\w{}]*+(?:\d++[^\w{}]*+)*+\}\})")
_MEMBER = re.compile(r"(?<![\w.])(\w++)\.(\w++)")
# One error is enough to stop a release, so after this many, no tag is parsed again as Jinja.
_MOST_ERRORS = 100
# "Convert" holds the whole text, so only the first few problems of a long text offer it.
_ROOM_FOR_CONVERT = 50_000


def use_jinja(tree: Tree, at: int) -> tuple[Fix, ...]:
    """Return the fix that switches the syntax, if this kind of template can."""
    return () if tree.kind.is_field else (Fix("Use Jinja syntax", at, at, "", JINJA),)


class OtherTools:
    def __init__(self, tree: Tree, has_value: Callable[[Keys], bool]) -> None:
        """`has_value` tells whether a path is a variable that this template can use."""
        self._tree, self._source, self._has_value = tree, tree.source, has_value
        self._readers: dict[str, str] = {}
        self._errors = 0
        self._room = _ROOM_FOR_CONVERT

    def findings(self) -> list[Finding]:
        """Return the tree's own findings, with those that are another tool's syntax explained."""
        return [*map(self._explained, self._tree.findings), *self._format_fields()]

    def _explained(self, finding: Finding) -> Finding:
        source, start = self._source, finding.start
        if finding.code not in ("stray-braces", "syntax", "unknown-filter"):
            return finding
        if handlebars := _HANDLEBARS.match(source, start, start + MAX_TAG_LENGTH):
            message = "This is Handlebars or Mustache, so it stays as typed."
            keep = finding.fixes if self._tree.is_jinja else (escape_fix(start),)
            return Finding("syntax", message, start, handlebars.end(), (*self._offer(self._from_handlebars), *keep))
        if self._tree.is_jinja or self._errors >= _MOST_ERRORS:
            return finding
        if not source.startswith(("{{", "{%"), start):  # It is about a filter inside a tag.
            start = max(source.rfind(opener, max(start - MAX_TAG_LENGTH, 0), start) for opener in ("{{", "{%"))
        if (
            start < 0
            or _NO_VARIABLE.match(source, start, start + MAX_TAG_LENGTH)
            or _NO_JINJA.match(source, start)
            or not (tag := _TAG.match(source, start, start + MAX_TAG_LENGTH))
        ):
            return finding
        if tag[0] not in self._readers:
            self._readers[tag[0]] = self._reader(tag[0], is_stray=finding.code == "stray-braces")
            self._errors += self._readers[tag[0]] == JINJA or finding.code != "stray-braces"
        if self._readers[tag[0]] == GALLEY:  # It only lacks its partner, which may have been kept as text.
            return finding._replace(fixes=(*finding.fixes, escape_fix(start)))
        return self._only_jinja(finding, start, tag.end()) if self._readers[tag[0]] else finding

    def _reader(self, tag: str, *, is_stray: bool) -> str:
        """Return the first syntax that reads a tag, or "". Stray braces must name a variable to be more than text."""
        if tag[1] == "%" and not scan(tag, self._tree.kind, GALLEY).findings:
            return GALLEY
        jinja = scan(tag, self._tree.kind, JINJA)
        if jinja.findings:
            # A project's own filter or method is reported inside its tag, which is Jinja all the same.
            return JINJA if is_stray and all(each.start > 1 for each in jinja.findings) else ""
        return JINJA if not is_stray or any(each.content.path_refs for each in jinja.tags) else ""

    def _only_jinja(self, finding: Finding, start: int, end: int) -> Finding:
        switch, keep = use_jinja(self._tree, start), escape_fix(start)
        advice = " Jinja syntax can read it." if switch else ""
        if finding.code == "stray-braces":
            reason = finding.message.removeprefix(errors.STRAY)
            return Finding("syntax", f"This tag stays as typed.{reason}{advice}", start, end, (*switch, keep))
        # A slip in Galley's syntax is mended first, but the name of one of Jinja's filters is no slip.
        mends = finding.fixes if finding.code == "syntax" and self._source[start + 1] == "{" else ()
        return finding._replace(code="syntax", message=finding.message + advice, fixes=(*mends, *switch, keep))

    def _format_fields(self) -> Iterator[Finding]:
        tree = self._tree
        if tree.kind.is_field or any(tag.kind in ("output", "statement") for tag in tree.tags):
            return
        # A format string doubles the braces of JSON. Any other finding is about what was meant as a tag.
        if not all(each.code == "stray-braces" or _NO_JINJA.match(tree.source, each.start) for each in tree.findings):
            return
        skipped, ahead = iter(tree.tags), None
        for field in FIELD_AS_A_WORD.finditer(self._source):
            while (ahead is None or ahead.end <= field.start()) and (following := next(skipped, None)):
                ahead = following
            if not (ahead and ahead.start <= field.start() < ahead.end):
                message = f"{field[0]} is in single braces, so it is not filled in."
                fixes = (*self._offer(self._from_format_string), errors.keep_raw(*field.span(), field[0]))
                yield Finding("single-braces", message, *field.span(), fixes)

    def _offer(self, convert: Fix | None) -> tuple[Fix, ...]:
        if convert is None or self._room <= 0:
            return ()
        self._room -= len(convert.text)
        return (convert,)

    @cached_property
    def _from_handlebars(self) -> Fix | None:
        return self._convert(lambda source: from_handlebars(source, inputs=self._tree.inputs.schema))

    @cached_property
    def _from_format_string(self) -> Fix | None:
        def convert(source: str) -> Converted:
            converted = from_format_string(source)
            return from_fields_in_text(source) if converted.unconverted else converted

        return self._convert(convert)

    def _convert(self, convert: Callable[[str], Converted]) -> Fix | None:
        if self._tree.kind.is_field or self._tree.options:  # An option would change the converted text's whitespace.
            return None
        # To the other tool, our statements and comments are text: converted, they would reach the model.
        if any(tag.kind in ("statement", "comment") for tag in self._tree.tags):
            return None
        converted = convert(self._source)
        members = {(root, member) for root, member in _MEMBER.findall(self._source) if (root,) in FAMILIES}
        families = {keys[0] for keys in members if self._has_value(keys)}
        inputs = tuple(
            name
            for name in converted.names
            if name not in self._tree.inputs.properties
            and not (name in families if (name,) in FAMILIES else self._has_value((name,)))
        )
        return Fix("Convert", 0, len(self._source), converted.text, JINJA, inputs)
