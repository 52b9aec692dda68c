"""The one error that a build raises."""

from oldnew.errors import OldnewError


class BuildError(OldnewError, RuntimeError):
    """A book could not be built; what was built before is untouched."""
