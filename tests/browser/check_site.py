"""What must hold of every page of a built site."""

import json
import re
from pathlib import Path

import nbformat

from tests.browser import faults


def test_page_is_sound(phone, page_path):
    assert faults.in_browser(phone, page_path) == []


def test_no_link_is_broken(site):
    pages = [*site.glob("*.html"), *site.glob("source/*.html")]
    assert [(path.name, fault) for path in pages for fault in faults.broken_links(path, site)] == []


def test_a_link_that_names_a_passage_leads_below_the_top_of_its_chapter(site):
    assert [(p.name, fault) for p in site.glob("*.html") for fault in faults.links_that_stop_short(p)] == []


def test_each_table_s_csv_is_that_table_as_numbers(site):
    assert [fault for path in site.glob("*.html") for fault in faults.tables_unlike_their_csv(path)] == []


def test_each_notebook_has_its_page_s_figures_and_no_dead_link(site):
    for path in site.glob("notebooks/*.ipynb"):
        notebook = json.loads(path.read_text("utf-8"))
        nbformat.validate(notebook)
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
        prose = "\n".join(cell["source"] for cell in cells)
        figures = faults.parsed(site / f"{path.stem}.html").select("article figure")
        attached = [name for cell in cells for name in cell.get("attachments", ())]
        assert attached == [f"{figure['id']}.png" for figure in figures], path.name
        targets = set(re.findall(r"(?<!\\)\]\((?!https?:|attachment:)([^)]*)\)", prose))
        anchors = re.findall('(?:<a id="|## (?=References))([\\w-]+)', prose)
        assert targets == {f"#{anchor}" for anchor in anchors}, path.name
        assert not re.search(r"\{(cite|numref|eq)\b|\{%|<table|<div", prose), path.name


def test_no_file_holds_a_path_of_this_machine(site):
    checkout = str(Path(__file__).resolve().parents[2]).encode()
    files = [path for path in site.rglob("*") if path.is_file()]
    assert [path for path in files if checkout + b"/" in path.read_bytes()] == []


def test_the_checks_find_what_they_look_for(phone, tmp_path):
    path = tmp_path / "faulty.html"
    (tmp_path / "other.html").write_text('<article><section id="top"><h1>Choices</h1></section></article>')
    (tmp_path / "short.csv").write_text("mean\n")
    (tmp_path / "text.csv").write_text('mean\n"0.25 [0.11, 0.42]"\n')
    table = '<table id="{0}" style="width: 2000px"><caption class="tools"><a href="{0}.csv">CSV</a></caption>'
    row = "<tbody><tr><td>0.25 [0.11, 0.42]</td></tr></tbody></table>"
    path.write_text(
        '<article><div class="cell"></div><img src="gone.png"><span class="math">x</span> $y$ <a href="gone.html">a</a>'
        '<a href="#gone">b</a><section><p><a class="internal" href="other.html#top">a refit</a></p></section>'
        f"{table.format('short')}{row}{table.format('text')}{row}</article><script>fail()</script>"
    )
    found = [*faults.in_browser(phone, path), *faults.broken_links(path, tmp_path)]
    found += [*faults.links_that_stop_short(path), *faults.tables_unlike_their_csv(path)]
    expected = (
        "broken image, no alt text, unrendered formula, raw markup, broken link, broken anchor, scrolls sideways, "
        "script error, could not load, does not fit, off the screen, too small to tap, code before the first, "
        "leads only to the top, short has 1 rows, 0.25 of text is no number"
    )
    assert [fault for fault in expected.split(", ") if fault not in "\n".join(found)] == []
