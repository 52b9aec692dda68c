import functools
import http.server
import io
import shutil
import socket
import tarfile
import threading
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from oldnew.data.tally import recount
from oldnew.errors import InputError
from paper.data import source
from paper.data.encoding import read_encoding
from paper.data.ratings import on_four_levels
from paper.data.source import confident_counts, find_data, raw_digest, read_paper_data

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


def test_four_levels_keep_the_answer_and_the_confident_half(published):
    ratings = on_four_levels(published.ratings.added_up())
    assert ratings.design.scales == (4,)
    assert (ratings.n_old == published.ratings.n_old).all()
    assert (ratings.answers[..., -1] == confident_counts(published).n_old).all()


def test_encoding_trials_are_labelled_as_the_test_trials_are(published, shared_data):
    seen = read_encoding(shared_data / "kalbe-schwabe")
    joined = published.trials.merge(seen, on=["participant", "item", "phase"], validate="1:1")
    found = joined["participant"].value_counts()
    assert found.index[found != 180].tolist() == ["30 (2)"]
    shocks = joined.query("participant != '30 (2)'").groupby(["phase", "condition"])["shocked"].mean()
    assert shocks[shocks > 0].to_dict() == {("conditioning", "CS+"): pytest.approx(2 / 3)}


def test_a_changed_copy_is_read_under_another_digest(copy, made_up):
    assert read_paper_data(copy).counts.n_old[0].tolist() == [0, 0, 0, 30, 30, 30, 0, 0]
    for path in copy.glob("*/*.csv"):
        path.unlink() if "vp_3" in path.name else path.write_text(
            path.read_text().replace("tools", "animals")
        )
    assert read_paper_data(copy).counts.n_old.tolist() == [[30, 30, 30, 0, 0, 0, 0, 0]] * 2
    assert raw_digest(copy) != raw_digest(made_up)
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
    assert raw_digest(copy) == raw_digest(made_up)


@pytest.fixture(scope="module")
def archive(made_up):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        tar.add(made_up, "top")
        tar.add(next(made_up.glob("*/*.csv")), "top/../stray.csv")
    return content.getvalue()


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=slept.append))
    return slept


@pytest.fixture
def serve(made_up, pauses, monkeypatch):
    """Returns the address of a server that gives these raw replies, one to each request."""
    waiting = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(waiting.pop(0))

    def queue(*replies):
        waiting.extend(replies)
        return f"http://127.0.0.1:{running.server_port}/data.tar.gz"

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(source, "PUBLISHED_DIGEST", raw_digest(made_up))
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield queue
        running.shutdown()


def reply(body=b"", status="200 OK", header="Server: test"):
    return f"HTTP/1.0 {status}\r\n{header}\r\n\r\n".encode() + body


def test_download(serve, archive, made_up, tmp_path):
    found = find_data(root=tmp_path / "repo", url=serve(reply(archive)))
    assert found.published
    assert raw_digest(found.folder) == raw_digest(made_up)
    assert [path.name for path in found.folder.iterdir()] == ["Exp_2"]
    assert not list(tmp_path.rglob("stray.csv"))


def test_a_download_of_other_data_is_not_kept(serve, archive, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "PUBLISHED_DIGEST", "another")
    for body in (archive, b"<html>Sign in to this network</html>", archive[:20] + bytes(range(256)) * 99):
        with pytest.raises(InputError, match="does not hold the published data"):
            find_data(root=tmp_path / "repo", url=serve(reply(body)))
        assert not list((tmp_path / "repo/data/raw").iterdir())


FAULTS = {
    "429 Too Many Requests": lambda _: reply(status="429 Too Many Requests"),
    "503 Service Unavailable": lambda _: reply(status="503 Service Unavailable"),
    "cut: short of its length": lambda whole: reply(whole[:5000], header=f"Content-Length: {len(whole)}"),
    "cut: in a chunk": lambda whole: reply(b"ffff\r\n" + whole[:5000], header="Transfer-Encoding: chunked"),
    "cut: with no length": lambda whole: reply(whole[:5000]),
    "cut: before any reply": lambda _: b"",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_outlasted_and_a_lasting_one_named(serve, archive, pauses, tmp_path, fault):
    failures = [FAULTS[fault](archive)] * 5
    found = find_data(root=tmp_path / "repo", url=serve(*failures))
    assert found.simulated
    assert fault.split(":")[0] in found.notice
    assert pauses == [2, 4, 8, 16]
    assert find_data(root=tmp_path / "repo", url=serve(*failures[1:], reply(archive))).published


def test_the_wait_that_a_server_asks_for_is_kept_up_to_a_minute(serve, archive, pauses, tmp_path):
    busy = [reply(status="429 Slow", header=f"Retry-After: {wait}") for wait in (30, 3600, "tomorrow")]
    assert find_data(root=tmp_path / "repo", url=serve(*busy, reply(archive))).published
    assert pauses == [30, 60, 8]


def test_what_will_not_pass_is_not_waited_for(serve, pauses, tmp_path):
    assert (
        "404 Not Found" in find_data(root=tmp_path / "repo", url=serve(reply(status="404 Not Found"))).notice
    )
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "could not be reached" in find_data(root=tmp_path / "repo", url=url).notice
    assert not pauses


def test_only_the_users_own_files_block_the_download(serve, archive, tmp_path):
    raw, url = tmp_path / "repo/data/raw", serve(reply(archive))
    raw.mkdir(parents=True)
    for name in (".DS_Store", "._notes", ".gitkeep", "Thumbs.db", "desktop.ini", "mine.zip"):
        (raw / name).touch()
    with pytest.raises(InputError, match="holds files"):
        find_data(root=tmp_path / "repo", url=url)
    (raw / "mine.zip").unlink()
    assert find_data(root=tmp_path / "repo", url=url).published


def test_the_order_in_which_data_is_found(serve, made_up, tmp_path):
    absent = serve(*[reply(status="404 Not Found")] * 2)
    find = functools.partial(find_data, root=tmp_path / "repo", url=absent)
    assert find().simulated
    assert "DATA=<folder>" in find().notice
    for place in ("shared/data/kalbe-schwabe", "repo/data/raw"):
        folder = shutil.copytree(made_up, tmp_path / place, dirs_exist_ok=True)
        assert find().folder == folder
    assert find(made_up).folder == made_up
    assert find("simulated").simulated
    with pytest.raises(InputError, match="not the raw data"):
        find(tmp_path / "nowhere")
