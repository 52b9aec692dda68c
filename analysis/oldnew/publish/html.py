"""Render a staged book with Jupyter Book, where any warning is an error."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click

from oldnew.publish.errors import BuildError

# In a process of its own, because Sphinx changes global state.
JUPYTER_BOOK = [
    *(sys.executable, "-c"),
    "import oldnew.memory; oldnew.memory.collect_rarely(); from jupyter_book.cli.main import main; main()",
]
DANGLING_REFERENCE = re.compile(
    "undefined label|could not find bibtex key|equation not found|target not found|unknown document"
    r"|page\.text\(build\.",
    re.I,
)


def render_html(staged: Path, target: Path, *, partial: bool) -> None:
    """Write the site to `target`. In a `partial` book, references to what was left out are let pass."""
    options = ["--path-output", str(target.parent), "-q", "-n", "-W", "--keep-going"]
    done = subprocess.run(
        [*JUPYTER_BOOK, "build", str(staged), *options],
        cwd=target.parent,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        # Line numbers count the staged prose, not the chapter's file, so they would mislead.
        log = re.sub(r"\.md:\d*:?", ".md:", click.unstyle(done.stderr).replace(f"{staged}{os.sep}", ""))
        warnings = [line for line in log.splitlines() if re.search(r"(WARNING|ERROR|CRITICAL):", line)]
        crashed = "Sphinx error" in log or "Exception occurred" in log or "Extension error" in log
        if crashed or not warnings:
            raise BuildError(f"Jupyter Book failed:\n{log}")
        if not (partial and all(DANGLING_REFERENCE.search(line) for line in warnings)):
            raise BuildError("The pages could not be set:\n" + "\n".join(warnings))
        print(*warnings, sep="\n", file=sys.stderr)
    (target.parent / "_build" / "html").rename(target)
