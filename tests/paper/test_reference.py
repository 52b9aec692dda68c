import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from oldnew.models.estimates import ESTIMATES
from paper import edition, reference
from paper.reference import disagreements, shipped_tasks

HEADLINES = {"depth": "paper", "seed": 1, "published": True, "verdict": "one population", "gap_bound": 3.9}


def card(*values):
    ids = ["sampled", "exact", "no data"][: len(values)]
    errors = np.array([0.01, np.nan, np.nan][: len(values)])
    return pd.DataFrame({"recomputed": values, "mcse": errors, "sd": 30 * errors, "decimals": 2}, ids)


@pytest.fixture
def after_build(tmp_path, monkeypatch):
    """Runs a command on the results of a made-up build."""
    results = tmp_path / "results"
    (results / "figures").mkdir(parents=True)
    (results / "figures" / "fig-headline.svg").write_text("<svg/>")
    monkeypatch.setattr(reference, "RESULTS", results)
    monkeypatch.setattr(reference, "REFERENCE", tmp_path / "reference")

    def run(command, *, value=1.0, outcomes=("hold", "fail"), **headlines):
        card(value).to_csv(results / "scorecard.csv", index_label="id")
        claims = dict(zip(("rises", "falls", "sings"), outcomes, strict=False))
        pd.Series(claims, name="outcome").to_csv(results / "claims.csv", index_label="key")
        (results / "records.json").write_text(
            json.dumps([{"name": "headlines", "value": HEADLINES | headlines}])
        )
        return CliRunner().invoke(reference.main, [command], catch_exceptions=False)

    return run


def test_only_differences_beyond_monte_carlo_error_count():
    committed = card(1.0, 0.5, np.nan)
    assert disagreements(committed, card(1.05, 0.504, np.nan)).empty
    assert list(disagreements(committed, card(1.08, 0.52, 3.0)).index) == ["sampled", "exact", "no data"]
    assert list(disagreements(committed, card(1.0)).index) == ["exact"]


def test_a_run_agrees_with_the_one_that_was_committed(after_build):
    assert "make reference-update" in after_build("check").output
    assert after_build("update").exit_code == 0
    committed = {path.name for path in reference.REFERENCE.iterdir()}
    assert committed == {"scorecard.csv", "claims.csv", "fig-headline.svg", "run.json"}
    assert after_build("check", value=1.02, depth="standard", gap_bound=4.1).exit_code == 0


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"outcomes": ("fail", "fail")}, "rises"),
        ({"outcomes": ("hold", "hold")}, "falls"),
        ({"outcomes": ("hold", "untested")}, "falls"),
        ({"outcomes": ("hold",)}, "falls"),
        ({"outcomes": ("hold", "fail", "hold")}, "sings"),
        ({"verdict": "undecided"}, "undecided"),
        ({"value": 1.2}, "sampled"),
    ],
)
def test_a_flipped_claim_another_verdict_or_a_moved_value_fails(after_build, change, named):
    after_build("update")
    done = after_build("check", **change)
    assert done.exit_code == 1 and named in done.output


@pytest.mark.parametrize("change", [{"depth": "standard"}, {"published": False}])
def test_only_the_published_data_at_paper_depth_are_committed(after_build, change):
    assert after_build("update", **change).exit_code == 1
    assert not reference.REFERENCE.exists()


def test_the_fits_for_shipping_have_the_keys_and_the_shapes_of_those_shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(edition, "CACHE", tmp_path)
    tasks = shipped_tasks(edition.open_edition("simulated"))
    shapes = {key: (len(task.counts.studies), len(task.structure.weights)) for key, task in tasks.items()}
    shipped = json.loads(ESTIMATES.read_text("utf-8"))
    assert shapes == {key: np.shape(means["study_effect"]) for key, means in shipped.items()}
