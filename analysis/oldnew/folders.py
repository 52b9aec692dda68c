"""Where the package keeps what it can compute again, and how it replaces files."""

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


def swap(folder: Path, draft: Path, names: list[str]) -> None:
    """Replace these entries of `folder` by those of `draft`, a scratch folder that takes the old ones, or none.

    All the old entries leave before a new one arrives, and the first name is there whenever another is.
    """
    old = draft / ".replaced"
    old.mkdir()
    moves = [(folder / name, old / name) for name in reversed(names) if (folder / name).exists()]
    moves += [(draft / name, folder / name) for name in names if (draft / name).exists()]
    try:
        for source, target in moves:
            source.rename(target)
    except BaseException:
        for source, target in reversed(moves):
            if target.exists() and not source.exists():
                target.rename(source)
        raise
