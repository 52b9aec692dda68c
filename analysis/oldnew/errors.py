"""The errors that users are meant to read. The command prints them without a traceback."""


class OldnewError(Exception):
    """Something that the user can put right; the message says how."""


class InputError(OldnewError, ValueError):
    """A file, table or setting cannot be used."""


class NotConvergedError(OldnewError, RuntimeError):
    """A fit failed its diagnostics, so it has no results."""
