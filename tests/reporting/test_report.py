"""One report, on a small data set with labels that would run if they could."""

import functools
import hashlib
import json
import re
import shlex
import shutil
import sys
from dataclasses import replace
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit, logit

import oldnew
from oldnew.cli import main
from oldnew.inference.runner import Runner
from oldnew.present.notation import with_interval
from oldnew.reporting.analysis import Analysis
from tests.reporting.pages import article, sections, word_text, words

GROUPS = ["=1+1 $\\x$ nan", "<b>*b*</b> {{ 7*7 }} #[@c]"]
TITLE = "<script>alert(1)</script> $5 #let _x_"
OPTIONS = ["--groups", ",".join(GROUPS), "--depth", "draft"]
METHODS = "Methods, to paste into a paper"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """One cell, two groups of eight that differ in memory, and someone who is excluded."""
    rng, group = np.random.default_rng(1), np.arange(17) % 2
    recognise = expit(rng.normal(logit([0.3, 0.6])[group], 0.3))
    guess = expit(rng.normal(logit(0.3), 0.3, 17))
    people = pd.DataFrame({"participant": [f"@p{n}" for n in range(17)], "group": np.array(GROUPS)[group]})
    rates = {"old": recognise + (1 - recognise) * guess, "new": (1 - recognise) * guess}
    rows = [
        people.assign(status=name, n_old=rng.binomial(80, rate), n_trials=80) for name, rate in rates.items()
    ]
    folder = tmp_path_factory.mktemp("data")
    pd.concat(rows).to_csv(folder / "counts.csv", index=False)
    (folder / "counts.toml").write_text('format = 1\nexclude = ["@p16"]\n')
    covariates = people[["participant"]].assign(**{"$age_": rng.normal(size=17), "sex": group})
    covariates.to_csv(folder / "people.csv", index=False)
    return folder / "counts.csv"


