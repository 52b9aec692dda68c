"""The verbs of the command, for Python. The top-level namespace loads each when it is first used."""
