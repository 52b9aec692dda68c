"""The example descriptions against the figures published with, or recomputed from, each data set."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtri

from oldnew.data.description import read_toml
from oldnew.data.design import Slope
from oldnew.data.items import nested_in
from oldnew.data.read import read
from oldnew.data.tally import recount
from oldnew.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def example(shared_data):
    def load(name, **changes):
        description = read_toml(EXAMPLES / f"{name}.toml") | changes
        equations = next(EXAMPLES.glob(f"{name}.eqn"), None)
        return read(shared_data / name.split("-")[0], description=description, equations=equations)

    return load


@pytest.fixture(scope="module")
def hennings(example):
    return example("hennings2021")


def rates(counts):
    return counts.n_old / counts.n_trials


def paired_t(counts):
    hits = rates(counts)[:, :-2].reshape(len(counts), 2, -1)
    corrected = hits - rates(counts)[:, -2:, None]
    difference = corrected[:, 1] - corrected[:, 0]
    return difference.mean(axis=0) / difference.std(axis=0, ddof=1) * np.sqrt(len(counts))


def test_confcontr(example):
    counts = example("confcontr").counts
    assert len(counts) == 31
    assert counts.n_old.sum(axis=0).tolist() == [945, 429]
    assert counts.n_trials.sum(axis=0).tolist() == [1457, 1643]


def test_haaf(example):
    counts = example("haaf2021").counts
    assert len(counts) == 51
    assert counts.participants.index.str.startswith("33 ").sum() == 2
    assert (counts.n_trials.sum(axis=1) == 100).all()
    assert_allclose(rates(counts).mean(axis=0), [0.6502, 0.6447, 0.3114, 0.2188], atol=5e-5)


def test_haaf_is_not_merged_on_its_id(example):
    columns = {"participant": "ID", "status": "test_type", "response": "ON_resp"}
    with pytest.raises(InputError, match=r'"33" .* 2 files .*_0913.csv.*_1003.csv'):
        example("haaf2021", columns=columns)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("liu2024-aud", [0.6177, 0.6223, 0.5850, 0.3325]),
        ("liu2024-img", [0.7865, 0.7231, 0.7272, 0.1885]),
        ("liu2024-ratings", [0.7865, 0.7231, 0.7272, 0.1885]),
    ],
)
def test_liu(example, name, expected):
    counts = example(name).counts
    assert counts.design.n_pools == 1
    assert counts.n_trials.tolist() == [[36, 36, 36, 108]] * 67
    assert_allclose(rates(counts).mean(axis=0), expected, atol=5e-5)


def test_liu_gives_the_authors_sensitivity(example, shared_data):
    z = ndtri(rates(example("liu2024-aud").counts))
    theirs = pd.read_csv(shared_data / "liu2024/face_aud_mem_sdt.csv").query(
        "test == 'aud' and pair == 'none'"
    )
    finite = np.isfinite(z).all(axis=1)
    assert finite.sum() > 60
    assert_allclose((z[:, 0] - z[:, 3])[finite], theirs.sort_values("sub")["d"][finite], atol=6e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"new_shared_by": None}, r'"fa".*repeated for every condition'), ({"keep": {}}, 'differ in "test"')],
)
def test_liu_traps(example, change, message):
    with pytest.raises(InputError, match=message):
        example("liu2024-aud", **change)


@pytest.mark.parametrize(
    ("name", "n", "t"), [("x1a", 120, [1.848, 1.122, 2.305]), ("x2a", 60, [-3.383, -2.239])]
)
def test_sukumaran(example, name, n, t):
    counts = example(f"sukumaran2023-{name}").counts
    assert len(counts) == n
    assert counts.category_code is not None
    assert_allclose(paired_t(counts), t, atol=5e-4)


def test_hennings_rates(hennings):
    counts = recount(hennings, keep_missed=True)
    expected = [0.4731, 0.4123, 0.3394, 0.5425, 0.6042, 0.4332, 0.1241, 0.1445]
    assert_allclose(rates(counts).mean(axis=0), expected, atol=5e-5)
    assert_allclose(paired_t(counts), [2.675, 5.468, 2.869], atol=5e-4)
    assert counts.participants["group"].value_counts().to_dict() == {"control": 24, "PTSD symptoms": 24}
    assert counts.category_code is not None
    assert any("219 trials" in note and '55, from "FC120"' in note for note in hennings.notes)


def test_hennings_in_the_authors_sample(example):
    experiment = example("hennings2021", exclude=["FC018", "FC020", "FC120"])
    assert_allclose(paired_t(recount(experiment, keep_missed=True)), [2.898, 5.490, 3.190], atol=5e-4)
    lenient = recount(experiment, old=experiment.trials["answer"].isin(["DO", "MO"]), keep_missed=True)
    assert_allclose(paired_t(lenient), [0.225, 5.983, 2.623], atol=5e-4)
    assert experiment.expectancy["participant"].nunique() == 45


def test_hennings_expectancy(hennings):
    answers = hennings.expectancy.groupby("condition")["expected"].agg(["sum", "count"])
    assert answers.to_dict("split")["data"] == [[639, 1130], [102, 1119]]
    assert not hennings.expectancy.query("condition == 'CS-'")["outcome"].any()


def test_hennings_skin_conductance(shared_data, tmp_path, monkeypatch):
    folder, table = shared_data / "hennings2021", tmp_path / "scr.csv"
    monkeypatch.setattr(sys, "argv", ["", str(folder), str(table)])
    runpy.run_path(EXAMPLES / "hennings2021_scr.py")
    scr = read(folder, description=EXAMPLES / "hennings2021.toml", covariates=table).covariates["scr"]
    assert scr.count() == 48
    assert scr.mean() == pytest.approx(0.380 - 0.166, abs=0.002)
    assert (scr == 0).sum() >= 3


def test_koen(example):
    totals = example("koen2013").ratings.answers.sum(axis=0).tolist()
    assert totals == [[363, 600, 678, 547, 774, 4238], [1439, 1678, 1437, 684, 667, 1295]]


def test_pratte(example):
    ratings = example("pratte2010", slopes="lag").ratings
    totals = ratings.answers.sum(axis=0).tolist()
    assert totals == [[1823, 3470, 2724, 2752, 4001, 8471], [6282, 6973, 4096, 2513, 2100, 1290]]
    assert (len(ratings), ratings.rows["item"].nunique(), nested_in(ratings)) == (97, 480, ())
    assert ratings.design.slopes == (Slope("lag", "shared"),)


def test_quent(example):
    experiment = example("quent2022")
    pooled = [
        rates(experiment.counts)[experiment.counts.group == group].mean(axis=0)
        for group in ("novel", "control")
    ]
    assert_allclose(pooled, [[0.4620, 0.6236, 0.3472], [0.4327, 0.6375, 0.3148]], atol=5e-5)
    assert (experiment.rated, experiment.ratings.design.scales) == (False, (3,))


def test_singmann(example, shared_data):
    counts = example("singmann2013").counts
    theirs = pd.read_csv(shared_data / "singmann2013/skk13.csv").query("type == 'new' and race == 'arabic'")
    assert (
        counts.answers[:, -1].sum(axis=0).tolist()
        == theirs["resp"].value_counts()[["new", "unsure", "old"]].tolist()
    )
    assert nested_in(counts) == ("race",)


def test_arnold(example, shared_data):
    counts = example("arnold2013").counts
    theirs = pd.read_csv(shared_data / "arnold2013/arnold2013.csv").sort_values("subject")
    assert counts.answers.reshape(48, 9).tolist() == theirs.loc[:, "EE":"NN"].to_numpy().tolist()


def test_kalbe_and_schwabe(shared_data):
    description = EXAMPLES.parent / "analysis/paper/data/kalbe-schwabe.toml"
    experiment = read(shared_data / "kalbe-schwabe", description=description)
    counts, ratings = experiment.counts, experiment.ratings
    first = (counts.participants["study"] == "1").to_numpy()
    assert counts.n_old[first].sum(axis=0).tolist() == [968, 877, 827, 988, 959, 895, 951, 975]
    assert ratings.answers[first].sum(axis=(0, 1)).tolist() == [2892, 2524, 1746, 1216, 794, 1377, 1684, 3581]
    assert (ratings.n_old[~first] == counts.n_old[~first]).all()
    assert (ratings.design.scales, counts.rows["item"].nunique()) == ((4, 8), 4 * 360)
