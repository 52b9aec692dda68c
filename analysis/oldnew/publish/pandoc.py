"""The pandoc that comes with the package."""

import subprocess
from pathlib import Path

import pypandoc

from oldnew.publish.errors import BuildError


def pandoc(markup: str, *options: str, folder: Path | None = None) -> str:
    """Convert HTML. The paths of its images count from `folder`."""
    done = subprocess.run(
        [pypandoc.get_pandoc_path(), "--from=html", "--wrap=none", *options],
        input=markup,
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise BuildError(f"Pandoc could not convert the pages:\n{done.stderr}")
    return done.stdout
