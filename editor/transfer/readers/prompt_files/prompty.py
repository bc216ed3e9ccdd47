"""Prompty's files: a YAML header, and a text in which a line such as `user:` starts each message."""

import re
from collections.abc import Collection

from editor.transfer.readers.prompt_files.conversion import Conversion, split_header
from editor.transfer.readers.prompt_files.includes import Folder
from editor.transfer.readers.prompt_files.messages import ONLY_TEXT, history, marker, unconverted
from editor.transfer.readers.prompt_files.prompt_file import PromptFile
from editor.transfer.readers.prompt_files.prompty_header import PromptyHeader
from renderer import JINJA, Template
from renderer.conversion import from_handlebars
from renderer.conversion.writer import literal

_STATEMENTS = r"(?:[ \t]*+\{%(?:[^%\n]|%(?!\}))*+%\})*+"
_ROLE_LINE = (
    rf"^(?P<before>{_STATEMENTS})[ \t]*+#?[ \t]*+"
    r"(?:(?P<role>system|developer|user|assistant|function)|\{\{-?(?=[^{}\n]*?role)(?P<computed>[^{}\n]+?)-?\}\})"
    rf"(?P<attributes>\[\w+[ \t]*+=[^\]\n]*+\])?[ \t]*+:[ \t]*+(?={_STATEMENTS}[ \t]*+$)"
)
_IMAGE = r"(?P<image>!\[[^\[\]\n]*+\]\([^()\n]*+\))"
_MARKER = re.compile(rf"{_ROLE_LINE}|{_IMAGE}|\{{\{{-?\s*+(?P<name>\w++)\s*+-?\}}\}}", re.IGNORECASE | re.MULTILINE)


def read_prompty(name: str, folder: Folder) -> PromptFile:
    text = folder.text(name)
    yaml, body = split_header(name, text)
    conversion, lines_before = Conversion(name, yaml), text.count("\n") - body.count("\n")
    header = PromptyHeader(conversion, yaml, folder)
    jinja = body
    if header.is_mustache:
        jinja = conversion.text_of(from_handlebars(body), lines_before)
    if header.is_chat:
        marked = _Marker(conversion, header, jinja, lines_before).marked()
        jinja = conversion.with_messages(marked, body, lines_before, "system")
    else:
        jinja = jinja.lstrip()
    _loosen_lists(conversion)
    return conversion.finish(jinja, header.description, header.tags, other_files=header.other_files)


class _Marker:
    """Puts a statement in the place of each role's line, and of each input that holds messages."""

    def __init__(self, conversion: Conversion, header: PromptyHeader, source: str, lines_before: int) -> None:
        self._conversion, self._header, self._source = conversion, header, source
        self._line, self._position = lines_before + 1, 0
        self._placed: set[str] = set()
        self._tags = iter(Template(source, "prompt", JINJA).tree.tags)
        self._tag, self._is_raw = next(self._tags, None), False

    def marked(self) -> str:
        text = _MARKER.sub(self._replacement, self._source)
        return text + "".join(history(name) for name in self._header.threads if name not in self._placed)

    def _replacement(self, match: re.Match[str]) -> str:
        self._move_to(match.end("before") if match["before"] else match.start())
        is_comment = self._tag and self._tag.kind == "comment" and self._tag.start < match.start()
        is_tag = match["name"] or match["computed"]
        if is_comment or (is_tag and self._is_raw) or not (statement := self._statement(match, self._header.threads)):
            return match[0]
        return (match["before"] or "") + (f"{{% endraw %}}{statement}{{% raw %}}" if self._is_raw else statement)

    def _move_to(self, position: int) -> None:
        self._line += self._source.count("\n", self._position, position)
        self._position = position
        while self._tag and self._tag.end <= position:
            self._is_raw, self._tag = self._tag.keyword == "raw", next(self._tags, None)

    def _statement(self, match: re.Match[str], threads: Collection[str]) -> str:
        if match["name"]:
            self._placed.add(match["name"])
            return history(match["name"]) if match["name"] in threads else ""
        if match["image"]:
            return "" if self._header.is_second_edition else self._given_up(match["image"], ONLY_TEXT)
        role = literal(match["role"].lower()) if match["role"] else match["computed"].strip()
        start = marker(f"({role})" if " " in role else role)
        if match["attributes"]:
            return start + self._given_up(match["attributes"], "A message here has only a role and a text.")
        return start

    def _given_up(self, written: str, reason: str) -> str:
        self._conversion.name_unconverted(self._line, written, reason)
        return unconverted(written)


def _loosen_lists(conversion: Conversion) -> None:
    """Let an object be a list too. Prompty checks no type, so many a list is called an object."""
    for own in conversion.inputs["properties"].values():
        if own.get("type") == "object":
            own["type"] = ["array", "object"]
