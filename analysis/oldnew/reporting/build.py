"""From an experiment to a folder with its report."""

from collections.abc import Sequence
from pathlib import Path

from oldnew.data.experiment import Experiment
from oldnew.inference.runner import Runner
from oldnew.output import output_folder
from oldnew.publish.build import build
from oldnew.reporting.analysis import FILES, run_analysis
from oldnew.reporting.settings import Settings
from oldnew.reporting.steps import covariate_names

CHAPTERS = Path(__file__).with_name("chapters")
PDF, WORD = "report.pdf", "report.docx"


def write_report(
    experiment: Experiment,
    settings: Settings,
    out: Path | str,
    *,
    along: Sequence[str] | str | None,
    title: str | None,
    runner: Runner,
) -> Path:
    """Fit first, and then set the pages from the saved fits. Returns the web page."""
    names = covariate_names(experiment, along)
    inputs = settings.inputs(experiment.counts) | {"along": "[]"}
    with output_folder(out, (*FILES, "html", "results", PDF, WORD), inputs) as draft:
        run_analysis(experiment, settings, names, runner, draft)
        set_pages(draft, settings, title=title)
    return Path(out).expanduser() / "html" / "index.html"


def set_pages(folder: Path, settings: Settings, *, title: str | None = None) -> None:
    """Add the site, the PDF and the tables to a folder that holds a saved analysis."""
    build(
        CHAPTERS,
        folder,
        parameters={"folder": folder},
        notebook_parameters={"folder": "../.."},
        title=title.strip() if title else None,
        banner="Sampled at draft depth: rerun at standard depth before quoting a number."
        if settings.depth == "draft"
        else None,
        pdf_name=PDF,
        word_name=WORD,
        # A library's warning about a lab's odd data is no reason to withhold the report.
        allow_warnings=True,
    )
