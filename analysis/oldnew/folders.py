"""Where the package keeps what it can compute again, and how it replaces files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock
from platformdirs import user_cache_path

_DRAFTS = ".draft-" + "[0-9a-f]" * 16
# Another run holds the lock, or the file system has none.
_NO_LOCK = (OSError, NotImplementedError)


def cache_folder() -> Path:
    """The folder in `OLDNEW_CACHE`, or else the user's cache folder."""
    return Path(os.environ.get("OLDNEW_CACHE") or user_cache_path("oldnew"))


def is_litter(path: Path) -> bool:
    """Whether macOS or Windows left this file in a folder that it has shown."""
    return path.name in (".DS_Store", "Thumbs.db", "desktop.ini") or path.name.startswith("._")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` in one step, and only if all went well."""
    with scratch_in(path.parent) as scratch:
        draft = scratch / path.name
        try:
            yield draft
        except OSError as error:
            if error.errno and not error.filename:  # A full disk names no file.
                error.filename = str(path)
            raise
        draft.replace(path)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden folder that goes at the end. Those that killed runs left in `folder` go first.

    A run holds a lock for as long as its folder exists, and the system releases a dead run's locks.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for other in list(folder.glob(_DRAFTS)):
        with suppress(*_NO_LOCK):
            with _lock(other):
                shutil.rmtree(other, ignore_errors=True)
            other.with_suffix(".lock").unlink()
    scratch = folder / f".draft-{uuid4().hex[-16:]}"
    try:
        with ExitStack() as held:
            with suppress(*_NO_LOCK):
                held.enter_context(_lock(scratch))
            held.callback(shutil.rmtree, scratch, ignore_errors=True)
            scratch.mkdir()
            yield scratch
    except OSError as error:
        # A message should name the file that the user asked for, and not its draft.
        if isinstance(error.filename, str):
            error.filename = error.filename.replace(scratch.name + os.sep, "")
        raise
    finally:
        with suppress(OSError):
            scratch.with_suffix(".lock").unlink()


def _lock(scratch: Path) -> FileLock:
    return FileLock(scratch.with_suffix(".lock"), timeout=0)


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
