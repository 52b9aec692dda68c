"""What a result was made with: for cache keys and for a colophon."""

import hashlib
import json
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
THEME = PACKAGE / "publish" / "theme"


def versions(*names: str) -> dict[str, str]:
    """The installed versions of the named distributions, or of all if none is named.

    Examples
    --------
    >>> list(versions("oldnew", "numpy"))
    ['oldnew', 'numpy']
    """
    if names:
        return {name: metadata.version(name) for name in names}
    found = (distribution.metadata for distribution in metadata.distributions())
    return {fields["Name"]: fields["Version"] for fields in found if "Name" in fields}


def commit(folder: Path) -> str:
    """The commit at which the folder's ``_toc.yml`` is checked out, and whether anything was edited."""

    def git(*arguments: str) -> str:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    try:
        git("ls-files", "--error-unmatch", "_toc.yml")
        edited = git("--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
        return git("rev-parse", "--short=12", "HEAD") + (" with uncommitted changes" if edited else "")
    except (OSError, subprocess.CalledProcessError):
        return f"none (oldnew {metadata.version('oldnew')})"


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:24]


def folder_digest(folder: Path, *, leave_out: tuple[str, ...] = ()) -> str:
    """A digest of the names and contents of the files, but for those under a folder named in `leave_out`."""
    files = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return digest(
        {
            name.as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for name, path in files.items()
            if not {"__pycache__", *leave_out} & set(name.parts)
        }
    )


def duration(seconds: float) -> str:
    """A run time as a reader would say it.

    Examples
    --------
    >>> duration(41.2), duration(605), duration(7500)
    ('41 s', '10 min 5 s', '2 h 5 min')
    """
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
