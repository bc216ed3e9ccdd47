"""Why a value is empty in an opened capture. No stored record is to blame for that."""

from collections.abc import Sequence

from editor.editing.preview_context import PreviewContext
from galley.serving.captures import was_left_out
from renderer import Problem


def is_left_out(preview: PreviewContext, name: str) -> bool:
    """Tell whether a name is a fetched value that the opened capture did not keep, and that nothing stands in for."""
    if not preview.captured or name.partition(".")[0] in preview.inputs_used:
        return False
    fetched = preview.store.declarations.context_variables_in([name])
    return bool(fetched - preview.typed_context_variables) and was_left_out(preview.captured, name)


def empty_in_capture(preview: PreviewContext, problems: Sequence[Problem]) -> Sequence[Problem]:
    """Return a render's `empty-value` warnings, with the capture as their reason if one is open."""
    if not preview.captured:
        return problems
    return [each._replace(message=_message(preview, each)) for each in problems]


def _message(preview: PreviewContext, problem: Problem) -> str:
    name = problem.name
    if is_left_out(preview, name):
        return f"{name} is not in this capture, which keeps only the fetched values that its templates used."
    if preview.store.declarations.context_variables_in([name]) or name.partition(".")[0] in preview.inputs_used:
        return problem.message
    return f"{name} is empty: the captured render had no value for it."
