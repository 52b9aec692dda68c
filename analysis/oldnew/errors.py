"""The errors that users are meant to read. The command prints them without a traceback."""


class OldnewError(Exception):
    """Something that the user can put right; the message says how."""


class InputError(OldnewError, ValueError):
    """A file, table or setting cannot be used."""


class NotConvergedError(OldnewError, RuntimeError):
    """A fit failed its diagnostics, so it has no results."""


def describe(error: OldnewError | OSError) -> str:
    """The message, without the number that the system gives to its own errors."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
