"""From a folder of chapters to a site, a PDF and a folder of results."""

import datetime
import platform
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from oldnew.publish.book import Book, read_book
from oldnew.publish.execution.schedule import run_chapters
from oldnew.publish.formats.manuscript import manuscript
from oldnew.publish.formats.notebook import write_notebooks
from oldnew.publish.formats.pdf import write_pdf
from oldnew.publish.formats.word import write_word
from oldnew.publish.install import install, is_current, refuse_foreign
from oldnew.publish.protocol import Outcome
from oldnew.publish.provenance import commit, digest, duration, folder_digest, repository, versions
from oldnew.publish.python_source import Packages, package_folder
from oldnew.publish.settings import THEME, Execution, Imprint
from oldnew.publish.site.articles import finish_articles
from oldnew.publish.site.jupyter_book import JupyterBook
from oldnew.publish.site.sources import SourcePages
from oldnew.publish.stage import included_files, stage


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
    word_name: str | None = None,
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
        Receives ``html/``, ``results/`` and the documents, and only once all are complete. Executed chapters
        are kept in its ``.cache``.
    parameters
        For ``page.parameters``. A `Path` reaches the cells as a string and is never published.
    inputs
        A digest of all else that the cells read, such as data and fits.
    stamp, banner
        A word for every figure and PDF page, and a sentence for every web page and the title page.
    facts
        Values that prose has as ``build.<name>``. A change in them executes nothing.
    seconds_before
        The time that the caller's computations took, which counts towards ``build.run_time``.
    title
        In the place of the one in ``_config.yml``.
    pdf_name, word_name
        The documents to write, if any.
    notebook_parameters
        What the notebooks to download hold in the place of a `Path`. By default they leave it out.
    only
        The only chapters to build, with loose references let pass.
    ignore_package_edits
        Reuse executed chapters although a package has changed. For a look at a draft, never for results.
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
    refuse_foreign(output, ["html/index.html", *filter(None, [pdf_name, word_name])])
    given = {name: v.resolve() if isinstance(v, Path) else v for name, v in (parameters or {}).items()}
    public = {name: value for name, value in given.items() if not isinstance(value, Path)}
    title = title or book.config["title"]
    known = {
        "title": title,
        "commit": commit(source),
        "repository": book.config.get("repository", {}).get("url") or repository(source),
        "python": platform.python_version(),
    }
    imprint = Imprint(
        title=title,
        subtitle=book.config.get("subtitle"),
        author=book.config.get("author", ""),
        stamp=stamp,
        banner=banner or (f"This edition is {stamp}." if stamp else None),
        facts=known | public | dict(facts or {}),
        parameters=public | dict(notebook_parameters or {}),
        pdf_name=pdf_name,
        word_name=word_name,
        partial=only is not None,
    )
    with JupyterBook() as jupyter_book:
        tools = digest(platform.python_version(), versions())
        code = [folder_digest(package_folder(name), leave_out=(THEME.name,)) for name in book.packages]
        key = digest(tools, None if ignore_package_edits else code, given, inputs, stamp, allow_warnings)
        how = Execution(source, given, stamp, key, output / ".cache", time_limit, allow_warnings)
        outcomes, executed = run_chapters(book, how)

        # The date and the run time are not in the key: alone, they are no reason to set the book again.
        key = digest(tools, code, key_of_pages(book, outcomes, imprint))
        if not is_current(output, key):
            seconds = seconds_before + sum(outcome.seconds for outcome in outcomes.values())
            today = datetime.date.today()
            timing = {"date": f"{today.day} {today:%B %Y}", "run_time": duration(seconds)}
            imprint = replace(imprint, facts=timing | dict(imprint.facts))
            output.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=output, prefix=".building-") as scratch:
                install(set_pages(book, outcomes, imprint, jupyter_book, Path(scratch)), output, key)
    pdf = output / pdf_name if pdf_name else None
    return Site(output / "html" / "index.html", pdf, output / "results", tuple(executed))


def key_of_pages(book: Book, outcomes: Mapping[str, Outcome], imprint: Imprint) -> str:
    files = [(book.folder / name).read_bytes() for name in included_files(book)]
    results = {name: outcome.key for name, outcome in outcomes.items()}
    return digest(asdict(book), files, results, asdict(imprint), folder_digest(THEME))


def set_pages(
    book: Book, outcomes: Mapping[str, Outcome], imprint: Imprint, jupyter_book: JupyterBook, scratch: Path
) -> Path:
    """Returns the folder that holds the site, the results and the documents."""
    print("  setting the pages", file=sys.stderr)
    staged, site, finished = scratch / "staged", scratch / "html", scratch / "finished"
    stage(book, outcomes, imprint, staged)
    jupyter_book.build(staged, site, partial=imprint.partial)
    for folder in (site, finished):
        shutil.copytree(staged / "results", folder / "results")
    sources = SourcePages(Packages(book.packages))
    articles = finish_articles(site, book, outcomes, imprint, sources)
    # The PDF takes longest, and pandoc and Typst work on it while Python does the rest.
    with ThreadPoolExecutor() as pool:
        jobs = []
        if name := imprint.pdf_name:
            text = manuscript(articles, book, imprint.title)
            jobs.append(pool.submit(write_pdf, text, book, imprint, site, finished / name))
        if name := imprint.word_name:
            jobs.append(pool.submit(write_word, articles, imprint, site, finished / name))
        write_notebooks(articles, book, outcomes, imprint, site)
        sources.write_pages(site)
        for job in jobs:
            job.result()
    for name in filter(None, [imprint.pdf_name, imprint.word_name]):
        shutil.copyfile(finished / name, site / name)
    site.rename(finished / "html")
    return finished
