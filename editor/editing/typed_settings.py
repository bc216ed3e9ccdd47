"""Settings as they are being typed, which need not be valid yet."""

from editor.models.fields import cleaned
from galley.records.versions import SETTINGS, Settings
from galley.serving.caches import MEGABYTE, remembered
from galley.text import json_text, schemas
from renderer import JINJA


@remembered(2 * MEGABYTE)
def fault_of(name: str, text: str) -> str:
    """Return why a setting could not be saved as it is typed, or "" if it could."""
    try:
        cleaned(SETTINGS[name], text)
    except ValueError as error:
        return str(error)
    return ""


@remembered(2 * MEGABYTE)
def can_render_with(inputs: str) -> bool:
    """Tell whether typed inputs are a schema at all. A half-typed example in them stops no render."""
    try:
        schema = json_text.parse(inputs)
        schemas.check_schema({} if schema is None else schema)
    except ValueError:
        return False
    return not isinstance(schema, bool)


def to_render_with(typed: Settings, saved: Settings) -> Settings:
    """Return the typed settings, with the saved one in place of any that is left out or cannot be used."""
    settings = saved | typed
    if settings["syntax"] != JINJA:
        settings["options"] = ""
    if not can_render_with(settings["inputs"]):
        settings["inputs"] = saved["inputs"]
    return settings
