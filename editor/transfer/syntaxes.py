"""The syntaxes in which an import can read .md and .txt files."""

from renderer import SYNTAXES

MUSTACHE, PYTHON = "mustache", "python"
TEXT_SYNTAXES = {**SYNTAXES, MUSTACHE: "Mustache or Handlebars", PYTHON: "Python format string"}
