import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from oldnew.publish.book import Book, Chapter
from oldnew.publish.errors import BuildError
from oldnew.publish.execution.schedule import run_chapters
from oldnew.publish.execution.warm import CAN_FORK
from oldnew.publish.protocol import Item, Outcome
from oldnew.publish.settings import Execution

forks = pytest.mark.skipif(not CAN_FORK, reason="needs fork")


@pytest.fixture
def how(tmp_path):
    return Execution(tmp_path, {}, None, "key", tmp_path / "cache", time_limit=120, allow_warnings=False)


def chapter(*code, name="one", after=()):
    return Chapter(name, name, None, "", code, after)


def run(how, *chapters):
    return run_chapters(Book(how.folder, {}, chapters), how)


def test_a_failed_cell_is_named(how):
    with pytest.raises(BuildError, match=r"one\.md, cell 2 failed with ModuleNotFoundError"):
        run(how, chapter("x = 0", "import no_such_module"))


def test_warnings_and_stray_output_fail_but_a_library_s_greeting_does_not(how):
    cells = ("from warnings import warn; warn('IProgress not found.')", "warn('odd')", "print('hello')", "3")
    with pytest.raises(BuildError, match=r"(?s)^one\.md, cell 2.*odd.*cell 3.*hello.*cell 4"):
        run(how, chapter(*cells))


@pytest.mark.parametrize("code", ["import time; time.sleep(600)", "import endless"])
def test_a_chapter_that_hangs_is_stopped(how, code):
    (how.folder / "endless.py").write_text("import time; time.sleep(600)")
    with pytest.raises(BuildError, match="time limit of 2 s"):
        run(replace(how, time_limit=2), chapter(code))


def test_a_kernel_that_dies_is_reported(how):
    with pytest.raises(BuildError, match="lost its kernel"):
        run(how, chapter("import os; os._exit(1)"))


@pytest.mark.parametrize(("can_fork", "imports"), [pytest.param(True, 1, marks=forks), (False, 2)])
def test_chapters_share_their_imports_where_they_can_but_never_their_state(
    how, monkeypatch, can_fork, imports
):
    monkeypatch.setattr("oldnew.publish.execution.warm.CAN_FORK", can_fork)
    (how.folder / "library.py").write_text("open('imports', 'a').write('x')\nseen = []")
    code = "import library\nassert not library.seen\nlibrary.seen.append(1)"
    run(how, chapter(code), chapter(code, name="two", after=("one",)))
    assert len((how.folder / "imports").read_text()) == imports


@forks
def test_a_kernel_does_not_outlive_a_builder_that_is_killed(tmp_path):
    (tmp_path / "_config.yml").write_text("title: One")
    (tmp_path / "_toc.yml").write_text("root: one")
    code = "import os, time\nos.mkdir(f'kernel-{os.getpid()}')\ntime.sleep(600)"
    (tmp_path / "one.md").write_text(f"# One\n\n```{{code-cell}}\n{code}\n```")
    command = [sys.executable, "-m", "oldnew.publish", "--out", "out"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}) as builder:
        while not (found := list(tmp_path.glob("kernel-*"))):
            assert builder.poll() is None
            time.sleep(0.1)
        kernel = psutil.Process(int(found[0].name.removeprefix("kernel-")))
        builder.kill()
    # If it lives on, the suite's time limit fails the test.
    with suppress(psutil.NoSuchProcess):
        while kernel.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)


def test_a_reader_runs_again_only_when_what_it_reads_has_changed(how, monkeypatch):
    def record_first_character(chapter, *_):
        return Outcome((Item("record", "first", chapter.code[0][0], 1),))

    def executed(code):
        return run(how, chapter("read", name="reader", after=("one",)), chapter(code))[1]

    monkeypatch.setattr("oldnew.publish.execution.execute.execute", record_first_character)
    assert executed("a1") == ["one", "reader"]
    assert executed("a1") == []
    assert executed("a2") == ["one"]
    assert executed("b2") == ["one", "reader"]
