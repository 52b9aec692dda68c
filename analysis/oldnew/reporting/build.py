"""From an experiment to a folder with its report."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from oldnew.data.experiment import Experiment
from oldnew.inference.runner import Runner
from oldnew.output import output_folder
from oldnew.publish.build import build
from oldnew.reporting import steps
from oldnew.reporting.analysis import CURVES, RECORD, run_analysis
from oldnew.reporting.settings import Settings
from oldnew.results.ranking import COMPARED

CHAPTERS = Path(__file__).with_name("chapters")
PDF, WORD = "report.pdf", "report.docx"
DRAFT = "Sampled at draft depth: rerun at standard depth before quoting a number."


def write_report(
    experiment: Experiment,
    settings: Settings,
    out: Path | str,
    *,
    along: Sequence[str] | str | None,
    subgroups: bool,
    title: str | None,
    runner: Runner,
) -> Path:
    """Fit first, and then set the pages from the saved fits. Returns the web page."""
    names, title = steps.covariate_names(experiment, along), " ".join((title or "").split()) or None
    if along is None:
        # The model itself has those.
        names = [
            name for name in names if name not in [slope.name for slope in experiment.counts.design.slopes]
        ]
    parts = {"comparison": bool(COMPARED[settings.declared().family.kind]), "subgroups": subgroups}
    inputs = settings.inputs(experiment) | {"along": "[]"}
    with output_folder(out, _files(Path(out).expanduser(), parts), inputs) as draft:
        run_analysis(
            experiment, settings, draft, along=names, subgroups=subgroups, title=title, runner=runner
        )
        add_pages(draft, title=title, banner=DRAFT if settings.depth == "draft" else None)
    return Path(out).expanduser() / "html" / "index.html"


def add_pages(folder: Path, *, title: str | None = None, banner: str | None = None) -> None:
    """Add the site, the documents and the tables to a folder that holds a saved analysis."""
    build(
        CHAPTERS,
        folder,
        parameters={"folder": folder},
        notebook_parameters={"folder": "../.."},
        title=title,
        banner=banner,
        pdf_name=PDF,
        word_name=WORD,
        # A library's warning about a lab's odd data is no reason to withhold the report.
        allow_warnings=True,
    )


def _files(out: Path, parts: dict[str, bool]) -> list[str]:
    """This report's and an earlier one's, which it replaces. What `compare` or `subgroups` left may stay."""
    earlier = {}
    with suppress(OSError, ValueError, TypeError):
        earlier = dict(json.loads((out / RECORD).read_bytes()))
    optional = {"comparison": steps.COMPARISON_FILES, "subgroups": steps.SUBGROUP_FILES}
    written = [name for part, names in optional.items() if parts[part] or earlier.get(part) for name in names]
    return [*steps.FIT_FILES, *written, RECORD, CURVES, "html", "results", PDF, WORD]