@pytest.fixture(scope="module", autouse=True)
def shared_fits(tmp_path_factory):
    """The commands share their fits, and one process's compilations."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "oldnew.api.fitting.Runner", functools.partial(Runner, tmp_path_factory.mktemp("fits"), workers=1)
        )
        yield


@pytest.fixture(scope="module")
def report(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    rules = ["--interval", "95", "--rope", "0.3"]
    done = run(
        "report",
        data,
        *OPTIONS,
        *rules,
        "--covariates",
        data.with_name("people.csv"),
        "--title",
        TITLE,
        "--out",
        out,
    )
    assert done.stdout.splitlines()[-1] == str(out / "html" / "index.html")
    return out


@pytest.fixture
def no_pages(monkeypatch):
    monkeypatch.setattr("oldnew.reporting.build.add_pages", lambda *_, **__: None)


def run(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def test_labels_stay_text_in_the_page_the_word_file_and_the_tables(report):
    page = article(report)
    for text in (words(page.get_text()), word_text(report)):
        assert all(label in text for label in [*GROUPS, "$age_"])
    assert TITLE in page.h1.get_text()
    assert not page.select("script, b")
    for table in report.rglob("*.csv"):
        assert not re.search(r'(^|,)"?[=@]', table.read_text(), re.MULTILINE), table.name


def test_it_opens_with_the_effect_under_the_chosen_interval_and_rope(report):
    effect = oldnew.load(report, interval=95).effects().iloc[0]
    opening = sections(report)["In brief"]
    assert f"Memory was clearly higher in group “{GROUPS[1]}” than in “{GROUPS[0]}”" in opening
    assert words(f"(difference {with_interval(effect)} log-odds") in opening
    assert "±0.3 log-odds" in opening
    assert "There is no model along “sex”" in opening
    figures = (report / "results" / "figures").glob("*.svg")
    assert "89%" not in article(report).get_text() + "".join(figure.read_text() for figure in figures)


def test_it_has_only_the_sections_and_files_that_apply(report):
    assert {"Effects", "Classical tests", "Covariates", "Would another model predict better?"} <= set(
        sections(report)
    )
    assert not {"Learning", "Are there latent subgroups?"} & set(sections(report))
    assert {path.name for path in report.glob("[!.]*")} == {
        *("fit.nc", "summary.csv", "effects.csv", "participants.csv", "comparison.csv"),
        *("analysis.json", "covariates", "results", "html", "report.pdf", "report.docx"),
    }


def test_the_text_counts_the_misses_that_the_figure_shows(report):
    drawn = pd.read_csv(report / "results" / "figure-checks.csv").groupby("statistic")["outside"]
    stated = re.findall(r"for (none|\d+) of the (\d+) (?:means|SDs)", sections(report)["Does the model fit?"])
    assert stated == [(str(outside.sum() or "none"), str(len(outside))) for _, outside in drawn]


def test_the_methods_are_complete_and_paste_as_they_read(report):
    pasted, sampled = sections(report)[METHODS], oldnew.load(report).diagnostics
    assert pasted in word_text(report)
    assert not article(report).select("section:has(> #sec-methods) .math")
    assert not re.search("Table|Figure", pasted)
    for fact in (
        "2,560 old/new answers of 16 participants",
        "We excluded 1 participant",
        "recognised with probability r, and otherwise guessed to be old with probability g",
        "memory ~ group + (1 | participant)",
        "Normal(−0.5, 1.5) on the grand mean of memory",
        f"bulk effective sample size of at least {int(sampled.ess_bulk):,}",
        f"tail effective sample size of at least {int(sampled.ess_tail):,} and an R\N{COMBINING CIRCUMFLEX ACCENT} of",
        "The between-participants ANOVA",
    ):
        assert fact in pasted


def test_it_names_its_inputs_and_their_digest_but_no_path(report, data):
    names, text = ["counts.csv", "people.csv", "counts.toml"], sections(report)["Repeating this analysis"]
    assert "read counts.csv, people.csv and counts.toml." in text
    assert hashlib.sha256(b"".join(data.with_name(name).read_bytes() for name in names)).hexdigest() in text
    files = [file for file in report.rglob("*") if file.is_file()]
    assert not [file for file in files if str(report.parent).encode() in file.read_bytes()]


def test_its_command_makes_the_same_analysis_elsewhere(report, data, tmp_path, monkeypatch, no_pages):
    monkeypatch.chdir(shutil.copytree(data.parent, tmp_path / "sent"))
    command = article(report).select_one("#code-command").get_text()
    run(*shlex.split(command.replace("\\\n", ""))[1:])
    for name in ("analysis.json", "effects.csv"):
        assert (tmp_path / "sent" / "report" / name).read_bytes() == (report / name).read_bytes()


def test_the_notebook_runs_where_the_folder_was_moved_to(report, tmp_path, monkeypatch):
    notebooks = shutil.copytree(report, tmp_path / "sent") / "html" / "notebooks"
    monkeypatch.chdir(notebooks)
    shown, notebook = [], ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", notebook)
    monkeypatch.setattr("oldnew.publish.page.Page.figure", lambda _, key, *drawn: shown.append(key))
    for cell in json.loads((notebooks / "index.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), vars(notebook))
    assert sorted(shown) == sorted(path.stem for path in (report / "results" / "figures").glob("*.svg"))


def test_compare_writes_what_the_report_does(data, report, tmp_path):
    run("compare", data, *OPTIONS, "--out", tmp_path)
    assert (tmp_path / "comparison.csv").read_bytes() == (report / "comparison.csv").read_bytes()


def test_a_side_model_that_fails_is_named_and_left_out(report, data, tmp_path, monkeypatch, no_pages):
    run_all = Runner.run

    def spoilt(self, tasks, **options):
        return [
            replace(fit, diagnostics=replace(fit.diagnostics, r_hat=1.5))
            if fit.model.likelihood == "sdt" or fit.model.population.has_curves
            else fit
            for fit in run_all(self, tasks, **options)
        ]

    monkeypatch.setattr(Runner, "run", spoilt)
    run("report", data, *OPTIONS, "--covariates", data.with_name("people.csv"), "--out", tmp_path)
    analysis = Analysis.load(tmp_path)
    assert "SDT did not converge" in analysis.comparison.explanation
    assert "“$age_” did not converge" in analysis.omissions[-1]
    assert not analysis.curves
    assert not (tmp_path / "covariates").exists()


def test_a_verdict_goes_with_an_earlier_report_but_not_with_another_command(
    report, data, tmp_path, monkeypatch, no_pages
):
    class Found:
        verdict, mixture = "undecided", None

        def to_json(self):
            return '{"verdict": "undecided"}'

    monkeypatch.setattr("oldnew.reporting.steps.find_subgroups", lambda *_: Found())
    options = {"groups": GROUPS, "depth": "draft", "progress": False, "out": tmp_path}
    oldnew.report(data, subgroups=True, **options)
    assert (tmp_path / "verdict.json").exists()
    oldnew.report(data, **options)
    assert not (tmp_path / "verdict.json").exists()
    oldnew.subgroups(data, **options)
    oldnew.report(data, **options)
    assert (tmp_path / "verdict.json").exists()
