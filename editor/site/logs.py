import logging
import re

# Of a sign-in link, an invitation and a password reset. An API token has no place in a path.
_SECRET_PATH = re.compile(r"/(sign-in|join|reset)/[^\s'\"]+")


class WithoutLinks(logging.Formatter):
    """Django logs the path of a request that fails, and some paths let whoever has them sign in."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET_PATH.sub(r"/\1/[hidden]", super().format(record))
