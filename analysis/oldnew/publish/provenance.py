"""What a result was made with: for cache keys and for a colophon."""

import hashlib
import json
import re
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

# A remote anywhere else may be a private one, whose name a page must not give away.
PUBLIC_REMOTE = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)(?::\d+/|[:/])([\w./-]+?)(?:\.git)?/?"
)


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
    if not _is_checked_out(folder):
        return f"none (oldnew {metadata.version('oldnew')})"
    edited = _git(folder, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
    return _git(folder, "rev-parse", "--short=12", "HEAD") + (" with uncommitted changes" if edited else "")


def repository(folder: Path) -> str | None:
    """The web address of the checkout's remote, if that is on a public host."""
    remotes = _git(folder, "remote").split() if _is_checked_out(folder) else []
    for remote in sorted(remotes, key=lambda name: name != "origin"):
        if found := PUBLIC_REMOTE.fullmatch(_git(folder, "config", f"remote.{remote}.url")):
            return f"https://{found[1]}/{found[2]}"
    return None


def _is_checked_out(folder: Path) -> bool:
    return bool(_git(folder, "ls-files", "_toc.yml"))


def _git(folder: Path, *arguments: str) -> str:
    try:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""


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
