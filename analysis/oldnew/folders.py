"""Where the package keeps what it can compute again, and how it replaces a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The folder in `OLDNEW_CACHE`, or else the user's cache folder."""
    return Path(os.environ.get("OLDNEW_CACHE") or user_cache_path("oldnew"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` in one step, and only if all went well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)
