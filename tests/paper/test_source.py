import functools
import http.server
import shutil
import tarfile
import threading

import numpy as np
import pandas as pd
import pytest

from oldnew.data.tally import recount
from oldnew.errors import InputError
from oldnew.paper import source
from oldnew.paper.source import confident_counts, digest, find_data, read_paper_data

# "Old" answers by study, in the order of the design's cells.
TOTALS = [
    [968, 877, 827, 988, 959, 895, 951, 975],
    [1517, 1432, 1267, 1549, 1634, 1370, 1847, 1778],
    [1531, 1420, 1275, 1519, 1724, 1330, 1647, 1590],
    [1539, 1506, 1401, 1629, 1807, 1504, 1911, 2006],
]


@pytest.fixture(scope="module")
def published(shared_data):
    return read_paper_data(shared_data / "kalbe-schwabe")


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """Three invented participants in the raw layout. Tools are shocked, and only old tools are recognised."""
    folder = tmp_path_factory.mktemp("made-up") / "raw"
    (folder / "Exp_2").mkdir(parents=True)
    rng = np.random.default_rng(0)
    for person in (1, 2, 3):
        for part in (1, 2, 3, 4):
            phase = np.repeat([1, 2, 3, 4, 4, 4] if part == 4 else [part], 60)
            table = pd.DataFrame({"trial": np.arange(len(phase)) + 1, "phase": phase})
            tool = table["trial"] % 2 == 0
            table = table.assign(
                object=np.where(tool, "tool", "animal"),
                shockedCategory="tools",
                filename=table["trial"],
                toShock=tool.astype(int),
                response=1,
                buttonPressedCertainty=np.where(tool & (phase < 4), 1, 4),
                rt=rng.random(len(phase)),
            )
            table.to_csv(folder / f"Exp_2/vp_{person}_phase_{part}_cond_tools_2020.csv", index=False)
    return folder


@pytest.fixture
def copy(made_up, tmp_path):
    return shutil.copytree(made_up, tmp_path / "copy")


def test_published_totals(published, shared_data):
    counts = published.counts
    study = counts.participants["study"].to_numpy()
    assert pd.DataFrame(counts.n_old).groupby(study).sum().to_numpy().tolist() == TOTALS
    assert counts.n_trials[study == "1"].sum(axis=0).tolist() == [
        1320,
        1319,
        1319,
        1316,
        1318,
        1319,
        3957,
        3955,
    ]
    assert (counts.n_trials[study != "1"] == [30] * 6 + [90] * 2).all()
    assert np.unique(study, return_counts=True)[1].tolist() == [44, 80, 78, 83]
    assert (counts.category[:, 3] == "tools").sum() == 145
    assert (recount(published, keep_missed=True).n_trials == [30] * 6 + [90] * 2).all()
    assert find_data(shared_data / "kalbe-schwabe").published


def test_published_expectancy(published):
    missed = published.expectancy["expected"].isna()
    assert (len(missed), missed.sum()) == (285 * 60, 365)
    assert missed.groupby(published.expectancy["participant"]).all().sum() == 4
    assert not published.expectancy.query("condition == 'CS-'")["outcome"].any()


def test_confident_answers_are_the_more_accurate_ones_in_every_study(published):
    confident = confident_counts(published).n_old
    unsure = published.counts.n_old - confident
    assert (unsure >= 0).all()
    for members in published.counts.participants.groupby("study").indices.values():
        accuracy = [n_old[members, :6].sum() / n_old[members].sum() for n_old in (confident, unsure)]
        assert accuracy[0] > accuracy[1] + 0.15


def test_a_changed_copy_is_read_under_another_digest(copy, made_up):
    assert read_paper_data(copy).counts.n_old[0].tolist() == [0, 0, 0, 30, 30, 30, 0, 0]
    for path in copy.glob("*/*.csv"):
        path.unlink() if "vp_3" in path.name else path.write_text(
            path.read_text().replace("tools", "animals")
        )
    assert read_paper_data(copy).counts.n_old.tolist() == [[30, 30, 30, 0, 0, 0, 0, 0]] * 2
    assert digest(copy) != digest(made_up)
    assert not find_data(copy).published


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_text(""),
    "cut at a line end": lambda path: path.write_text("".join(path.read_text().splitlines(True)[:-1])),
    "cut in a line": lambda path: path.write_text(path.read_text()[:-30]),
    "cut in the last value": lambda path: path.write_text(path.read_text()[:-4]),
    "under another date": lambda path: shutil.copy(path, str(path).replace("2020.csv", "2021.csv")),
    "over another's": lambda path: shutil.copy(path, path.with_name(path.name.replace("vp_2", "vp_3"))),
}


@pytest.mark.parametrize("part", [1, 2, 4])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_named(copy, damage, part):
    DAMAGE[damage](copy / f"Exp_2/vp_2_phase_{part}_cond_tools_2020.csv")
    with pytest.raises(InputError, match=f"vp_2_phase_{part}_"):
        read_paper_data(copy)


def test_skin_conductance(copy, made_up):
    (copy / source.SCR_FILE).write_text("study,participant,scr_ttp,scr_cda\n2,3,0.5,0.25\n2,1,0.1,\n")
    assert read_paper_data(copy).covariates.fillna(-1).to_numpy().tolist() == [
        [0.1, -1],
        [-1, -1],
        [0.5, 0.25],
    ]
    assert digest(copy) == digest(made_up)


@pytest.fixture(scope="module")
def server(made_up):
    with tarfile.open(made_up.parent / "data.tar.gz", "w:gz") as archive:
        archive.add(made_up, "top")
        archive.add(next(made_up.glob("*/*.csv")), "top/../stray.csv")
    (made_up.parent / "cut.tar.gz").write_bytes((made_up.parent / "data.tar.gz").read_bytes()[:5000])
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=made_up.parent)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as running, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_download(server, made_up, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "PUBLISHED_DIGEST", digest(made_up))
    found = find_data(root=tmp_path / "repo", url=f"{server}/data.tar.gz")
    assert found.published
    assert digest(found.folder) == digest(made_up)
    assert list((tmp_path / "repo/data").iterdir()) == [found.folder]
    assert not list(tmp_path.rglob("stray.csv"))


@pytest.mark.parametrize("archive", ["data.tar.gz", "cut.tar.gz"])
def test_a_download_of_other_data_is_not_kept(server, tmp_path, archive):
    with pytest.raises(InputError, match="does not hold the published data"):
        find_data(root=tmp_path / "repo", url=f"{server}/{archive}")
    assert not list((tmp_path / "repo/data").iterdir())


def test_the_order_in_which_data_is_found(server, made_up, tmp_path):
    find = functools.partial(find_data, root=tmp_path / "repo", url=f"{server}/absent")
    assert find().simulated
    assert "DATA=<folder>" in find().notice
    for place in ("shared/data/kalbe-schwabe", "repo/data/raw"):
        folder = shutil.copytree(made_up, tmp_path / place)
        assert find().folder == folder
    assert find(made_up).folder == made_up
    assert find("simulated").simulated
    with pytest.raises(InputError, match="not the raw data"):
        find(tmp_path / "nowhere")
