"""Galley's template language: parse, render, trace, check and complete. See docs/language.md."""

from .analysis.blocks import blocks_needed
from .analysis.catalog import Catalog, block_name_error, variable_name_error
from .analysis.check import Analysis, Reference
from .analysis.rules import runs_with
from .editing.completion import Completion, complete
from .editing.suggestions import Suggestion, offered, peek
from .evaluation.context import RenderContext
from .evaluation.trace import Piece, Trace, TracedMessage
from .language.builtin_blocks import BUILTIN_BLOCKS, BuiltinBlock
from .language.filters import FILTERS, Filter
from .language.inputs import Inputs
from .language.kinds import KINDS, RUN_KINDS, Kind
from .language.limits import MAX_SOURCE_LENGTH, PastLimit, RenderError
from .language.messages import ROLES, Message
from .language.problems import PROBLEM_CODES, Fix, Problem, ProblemCode, nearest
from .language.syntaxes import GALLEY, JINJA, JINJA_OPTIONS, SYNTAXES
from .language.values import NoRecord, WithUnlisted
from .language.variables import (
    BLOCKS_ROOT,
    BUILTIN_ROOTS,
    FAMILIES,
    FETCHED_ROOT,
    HEADERS_ROOT,
    REQUEST_ROOTS,
    VARIABLES,
    Variable,
)
from .syntax.galley_expressions import filters_in
from .template import Template

__all__ = [
    "BLOCKS_ROOT",
    "BUILTIN_BLOCKS",
    "BUILTIN_ROOTS",
    "FAMILIES",
    "FETCHED_ROOT",
    "FILTERS",
    "GALLEY",
    "HEADERS_ROOT",
    "JINJA",
    "JINJA_OPTIONS",
    "KINDS",
    "MAX_SOURCE_LENGTH",
    "PROBLEM_CODES",
    "REQUEST_ROOTS",
    "ROLES",
    "RUN_KINDS",
    "SYNTAXES",
    "VARIABLES",
    "Analysis",
    "BuiltinBlock",
    "Catalog",
    "Completion",
    "Filter",
    "Fix",
    "Inputs",
    "Kind",
    "Message",
    "NoRecord",
    "PastLimit",
    "Piece",
    "Problem",
    "ProblemCode",
    "Reference",
    "RenderContext",
    "RenderError",
    "Suggestion",
    "Template",
    "Trace",
    "TracedMessage",
    "Variable",
    "WithUnlisted",
    "block_name_error",
    "blocks_needed",
    "complete",
    "filters_in",
    "nearest",
    "offered",
    "peek",
    "runs_with",
    "variable_name_error",
]
