import logging
import re

# The paths that hold a secret: sign-in links, invitations and password resets.
_SECRET_PATH = re.compile(r"/(sign-in|join|reset)/[^\s'\"]+")


def shorten_refusals(record: logging.LogRecord) -> bool:
    """Drop the traceback of a request that Django refused, such as one that is too large: Galley did not fail."""
    if record.name.startswith("django.security."):
        record.exc_info = None
    return True


class WithoutLinks(logging.Formatter):
    """Hides the secret in a logged path: Django logs failed requests, and some paths sign their holder in."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET_PATH.sub(r"/\1/[hidden]", super().format(record))
