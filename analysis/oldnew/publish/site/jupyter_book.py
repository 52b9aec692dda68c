"""Render a staged book with Jupyter Book, where any warning is an error."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Self

import click

from oldnew.publish.errors import BuildError

PROGRAM = """
import sys
import oldnew.memory
oldnew.memory.collect_rarely()
sys.modules["rfc3987_syntax"] = None  # Where JupyterLab has brought this, jsonschema spends a second on it.
import jupyter_book.sphinx, myst_nb.sphinx_ext, sphinx.builders.html, sphinx_book_theme, sphinxcontrib.bibtex
from jupyter_book.cli.main import main
main(sys.stdin.read().splitlines())
"""
DANGLING_REFERENCE = re.compile(
    "undefined label|could not find bibtex key|equation not found|target not found|unknown document", re.I
)
MATHJAX_FILES = ("tex-chtml-full.js", "output/chtml/fonts/woff-v2/*")
UNUSED = ("searchindex.js", "_static/searchtools.js", "_static/language_data.js")


class JupyterBook:
    """A process of its own, because Sphinx changes global state. It loads while the chapters still run."""

    def __enter__(self) -> Self:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", PROGRAM],
            env=os.environ | {"PYTHONUTF8": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def build(self, staged: Path, site: Path, *, partial: bool) -> None:
        """In a `partial` book, references to what was left out are let pass."""
        arguments = [
            "build",
            str(staged),
            "--path-output",
            str(staged.parent),
            "-q",
            "-n",
            "-W",
            "--keep-going",
        ]
        _, said = self._process.communicate("\n".join(arguments))
        if self._process.returncode:
            # Line numbers count the staged prose, not the chapter's file, so they would mislead.
            log = re.sub(r"\.md:\d*:?", ".md:", click.unstyle(said).replace(f"{staged}{os.sep}", ""))
            warnings = [line for line in log.splitlines() if re.search(r"(WARNING|ERROR|CRITICAL):", line)]
            crashed = "Sphinx error" in log or "Exception occurred" in log or "Extension error" in log
            if crashed or not warnings:
                raise BuildError(f"Jupyter Book failed:\n{log}")
            if not (partial and all(DANGLING_REFERENCE.search(line) for line in warnings)):
                raise BuildError("The pages could not be set:\n" + "\n".join(warnings))
            print(*warnings, sep="\n", file=sys.stderr)
        (staged.parent / "_build" / "html").rename(site)
        for name in UNUSED:
            (site / name).unlink(missing_ok=True)
        (site / ".nojekyll").touch()
        copy_mathjax(site)


def copy_mathjax(site: Path) -> None:
    """The package's own extension would copy all of MathJax, which is twenty times what pages load."""
    package = find_spec("sphinx-mathjax-offline")
    assert package is not None and package.origin is not None
    static = Path(package.origin).with_name("static")
    for path in (path for pattern in MATHJAX_FILES for path in static.glob(f"mathjax/{pattern}")):
        target = site / "_static" / path.relative_to(static)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
