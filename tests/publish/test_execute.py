import threading
from dataclasses import replace

import pytest

from oldnew.publish.book import Book, Cell, Chapter
from oldnew.publish.errors import BuildError
from oldnew.publish.execute import execute
from oldnew.publish.protocol import Item, Outcome
from oldnew.publish.schedule import run_chapters
from oldnew.publish.settings import Execution


@pytest.fixture
def how(tmp_path):
    return Execution(tmp_path, {}, None, "key", tmp_path / "cache", time_limit=120, allow_warnings=False)


def chapter(*codes, name="one", after=()):
    return Chapter(name, name, None, tuple(Cell(code, n) for n, code in enumerate(codes, 1)), after)


def test_a_failed_cell_is_named(how):
    with pytest.raises(BuildError, match=r"one\.md, cell 2 failed with ZeroDivisionError"):
        execute(chapter("x = 0", "1 / x"), how, [], threading.Event())


def test_warnings_and_stray_output_fail_but_a_library_s_greeting_does_not(how):
    cells = ("from warnings import warn; warn('IProgress not found.')", "warn('odd')", "print('hello')", "3")
    with pytest.raises(BuildError, match=r"(?s)^one\.md, cell 2.*odd.*cell 3.*hello.*cell 4"):
        execute(chapter(*cells), how, [], threading.Event())


def test_a_chapter_that_hangs_is_stopped(how):
    with pytest.raises(BuildError, match="time limit of 2 s"):
        execute(chapter("import time; time.sleep(600)"), replace(how, time_limit=2), [], threading.Event())


def test_a_reader_runs_again_only_when_what_it_reads_has_changed(how, monkeypatch):
    def record_first_character(chapter, *_):
        return Outcome((Item("record", "first", chapter.code[0].source[0], 1),))

    def executed(code):
        chapters = (chapter("read", name="reader", after=("one",)), chapter(code))
        return run_chapters(Book(how.folder, {}, chapters), how)[1]

    monkeypatch.setattr("oldnew.publish.execute.execute", record_first_character)
    assert executed("a1") == ["one", "reader"]
    assert executed("a1") == []
    assert executed("a2") == ["one"]
    assert executed("b2") == ["one", "reader"]
