"""A message names the file and the cause, and never quotes a document."""


class Error(Exception):
    """`code` is the command line's exit code."""

    code = 1


class UsageError(Error, ValueError):
    code = 2


class InputError(Error):
    code = 3


class PasswordError(Error):
    code = 4


class ModelError(Error):
    code = 5


class VerificationError(Error):
    code = 7


class IncompleteWarning(UserWarning):
    """There is a result, but text may be missing from it."""


class ReviewWarning(UserWarning):
    """A person should look at a redacted file."""


def error_of(code: int, message: str) -> Error:
    kinds = (UsageError, InputError, PasswordError, ModelError, VerificationError)
    return next((kind for kind in kinds if kind.code == code), Error)(message)
