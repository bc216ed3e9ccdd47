"""A render's request as code to copy. Whatever its values hold, they stay data."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

# Linux takes at most 128 KiB in one argument of a program.
_LONGEST_ARGUMENT = 100_000
_LARGEST_EXACT_IN_JAVASCRIPT = 2**53
# Marks a variable's name in JSON text, which never holds this character itself.
_MARK = "\0"


@dataclass(frozen=True)
class FromEnvironment:
    """A header whose value the caller has in an environment variable."""

    header: str

    @property
    def name(self) -> str:
        # The prefix keeps a header such as "path" from sending an unrelated variable.
        return f"HEADER_{re.sub('[^A-Z0-9]', '_', self.header.upper())}"


def curl(url: str, body: Mapping[str, Any]) -> str:
    text = _json_with(body, shlex.quote, r"""'"'"$(printf %s "${}" | sed 's/["\\]/\\&/g')"'"'""")
    lines = [
        f"curl {shlex.quote(url)}",
        '--header "Authorization: Bearer $GALLEY_TOKEN"',
        "--header 'Content-Type: application/json'",
    ]
    if len(text.encode()) > _LONGEST_ARGUMENT:
        return f"printf %s {text} | " + " \\\n  ".join([*lines, "--data-binary @-"])
    return " \\\n  ".join([*lines, f"--data {text}"])


def python(base_url: str, body: Mapping[str, Any], result: str) -> str:
    def leaf(value: Any) -> str:
        if isinstance(value, FromEnvironment):
            return f'os.environ.get("{value.name}")'
        return _json(value) if isinstance(value, str) else repr(value)

    options = {key: value for key, value in body.items() if key not in ("template", "label")}
    arguments = "".join(f"    {key}={_literal(value, leaf, '    ', 1)},\n" for key, value in options.items())
    return f"""\
import os

from galley import Client

galley = Client({leaf(base_url)}, os.environ["GALLEY_TOKEN"], label={leaf(body["label"])})
rendered = galley.render(
    {leaf(body["template"])},
{arguments})
print(rendered.{result})"""


def typescript(url: str, body: Mapping[str, Any], result: str) -> str:
    def leaf(value: Any) -> str:
        return f"process.env.{value.name}" if isinstance(value, FromEnvironment) else _json(value)

    if any(_changed_by_javascript(body)):
        sent = f"`{_json_with(body, _in_backticks, '${JSON.stringify(process.env.{} ?? null)}')}`"
    else:
        sent = f"JSON.stringify({_literal(body, leaf, '  ', 1)})"
    return f"""\
const response = await fetch({_json(url)}, {{
  method: "POST",
  headers: {{
    Authorization: `Bearer ${{process.env.GALLEY_TOKEN}}`,
    "Content-Type": "application/json",
  }},
  body: {sent},
}});
if (!response.ok) throw new Error(await response.text());
const rendered = await response.json();
console.log(rendered.{result});"""


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _literal(value: Any, leaf: Callable[[Any], str], indent: str = "  ", depth: int = 0) -> str:
    """Lay out mappings and lists as JSON, Python and JavaScript all write them."""
    if isinstance(value, Mapping):
        brackets, items = "{}", [f"{_json(key)}: {_literal(value[key], leaf, indent, depth + 1)}" for key in value]
    elif isinstance(value, list):
        brackets, items = "[]", [_literal(item, leaf, indent, depth + 1) for item in value]
    else:
        return leaf(value)
    lines = ",".join(f"\n{indent * (depth + 1)}{item}" for item in items)
    return f"{brackets[0]}{lines}\n{indent * depth}{brackets[1]}" if items else brackets


def _json_with(body: Mapping[str, Any], quoted: Callable[[str], str], variable: str) -> str:
    """Return the body as quoted JSON text, with the code in `variable` where the environment gives a value."""

    def leaf(value: Any) -> str:
        return f"{_MARK}{value.name}{_MARK}" if isinstance(value, FromEnvironment) else _json(value)

    parts = enumerate(_literal(body, leaf).split(_MARK))
    return "".join(variable.replace("{}", part) if place % 2 else quoted(part) for place, part in parts)


def _in_backticks(text: str) -> str:
    return re.sub(r"[\\`$]", r"\\\g<0>", text)


def _changed_by_javascript(value: Any) -> Iterator[bool]:
    """An object puts whole-number keys first and drops __proto__, and a number loses its .0 or its last digits."""
    if isinstance(value, Mapping):
        yield any(key.isdecimal() or key == "__proto__" for key in value)
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _changed_by_javascript(item)
    elif isinstance(value, int | float):
        yield abs(value) > _LARGEST_EXACT_IN_JAVASCRIPT or (isinstance(value, float) and value.is_integer())
