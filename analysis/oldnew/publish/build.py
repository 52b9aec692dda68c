"""From a folder of chapters to a site, a PDF and a folder of results."""

import datetime
import platform
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from oldnew.publish.book import read_book
from oldnew.publish.html import render_html
from oldnew.publish.install import install, is_current, refuse_foreign
from oldnew.publish.provenance import PACKAGE, commit, digest, duration, folder_digest, versions
from oldnew.publish.schedule import run_chapters
from oldnew.publish.settings import Edition, Execution
from oldnew.publish.stage import stage


@dataclass(frozen=True)
class Site:
    """Where a build lies, and which chapters it had to execute."""

    index: Path
    pdf: Path | None
    results: Path
    executed: tuple[str, ...]


def build(
    source: Path | str,
    output: Path | str,
    *,
    parameters: Mapping[str, Any] | None = None,
    inputs: str = "",
    stamp: str | None = None,
    banner: str | None = None,
    facts: Mapping[str, object] | None = None,
    seconds_before: float = 0.0,
    title: str | None = None,
    pdf_name: str | None = "book.pdf",
    notebook_parameters: Mapping[str, Any] | None = None,
    only: Sequence[str] | None = None,
    ignore_package_edits: bool = False,
    time_limit: float = 900,
    allow_warnings: bool = False,
) -> Site:
    """Execute the chapters that have changed, and set the book.

    Parameters
    ----------
    source
        The folder that holds ``_config.yml`` and ``_toc.yml``. Cells run in it.
    output
        Receives ``html/``, ``results/`` and the PDF, and only once all three are complete. Executed chapters
        are kept in its ``.cache``.
    parameters
        For each chapter's parameters cell. A `Path` reaches the cells as a string and is never published.
    inputs
        A digest of all else that the cells read, such as data and fits.
    stamp, banner
        A word for every figure and PDF page, and a sentence for every web page and the title page.
    facts
        Values that prose can glue as ``build.<name>``. A change in them executes nothing.
    seconds_before
        The time that the caller's computations took, which counts towards ``build.run_time``.
    title
        In the place of the one in ``_config.yml``.
    pdf_name
        None makes no PDF.
    notebook_parameters
        What the notebooks to download hold in the place of a `Path`. By default, the chapter's own value.
    only
        The only chapters to build, with loose references let pass.
    ignore_package_edits
        Reuse executed chapters although the package has changed. For a look at a draft, never for results.
    time_limit
        In seconds, for each chapter.
    allow_warnings
        Log what a cell writes to standard error, instead of failing.

    Raises
    ------
    BuildError
        If a cell fails or prints, or the prose asks for a value, label or citation that is missing.

    Examples
    --------
    >>> build(".", "_build", parameters={"data": Path("data/raw"), "seed": 1}).index  # doctest: +SKIP
    """
    source, output = Path(source).resolve(), Path(output).resolve()
    book = read_book(source, only=only)
    refuse_foreign(output, ["html/index.html", *filter(None, [pdf_name])])
    given = {name: v.resolve() if isinstance(v, Path) else v for name, v in (parameters or {}).items()}
    public = {name: value for name, value in given.items() if not isinstance(value, Path)}
    tools = digest(platform.python_version(), versions())
    package = None if ignore_package_edits else folder_digest(PACKAGE, leave_out=("theme",))
    key = digest(tools, package, given, inputs, stamp, allow_warnings)
    how = Execution(source, given, stamp, key, output / ".cache", time_limit, allow_warnings)
    outcomes, executed = run_chapters(book, how)

    title = title or book.config["title"]
    known = {"title": title, "commit": commit(source), "python": platform.python_version()}
    edition = Edition(
        title=title,
        subtitle=book.config.get("subtitle"),
        author=book.config.get("author", ""),
        stamp=stamp,
        banner=banner or (f"This edition is {stamp}." if stamp else None),
        facts={f"build.{name}": str(value) for name, value in (known | public | dict(facts or {})).items()},
        parameters=public | dict(notebook_parameters or {}),
        pdf_name=pdf_name,
        partial=only is not None,
    )
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output, prefix=".building-") as scratch:
        # The date and the run time are left out of the key: alone, they are no reason to set the book again.
        stage(book, outcomes, edition, Path(scratch, "undated"))
        key = digest(tools, folder_digest(PACKAGE), folder_digest(Path(scratch, "undated")))
        if not is_current(output, key):
            seconds = seconds_before + sum(outcome.seconds for outcome in outcomes.values())
            today = datetime.date.today()
            timing = {"build.date": f"{today.day} {today:%B %Y}", "build.run_time": duration(seconds)}
            edition = replace(edition, facts=timing | dict(edition.facts))
            stage(book, outcomes, edition, Path(scratch, "staged"))
            install(render(Path(scratch, "staged"), edition), output, key)
    pdf = output / pdf_name if pdf_name else None
    return Site(output / "html" / "index.html", pdf, output / "results", tuple(executed))


def render(staged: Path, edition: Edition) -> Path:
    """Set the staged book, and return the folder that holds the site, the results and the PDF."""
    print("  setting the pages", file=sys.stderr)
    site, finished = staged.with_name("html"), staged.with_name("finished")
    (staged / "public" / "results").mkdir(parents=True, exist_ok=True)
    render_html(staged, site, partial=edition.partial)
    shutil.copytree(site / "results", finished / "results")
    if edition.pdf_name:
        from oldnew.publish.pdf import render_pdf

        render_pdf(staged, site, finished / edition.pdf_name)
        shutil.copyfile(finished / edition.pdf_name, site / edition.pdf_name)
    site.rename(finished / "html")
    return finished
