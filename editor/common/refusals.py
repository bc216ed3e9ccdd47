"""Reading an action's ValidationError."""

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.forms.utils import pretty_name

LEVEL_TOO_LOW = "level_too_low"


def level_too_low(message: str) -> ValidationError:
    """Refuse one change that the member's level does not allow. Unlike PermissionDenied, a form can show it."""
    return ValidationError(message, code=LEVEL_TOO_LOW)


def is_about_level(error: ValidationError) -> bool:
    return any(each.code == LEVEL_TOO_LOW for each in ValidationError([error]).error_list)


def described(error: ValidationError) -> str:
    """Return an action's refusal in one line, naming its fields."""
    if not hasattr(error, "error_dict"):
        return " ".join(error.messages)
    return " ".join(
        text if name == NON_FIELD_ERRORS else f"{'URL' if name == 'url' else pretty_name(name)}: {text}"
        for name, texts in error.message_dict.items()
        for text in texts
    )
