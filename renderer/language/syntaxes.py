"""The two syntaxes that a template can be written in."""

from collections.abc import Collection

GALLEY, JINJA = "galley", "jinja"
SYNTAXES = {GALLEY: "Galley", JINJA: "Jinja"}
# Jinja's own settings, which a template in that syntax can turn on.
JINJA_OPTIONS = {
    "trim_blocks": "Drop the line end after a statement",
    "lstrip_blocks": "Drop the indent before a statement",
    "keep_trailing_newline": "Keep the last line end",
}


def require_syntax(syntax: str, options: Collection[str]) -> None:
    if syntax not in SYNTAXES:
        raise ValueError(f"{syntax!r} is not a syntax. The syntaxes are {', '.join(SYNTAXES)}.")
    if unknown := [option for option in options if option not in JINJA_OPTIONS]:
        raise ValueError(f"{unknown[0]!r} is not an option. The options are {', '.join(JINJA_OPTIONS)}.")
    if options and syntax != JINJA:
        raise ValueError(f"{', '.join(options)} can be turned on only in Jinja syntax.")
