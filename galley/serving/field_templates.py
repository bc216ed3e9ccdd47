"""Field templates: URLs, header values and the strings of a JSON body. They see only headers and context variables."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from galley.errors import Refused
from renderer import RenderContext, RenderError, Template


class FieldTemplate(NamedTuple):
    where: str
    template: Template

    def render(self, context: RenderContext) -> str:
        try:
            return self.template.render(context)
        except RenderError as error:
            raise Refused(f"{self.where}: {error}") from None


def header_fields(headers: Mapping[str, str] | None, kind: str, owner: str) -> dict[str, FieldTemplate]:
    return {
        name: FieldTemplate(f"{owner}, header {name}", Template(source, kind))
        for name, source in (headers or {}).items()
    }


def map_leaves(value: Any, leaf: type, change: Callable[[Any], Any]) -> Any:
    """Return a copy of a JSON value, with each leaf of this type changed."""
    if isinstance(value, leaf):
        return change(value)
    if isinstance(value, list):
        return [map_leaves(item, leaf, change) for item in value]
    if isinstance(value, dict):
        return {key: map_leaves(item, leaf, change) for key, item in value.items()}
    return value
