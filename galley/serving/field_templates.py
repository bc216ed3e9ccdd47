"""Field templates: URLs, header values and the strings of a JSON body. They see only headers and context variables."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from galley.errors import Refused
from renderer import Catalog, RenderContext, RenderError, Template

MASK = "••••••"
HEADER_NAME = r"[A-Za-z0-9_-]+"
# Read by the header form's script too, so it keeps to what both kinds of regular expression share.
CREDENTIAL_NAMES = r"auth(?!or(?!i[sz]))|token|secret|passw|cookie|credential|signature|jwt|key(?![a-z])"


class FieldTemplate(NamedTuple):
    where: str
    template: Template

    def render(self, context: RenderContext) -> str:
        try:
            return self.template.render(context)
        except RenderError as error:
            raise Refused(f"{self.where}: {error}") from None

    def errors(self, catalog: Catalog) -> Iterator[str]:
        return (f"{self.where}: {each.message}" for each in self.template.check(catalog) if each.severity == "error")


def looks_like_a_credential(header: str) -> bool:
    return bool(re.search(CREDENTIAL_NAMES, header.lower()))


def check_holds_no_key(name: str, source: str, *, is_header: bool = False) -> None:
    """Raise ValueError for a key typed into a field. But for a plain header, the text must look like one too."""
    outside_tags = re.sub(r"\{[{%].*?[%}]\}", " ", source[:2000])
    is_key = re.search(r"(?=[\w+/=.-]*\d)[\w+/=.-]{16,}", outside_tags) or (
        is_header and source and outside_tags == source[:2000]
    )
    if is_key and looks_like_a_credential(name):
        raise ValueError(
            f"{name} would be stored for anyone in the team to read. Use a stored credential, or a secret header."
        )


def read_header_lines(text: str) -> dict[str, str]:
    """Lines of `Name: template`. Raises ValueError with a message for the writer."""
    headers: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        if not (match := re.fullmatch(rf"\s*({HEADER_NAME})\s*:(.*)", line)):
            raise ValueError(f"Line {number} is not a header. Write each as Name: value.")
        if match[1].lower() in map(str.lower, headers):
            raise ValueError(f"Line {number} repeats the header {match[1]}.")
        headers[match[1]] = match[2].strip()
    return headers


def header_fields(headers: Mapping[str, str] | None, kind: str, owner: str) -> dict[str, FieldTemplate]:
    return {
        name: FieldTemplate(f"{owner}, header {name}", Template(source, kind))
        for name, source in (headers or {}).items()
    }


def map_leaves(value: Any, leaf: type, change: Callable[[Any], Any]) -> Any:
    """A copy of a JSON value, with each leaf of this type changed."""
    if isinstance(value, leaf):
        return change(value)
    if isinstance(value, list):
        return [map_leaves(item, leaf, change) for item in value]
    if isinstance(value, dict):
        return {key: map_leaves(item, leaf, change) for key, item in value.items()}
    return value
