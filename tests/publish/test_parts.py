import subprocess

import pandas as pd
import pytest

from oldnew.errors import InputError
from oldnew.publish.book import Chapter, read_book, with_all_predecessors
from oldnew.publish.errors import BuildError
from oldnew.publish.install import install, is_current
from oldnew.publish.page import Page
from oldnew.publish.provenance import repository


def test_a_key_cannot_lead_out_of_the_results():
    with pytest.raises(InputError, match="cannot name a file"):
        Page().download("../elsewhere", pd.DataFrame())


@pytest.mark.parametrize("text", ["0.25 [0.11, 0.42]", "<.01", "12%", "−1,200.5"])
def test_a_table_of_numbers_that_are_already_text_is_warned_of(text):
    with pytest.warns(UserWarning, match="'mean' holds numbers as text"):
        Page().table("tab-1", pd.DataFrame({"mean": [text]}))


@pytest.mark.parametrize(
    ("remote", "shown"),
    [
        ("git@github.com:lab/book.git", "https://github.com/lab/book"),
        ("https://name:secret@gitlab.com/lab/group/book/", "https://gitlab.com/lab/group/book"),
        ("ssh://git@codeberg.org:22/lab/book", "https://codeberg.org/lab/book"),
        ("https://git.intranet.example/lab/book.git", None),
        ("/home/me/github.com/lab/book", None),
    ],
)
def test_only_a_public_remote_is_named_and_never_with_its_password(tmp_path, remote, shown):
    (tmp_path / "_toc.yml").touch()
    for command in (["init", "--quiet"], ["add", "."], ["remote", "add", "upstream", remote]):
        subprocess.run(["git", *command], cwd=tmp_path, check=True)
    assert repository(tmp_path) == shown


def waiting(**after):
    chapters = [Chapter(name, name, None, "", (), tuple(names)) for name, names in after.items()]
    return {chapter.name: chapter.after for chapter in with_all_predecessors(chapters)}


def test_all_means_all_that_do_not_wait_for_all():
    order = waiting(index=["score"], a=[], b=["a"], score=["all"])
    assert order == {"index": ("a", "b", "score"), "a": (), "b": ("a",), "score": ("a", "b")}


def test_chapters_cannot_wait_for_each_other():
    with pytest.raises(BuildError, match="wait for each other"):
        waiting(a=["b"], b=["a"])


def test_a_missing_chapter_is_named(tmp_path):
    (tmp_path / "_toc.yml").write_text("root: gone")
    with pytest.raises(BuildError, match=r"gone\.md"):
        read_book(tmp_path)


def folder_with(folder, **files):
    (folder / "results").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / "results" / name).write_text(text)
    return folder


def test_a_new_build_drops_its_own_old_files_and_keeps_the_user_s(tmp_path):
    output = folder_with(tmp_path / "out", notes="mine")
    install(folder_with(tmp_path / "first", a="1", b="1"), output, "first")
    install(folder_with(tmp_path / "second", a="2"), output, "second")
    assert {path.name: path.read_text() for path in (output / "results").iterdir()} == {
        "a": "2",
        "notes": "mine",
    }
    assert is_current(output, "second") and not is_current(output, "first")
    (output / "results" / "a").unlink()
    assert not is_current(output, "second")


@pytest.mark.parametrize("moves", range(4))
def test_an_interrupted_install_leaves_the_last_build(tmp_path, interrupt_after_move, moves):
    output = folder_with(tmp_path / "out", notes="mine")
    install(folder_with(tmp_path / "first", a="1"), output, "first")
    interrupt_after_move(moves)
    with pytest.raises(KeyboardInterrupt):
        install(folder_with(tmp_path / "second", a="2"), output, "second")
    assert is_current(output, "first")
    assert {path.name: path.read_text() for path in (output / "results").iterdir()} == {
        "a": "1",
        "notes": "mine",
    }


def test_a_file_of_the_user_s_is_never_overwritten(tmp_path):
    output = folder_with(tmp_path / "out", a="mine")
    with pytest.raises(BuildError, match="not overwritten"):
        install(folder_with(tmp_path / "new", a="built"), output, "key")
    assert (output / "results" / "a").read_text() == "mine"
