import pytest

from oldnew.errors import InputError
from oldnew.output import MANIFEST, output_folder

FIRST = {"summary.csv": "1", "html/index.html": "1", "html/old.svg": "1"}


def run(folder, files, names=("summary.csv", "html"), seed="1"):
    with output_folder(folder, names, {"seed": seed}) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST]
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_second_run_replaces_all_of_the_first_and_nothing_else(tmp_path):
    run(tmp_path, FIRST)
    (tmp_path / "notes.txt").write_text("mine")
    for litter in (".DS_Store", "._index.html", "desktop.ini"):
        (tmp_path / "html" / litter).touch()
    run(tmp_path, {"html/index.html": "2", "scratch.txt": "2"}, seed="2")
    assert contents(tmp_path) == {"html/index.html": "2", "notes.txt": "mine"}


@pytest.mark.parametrize(
    ("earlier", "name", "cause"),
    [
        ({}, "summary.csv", "not written by oldnew"),
        ({}, "html/mine.html", "not written by oldnew"),
        ({}, "html", "not written by oldnew"),
        (FIRST, "html/mine.html", "not written by oldnew"),
        (FIRST, "summary.csv", "edited"),
        (FIRST, "html/old.svg", "edited"),
    ],
)
def test_the_users_files_are_refused_on_entry(tmp_path, earlier, name, cause):
    run(tmp_path, earlier)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=cause):
        output_folder(tmp_path, ["summary.csv", "html"], {}).__enter__()
    assert contents(tmp_path) == earlier | {name: "mine"}


def test_a_file_saved_during_the_run_survives(tmp_path):
    with pytest.raises(InputError), output_folder(tmp_path, ["summary.csv"], {}) as draft:
        (draft / "summary.csv").write_text("ours")
        (tmp_path / "summary.csv").write_text("mine")
    assert contents(tmp_path) == {"summary.csv": "mine"}


def test_a_folder_of_another_release_is_not_blamed_on_the_data(tmp_path):
    with output_folder(tmp_path, ["verdict.json"], {"data": "a", "version": "0.1.0"}) as draft:
        (draft / "verdict.json").write_text("1")
    with pytest.raises(InputError, match="differed in its version,"):
        output_folder(tmp_path, ["summary.csv"], {"data": "b", "version": "0.2.0"}).__enter__()


def test_only_runs_of_one_analysis_share_a_folder(tmp_path):
    run(tmp_path, FIRST)
    run(tmp_path, {"verdict.json": "1"}, ["verdict.json"])
    with pytest.raises(InputError, match=r"verdict.json from a run that differed in its seed"):
        run(tmp_path, FIRST, seed="2")
    assert contents(tmp_path) == FIRST | {"verdict.json": "1"}
    (tmp_path / "verdict.json").unlink()
    run(tmp_path, {"summary.csv": "2"}, seed="2")
    assert contents(tmp_path) == {"summary.csv": "2"}


@pytest.mark.parametrize("step", range(6))
def test_an_interruption_at_any_move_restores_the_earlier_run(tmp_path, interrupt_after_move, step):
    run(tmp_path, FIRST)
    interrupt_after_move(step)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, dict.fromkeys(FIRST, "2"))
    assert contents(tmp_path) == FIRST
    run(tmp_path, {"summary.csv": "3"})
    assert contents(tmp_path) == {"summary.csv": "3"}


def test_a_failed_run_leaves_no_new_folder(tmp_path):
    with pytest.raises(ZeroDivisionError), output_folder(tmp_path / "a" / "b", ["x"], {}) as draft:
        (draft / "x").write_text(str(1 / 0))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("place", ["file", "file/below", "x" * 300])
def test_a_place_that_cannot_be_a_folder_is_refused(tmp_path, place):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError):
        run(tmp_path / place, FIRST)
    assert contents(tmp_path) == {"file": "mine"}
