import csv
import io

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from oldnew.errors import InputError
from oldnew.publish.book import Cell, Chapter, read_book, with_all_predecessors
from oldnew.publish.cells import Verbatim, as_csv, describe_table
from oldnew.publish.conditions import apply_conditions
from oldnew.publish.errors import BuildError
from oldnew.publish.install import install, is_current
from oldnew.publish.notebook import literal
from oldnew.publish.page import Page, plain_text
from oldnew.publish.site.numbering import number

labels = st.text(st.characters(categories=["L", "N", "P", "S"], include_characters=" "), min_size=1)
seeded = settings(derandomize=True, max_examples=60, deadline=None)


@pytest.mark.parametrize("value", [None, 0.5, float("nan"), f"{np.nan:.2f}", "[−nan, 1]", "nan%", " ", True])
def test_prose_is_refused_a_missing_or_unformatted_value(value):
    with pytest.raises(InputError, match="'effect'"):
        Page().text(effect=value)


def test_a_user_s_own_word_is_taken_whatever_it_is():
    assert plain_text("label", Verbatim("nan")) == "nan"


def test_a_key_cannot_lead_out_of_the_results():
    with pytest.raises(InputError, match="cannot name a file"):
        Page().download("../elsewhere", pd.DataFrame())


def test_a_table_shows_its_named_index_and_rounds_its_floats():
    frame = pd.DataFrame({"n": [1200, -3], "mean": [-0.12345, np.nan]}, index=pd.Index(["a", "b"], name="id"))
    table = describe_table(frame)
    assert [[cell["text"] for cell in row] for row in table["rows"]] == [
        ["a", "1,200", "−0.123"],
        ["b", "−3", "–"],
    ]
    assert table["numeric"] == [False, True, True]


@seeded
@given(st.sampled_from("=+-@"), labels, st.floats(allow_nan=False))
def test_a_download_keeps_numbers_exactly_and_holds_no_formula(sign, label, value):
    text = f"{sign}A{label}"
    header, row = csv.reader(io.StringIO(as_csv(pd.DataFrame({text: [text], "value": [value]}))))
    assert header[0] == row[0] == f"'{text}"
    assert float(row[1]) == value


@seeded
@given(labels)
def test_any_label_survives_markdown(label):
    rendered = MarkdownIt().render(f"a {literal(label)} z")
    assert " ".join(BeautifulSoup(rendered, "html.parser").text.split()) == " ".join(f"a {label} z".split())


def test_a_series_without_a_letter_steps_round_the_fixed_numbers():
    assert number(["fig-a", "fig-2", "fig-b"], "") == {"fig-a": "1", "fig-2": "2", "fig-b": "3"}


def waiting(**after):
    chapters = [Chapter(name, name, None, (), tuple(names)) for name, names in after.items()]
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


def shown(*cells, **flags):
    chapter = Chapter("one", "One", None, cells, ())
    return [cell.source for cell, visible in apply_conditions(chapter, flags) if visible]


def test_conditions_nest_and_span_cells():
    cells = Cell("% if a\nA\n% if not b\nnot B"), Cell("code", 1), Cell("% end\n% else\nnot A\n% end\nalways")
    assert shown(*cells, a=True, b=False) == ["A\nnot B", "code", "always"]
    assert shown(*cells, a=True, b=True) == ["A", "always"]
    assert shown(*cells, a=False) == ["not A\nalways"]


@pytest.mark.parametrize("prose", ["% if unset\n% end", "% if a", "% else"])
def test_a_faulty_condition_fails(prose):
    with pytest.raises(BuildError, match=r"one\.md"):
        shown(Cell(prose), a=True)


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
