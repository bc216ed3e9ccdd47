"""Convert Handlebars and Mustache templates. Values are never HTML-escaped: a prompt is no web page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, count, filterfalse, islice, pairwise
from typing import NamedTuple

from ..language.limits import MAX_NESTING
from ..language.schemas import Schema
from .handlebars_tags import BROKEN, Tag, parse
from .handlebars_values import Frame, Helper, Scope, Value, bare, loop_data
from .writer import Converted, JinjaWriter, Unconvertible, literal

_PARAMETERS = re.compile(r"\sas\s++\|([^|]*+)\|\Z")
_SCALARS = ("boolean", "string", "number", "integer")


class _Opening(NamedTuple):
    """How a block starts in Jinja, and what names mean inside it."""

    keyword: str
    expression: str
    frame: Frame | None = None
    parameters: Sequence[Value] = ()


def from_handlebars(
    source: str,
    helpers: Mapping[str, Helper] | None = None,
    inputs: Schema | None = None,
    partials: Mapping[str, str] | None = None,
) -> Converted:
    """Convert a template.

    The schema of its `inputs` makes the Jinja plainer, and has truth values, lists and nulls print as in Handlebars.
    A partial becomes an include. One that is given a context, as in a loop, needs its source in `partials`.
    """
    return _Converter(source, helpers or {}, inputs, partials or {}).convert()


class _Converter:
    def __init__(
        self, source: str, helpers: Mapping[str, Helper], inputs: Schema | None, partials: Mapping[str, str]
    ) -> None:
        self._source, self._partials = source, partials
        self._writer = JinjaWriter(source)
        self._scope = Scope(self._writer, helpers, inputs)
        self._taken = set(re.findall(r"\w+", " ".join([source, *partials.values()])))
        self._free_names: dict[str, list[str]] = {}
        self._partial_names: dict[str, list[str]] = {}

    def convert(self) -> Converted:
        tags, rest = parse(self._source)
        self._write(tags)
        self._writer.text(rest)
        return self._writer.finish()

    def _write(self, tags: Sequence[Tag]) -> None:
        for tag in tags:
            self._writer.text(tag.before)
            if tag.sigil in ("#", "^"):
                self._block(tag)
                continue
            try:
                self._single(tag)
            except Unconvertible as error:
                self._writer.give_up(tag.start, tag.end, str(error))

    def _single(self, tag: Tag) -> None:
        if tag.sigil == BROKEN:
            raise Unconvertible(tag.content)
        if tag.sigil == "!":
            comment = tag.content.removeprefix("--").strip().replace("#}", "# }")
            self._writer.tag(f"{{# {comment} #}}", has_own_line=tag.has_own_line)
        elif tag.sigil == ">":
            self._writer.tag(self._partial(tag), has_own_line=tag.has_own_line)
        elif tag.sigil != "=":
            name, arguments, named = self._scope.read(tag.content)
            helper = self._scope.helpers.get(name)
            if helper and helper.kind == "statement":
                self._writer.tag(self._scope.help(name, "statement", arguments, named))
            elif arguments or named:
                self._writer.output(self._scope.help(name, "value", arguments, named))
            else:
                self._writer.output(_printed(self._scope.path(name)))

    def _partial(self, tag: Tag) -> str:
        name, arguments, named = self._scope.read(tag.content)
        if name.startswith(("(", "@")) or len(arguments) > 1 or not all(key.isidentifier() for key in named):
            raise Unconvertible("Name the partial. To choose among several, put each inside an if.")
        name = name.strip("\"'")
        frames = [Frame(arguments[0])] if arguments else self._scope.frames
        if frames:
            names = (each for each in self._names_of_partial(name) if each not in named)
            named = {each: self._scope.find(each, frames) for each in names} | named
        jinja = f"{{% include {literal(name)} %}}"
        if named:
            given = ", ".join(f"{key}={bare(value.jinja)}" for key, value in named.items())
            jinja = f"{{% with {given} %}}{jinja}{{% endwith %}}"
        if not tag.indent:
            return jinja
        text, line = self._new_name("partial"), self._new_name("line")
        indented = f"{{% for {line} in {text}.splitlines(true) %}}{tag.indent}{{{{ {line} }}}}{{% endfor %}}"
        return f"{{% set {text} %}}{jinja}{{% endset %}}{indented}"

    def _names_of_partial(self, name: str) -> list[str]:
        """Return the names that a partial reads, and those that it passes on to its own partials."""
        if name not in self._partials:
            raise Unconvertible("The partial reads this block's value. Include it inside a with that sets its names.")
        if name not in self._partial_names:
            reached = [name]
            for each in reached:
                inner = re.findall(r"""\{\{~?\s*+>\s*+["']?([^\s"'}~]++)""", self._partials[each])
                reached += [other for other in dict.fromkeys(inner) if other in self._partials and other not in reached]
            converted = from_handlebars(
                "".join(self._partials[each] for each in reached), _without_effects(self._scope)
            )
            self._partial_names[name] = converted.names
        return self._partial_names[name]

    def _block(self, block: Tag) -> None:
        ends: list[str] = []
        for branch, following in pairwise(block.branches):
            try:
                opening, names = self._opening(branch) if branch is block or branch.content else (None, [])
            except Unconvertible as error:
                self._writer.give_up(branch.start, branch.end, str(error))
                opening, names = _Opening("if", "true"), []
            if opening and opening.keyword == "if" and ends[-1:] == ["{% endif %}"]:
                jinja = f"{{% elif {opening.expression} %}}"
            else:
                jinja = "" if branch is block else "{% else %}"
                if opening:
                    jinja += f"{{% {opening.keyword} {opening.expression} %}}"
                    ends.append(f"{{% end{opening.keyword} %}}")
            self._writer.tag(jinja, has_own_line=branch.has_own_line)
            with self._inside(opening, names):
                self._write(branch.body)
            self._writer.text(following.before)
        self._writer.tag("".join(reversed(ends)), has_own_line=block.branches[-1].has_own_line)

    @contextmanager
    def _inside(self, opening: _Opening | None, names: Sequence[str]) -> Iterator[None]:
        scope = self._scope
        outer = scope.frames, scope.parameters, scope.depth
        if opening and opening.frame:
            scope.frames = [*scope.frames, opening.frame]
            scope.parameters = scope.parameters | dict(zip(names, opening.parameters, strict=False))
        scope.depth += 1
        yield
        scope.frames, scope.parameters, scope.depth = outer

    def _opening(self, tag: Tag) -> tuple[_Opening, list[str]]:
        """Return how a block or an `else if` starts, and the names after its `as`."""
        parameters = _PARAMETERS.search(tag.content)
        names = parameters[1].split() if parameters else []
        if tag.content.startswith((">", "*")):
            raise Unconvertible("Put the partial's text in a block, and include that.")
        name, arguments, named = self._scope.read(tag.content[: parameters.start()] if parameters else tag.content)
        if name in ("if", "unless", "with", "each") and len(arguments) == 1 and not named:
            opening = self._built_in(name, arguments[0], tag, names)
        elif arguments or named:
            opening = _Opening("if", self._scope.help(name, "condition", arguments, named))
        elif tag.sigil == "^":
            return _Opening("if", f"not {self._scope.path(name).jinja}"), []
        else:
            opening = self._section(self._scope.path(name), tag)
        if tag.sigil == "^":
            raise Unconvertible("Write this block with # and an else.")
        return opening, names

    def _built_in(self, name: str, value: Value, tag: Tag, names: Sequence[str]) -> _Opening:
        if name == "each":
            return self._each(value, tag, names)
        if name == "with":
            return _Opening("if", value.jinja, Frame(value), [value])
        return _Opening("if", f"not {value.jinja}" if name == "unless" else value.jinja)

    def _each(self, value: Value, tag: Tag, names: Sequence[str]) -> _Opening:
        jinja, item = value.jinja, self._new_name("item")
        if value.type == "array":
            return self._loop(value, item)
        if len(names) < 2 and not _uses_key(tag.body):
            key, items = "", f"{item} in ({jinja}.values() if {jinja} is mapping else {jinja} or [])"
        else:
            key = self._new_name("key")
            if value.type == "object":
                items = f"{key}, {item} in ({jinja} or {{}}).items()"
            else:
                items = f"{key} in ({jinja} if {jinja} is mapping else range(({jinja} or []) | length))"
                item = f"{jinja}[{key}]"
        current = Value(item, value.part("additionalProperties"))
        return _Opening("for", items, Frame(current, data=loop_data(key)), [current, Value(key)])

    def _loop(self, value: Value, item: str, *, falls_back: bool = False) -> _Opening:
        current = Value(item, value.part("items"))
        items = f"{value.jinja} or []" if "null" in value.types else value.jinja
        frame = Frame(current, falls_back, loop_data())
        return _Opening("for", f"{item} in {items}", frame, [current, Value("loop.index0")])

    def _section(self, value: Value, tag: Tag) -> _Opening:
        """A section runs once for each item of a list, and once for any other value that is true."""
        jinja, item = value.jinja, self._new_name("item")
        if value.type == "array":
            return self._loop(value, item, falls_back=True)
        if not value.type and tag.body and all(each.content == tag.content and not each.branches for each in tag.body):
            return _Opening("if", jinja)  # It only guards its own value.
        if value.type in (*_SCALARS, "object"):
            return _Opening("if", jinja, Frame(value, falls_back=True))
        is_single = f"{jinja} is mapping or {jinja} is string or {jinja} is not sequence"
        return _Opening(
            "for", f"{item} in ([{jinja}] | select if {is_single} else {jinja})", Frame(Value(item), True, {})
        )

    def _new_name(self, word: str) -> str:
        """Return a name that hides neither a word of the source nor an outer loop's name."""
        if word not in self._free_names:
            names = chain([word], (f"{word}{number}" for number in count(2)))
            self._free_names[word] = list(islice(filterfalse(self._taken.__contains__, names), MAX_NESTING + 1))
        return self._free_names[word][sum(frame.data is not None for frame in self._scope.frames)]


def _uses_key(tags: Sequence[Tag]) -> bool:
    branches = (branch for tag in tags for branch in tag.branches or [tag])
    return any("@key" in branch.content or _uses_key(branch.body) for branch in branches)


def _without_effects(scope: Scope) -> dict[str, Helper]:
    """Return helpers of the same names that write nothing, since an importer's own may keep state."""
    return {name: Helper(helper.kind, lambda call: "") for name, helper in scope.helpers.items()}


def _printed(value: Value) -> str:
    how = {"boolean": " | lower", "array": ' | join(",")'}.get(value.type, "")
    if "null" in value.types:
        return f"{value.jinja}{how} if {value.jinja} is not none"
    return value.jinja + how if how else bare(value.jinja)
