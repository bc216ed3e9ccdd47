"""Warn of valid tags in Galley's syntax that someone who knows Jinja would expect to give something else."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..language.problems import Finding, Fix
from ..language.variables import FETCHED_ROOT
from ..syntax.parser import Tree
from ..syntax.tokens import Token, join_path, unquote
from ..syntax.uses import Use
from .other_tools import use_jinja
from .resolver import Resolver

CODE = "unlike-jinja"
_ESCAPE = re.compile(r"\\(?:(?P<hex>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})|(?P<other>[abfrv0-7]|N\{)|.)")


def unlike_jinja(tree: Tree, resolver: Resolver) -> Iterator[Finding]:
    has_backslashes, has_queries = "\\" in tree.source, False
    for use in tree.uses:
        has_queries = has_queries or use.in_query
        if type(use.path.keys[-1]) is int and not use.in_query and _may_index_a_text(use, tree, resolver):
            name = join_path(use.path.keys[:-1])
            message = (
                f"This is empty if {name} is a text: only a list has items here. If it is a list, give it that type."
            )
            yield Finding(CODE, message, use.start, use.end, use_jinja(tree, use.start))
    for tag in tree.tags if has_backslashes or has_queries else ():
        for token in tag.content.tokens:
            if token.kind == "word" and token.text[0] == '"':
                yield _quoted_field(tag.start, token)
            elif token.kind == "string" and "\\" in token.text:
                yield from _kept_escapes(tree, tag.start + token.start, token.text)


def _may_index_a_text(use: Use, tree: Tree, resolver: Resolver) -> bool:
    """Tell whether an index is into a value that can be a text. One that always is has an error of its own."""
    parent = resolver.resolve(use.path.keys[:-1], use.binding)
    if parent.schema is None or resolver.resolve(use.path.keys, use.binding).schema is None:
        return False
    declared: Any = parent.schema.get("type")
    if declared:
        return isinstance(declared, list) and "string" in declared
    if use.binding and len(parent.keys) == 1 and use.path.root in tree.inputs.examples:
        return isinstance(tree.inputs.examples[use.path.root], str)
    # Parts of untyped JSON are mostly indexed because they are lists.
    return len(parent.keys) == 1 + (parent.keys[0] == FETCHED_ROOT) and "items" not in parent.schema


def _quoted_field(tag_start: int, token: Token) -> Finding:
    start, end, text = tag_start + token.start, tag_start + token.end, unquote(token.text)
    as_json = json.dumps(text, ensure_ascii=False).replace("`", "\\`")
    literal = f"`{as_json}`" if re.search(r"['\\]", text) else f"'{text}'"
    message = f"In JMESPath, {token.text[:40]} names a field. A text has single quotes."
    return Finding(CODE, message, start, end, (Fix("Make it a text", start, end, literal),))


def _kept_escapes(tree: Tree, offset: int, quoted: str) -> Iterator[Finding]:
    for escape in (each for each in _ESCAPE.finditer(quoted) if each.lastgroup):
        start, end = offset + escape.start(), offset + escape.end()
        character = chr(int(escape["hex"][1:], 16)) if escape["hex"] else "\r"
        can_be_typed = character.isprintable() and character not in "\\\"'"
        fixes = (Fix(f"Write {character}", start, end, character),) if can_be_typed else use_jinja(tree, start)
        message = f"{escape[0]} stays as typed. In Galley's syntax, a backslash escapes only n, t, quotes and itself."
        yield Finding(CODE, message, start, end, (*fixes, Fix("Keep as text", start, start, "\\")))
