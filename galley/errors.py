"""The errors that a render or a file can raise. Each message names its cause."""


class Refused(Exception):
    """The request is wrong."""


class NotFound(Refused):
    """The request names something that is not there."""


class BadInput(Exception):
    """A file cannot be read. The message starts with where: the file, and its line or its row and column."""
