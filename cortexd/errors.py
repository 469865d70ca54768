"""The failures that a caller can act on. Each message names the cause and the fix."""

"""Shown to the user as it is, without a traceback."""


class CortexdError(Exception):
    """Shown to the person as it is, without a traceback."""

    status = 500
    exit_code = 2


class BadInputError(CortexdError):
    """A request or an argument is wrong."""

    status = 400


class BadConfigError(CortexdError):
    """The config file cannot be applied."""

    status = 422
    exit_code = 78


class UnavailableError(CortexdError):
    """The daemon, or something that it needs, did not answer in time."""

    status = 503
    exit_code = 3


class UnreadableError(BadInputError):
    """A file or folder cannot be read. The message is the reason, without the path."""


class TooLargeError(UnreadableError):
    """The file is past the limit for its use."""


class MissingError(UnreadableError):
    """Nothing is at the path."""
