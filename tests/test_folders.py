import errno
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock

from oldnew.folders import replacing
from oldnew.output import output_folder

WRITER = """
import sys
from pathlib import Path
from oldnew.folders import replacing

with replacing(Path(sys.argv[1])) as draft:
    draft.write_text("theirs")
    print("writing", flush=True)
    input()
"""


@contextmanager
def halfway_through(path):
    with subprocess.Popen(
        [sys.executable, "-c", WRITER, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as run:
        assert run.stdout.readline() == "writing\n"
        yield run


def write_a_file(folder):
    with replacing(folder / "ours") as draft:
        draft.write_text("ours")


def write_a_folder(folder):
    with output_folder(folder, ["ours"], {}) as draft:
        (draft / "ours").write_text("ours")


@pytest.mark.parametrize("write", [write_a_file, write_a_folder])
def test_a_killed_runs_draft_is_cleared_and_a_live_ones_is_not(tmp_path, write):
    (tmp_path / ".draft-of-my-thesis").mkdir()
    with halfway_through(tmp_path / "live") as live:
        with halfway_through(tmp_path / "killed") as killed:
            killed.kill()
            killed.communicate()
        assert list(tmp_path.glob(".draft-*/killed"))
        write(tmp_path)
        live.communicate("\n")
    assert (tmp_path / "live").read_text() == "theirs"
    assert {path.name for path in tmp_path.iterdir()} - {".oldnew.json"} == {
        ".draft-of-my-thesis",
        "live",
        "ours",
    }


def test_a_draft_of_the_same_process_is_live(tmp_path):
    with replacing(tmp_path / "first") as draft:
        draft.write_text("first")
        write_a_file(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "ours"]


def test_without_locks_files_are_written_and_no_draft_is_cleared(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(FileLock, "acquire", refuse)
    with replacing(tmp_path / "first") as draft:
        draft.write_text("first")
        write_a_file(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "ours"]


def test_a_failed_write_names_the_file_and_keeps_the_earlier_one(tmp_path):
    write_a_file(tmp_path)
    with pytest.raises(OSError, match="No space") as failure, replacing(tmp_path / "ours") as draft:
        draft.write_text("ha")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert failure.value.filename == str(tmp_path / "ours")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"ours": "ours"}
