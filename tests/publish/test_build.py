"""One real build of the small book beside this file, and what then happens to it."""

import inspect
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from types import ModuleType

import nbformat
import pandas as pd
import pypandoc
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from oldnew.present.notation import out_of
from oldnew.publish.build import build
from oldnew.publish.errors import BuildError
from tests.publish.example import LABEL, Example


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return Example(tmp_path_factory.mktemp("publish"))


@pytest.fixture
def edit(example):
    before = {path: path.read_bytes() for path in example.source.glob("*.*")}

    def replace(old, new, name="tosses.md"):
        text = (example.source / name).read_text("utf-8")
        assert old in text
        (example.source / name).write_text(text.replace(old, new), "utf-8")

    yield replace
    for path, content in before.items():
        path.write_bytes(content)


@pytest.fixture(scope="module")
def pdf_pages(example):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, from Poppler, to read the PDF")
    text = subprocess.check_output(["pdftotext", "-raw", example.site.pdf, "-"], encoding="utf-8")
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def test_a_later_chapter_reads_a_record_and_links_to_its_cell(example):
    assert example.site.executed == ("tosses", "index")
    link = example.page("index").select_one("a.to-cell")
    assert (link.text, link["href"]) == ("0.50", "tosses.html#cell-2")
    assert "page.record" in example.page("tosses").select_one("#cell-2 details:not([open])").text


def test_numbers_are_fixed_by_label_or_count_up_in_the_series(example):
    numbers = [number.text.strip() for number in example.page("tosses").select(".caption-number")]
    assert numbers == ["Figure S5", "Figure A1", "Table 1", "Table A2"]
    assert "(Figure S5, Figure A1 and Table 1), as\nEquation (1)" in example.page("index").text
    listed = [item.text for item in example.page("references").select("#figures li")]
    assert listed == ["Figure S5. The chance of each count", "Figure A1. The same as Figure S5"]


def test_prose_has_values_citations_and_the_right_branch(example):
    prose = " ".join(example.page("tosses").text.split())
    assert "tossed 12 times" in prose
    assert "(First and van Second, 2001; Third et al., 1999), and First and van Second (2001)" in prose
    assert "Few tosses" in prose and "The long run" not in prose


def test_a_name_links_to_the_line_that_defines_it(example):
    link = next(a for a in example.page("tosses").select("a.source-link") if a.text == "provenance.duration")
    page, line = link["href"].split(".html#")
    assert example.page(page).find(id=line).text.startswith("def duration(")


def test_a_function_s_source_and_a_printed_object_are_shown_and_can_be_linked_to(example, pdf_pages):
    assert example.page("index").find("a", string="the law")["href"] == "tosses.html#code-law"
    page = example.page("tosses")
    assert page.select_one("section > #code-law pre").text == inspect.getsource(out_of)
    assert page.select_one("#code-law a.source-link").text == "out_of"
    assert page.select_one("section > #code-coin pre").text == f"Coin({LABEL})\n  tosses: 12\n"
    assert "def out_of(count: int" in " ".join(pdf_pages) and "tosses: 12" in " ".join(pdf_pages)


def test_prose_comes_before_the_first_fold(example):
    for name in ("index", "tosses"):
        assert example.page(name).select_one("article :is(.cell, section > p:not([class]))").name == "p"


def test_a_download_holds_its_table_or_its_figure_s_values(example):
    table, drawn = (pd.read_csv(example.site.results / name) for name in ("table-1.csv", "figure-s5.csv"))
    assert list(table.chance) == [n / 4096 for n in (1, 12, 66, 220)]
    assert drawn.chance[6] == 924 / 4096
    assert set(table.side) == {f"'{LABEL}"}


def test_a_formula_in_a_line_is_text_unless_no_line_can_hold_it(example):
    page = example.page("tosses")
    assert "where\nθ is the chance" in page.text
    assert [formula.text for formula in page.select("span.math + .for-copying")] == [
        r"\hat\theta = \frac{k}{n}"
    ]


def test_a_label_stays_text_on_the_page(example):
    page = example.page("tosses")
    assert f"was called {LABEL}." in page.text
    assert page.select_one("#tab-1 td").text == page.select_one(".banner").text == LABEL
    assert page.select_one("#tab-1 caption strong").text == f"The first few counts of {LABEL}."
    assert page.select_one("#fig-s5 img")["alt"].endswith(LABEL)
    assert page.select_one(".masthead strong").text == LABEL
    assert [
        path.name
        for path, held in example.files().items()
        if b"<script>alert" in held and path.suffix in (".html", ".js")
    ] == []


def test_a_label_stays_text_in_the_notebook(example):
    notebook = nbformat.read(example.output / "html" / "notebooks" / "tosses.ipynb", as_version=4)
    nbformat.validate(notebook)
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    shown = BeautifulSoup(MarkdownIt().render(prose), "html.parser")
    assert f"was called {LABEL}." in shown.text
    assert not shown.select("script")


def test_the_word_file_has_the_text_pictures_tables_and_formulas_but_no_cells(example):
    path = example.output / "book.docx"
    text = pypandoc.convert_file(path, "plain", extra_args=["--wrap=none", "--standalone", "--quiet"])
    assert text.startswith(LABEL) and f"was called {LABEL}." in text
    assert "page.values" not in text
    with zipfile.ZipFile(path) as archive:
        assert b"lands on its edge" in archive.read("word/footnotes.xml")
        document = archive.read("word/document.xml").decode()
    assert [document.count(f"<{tag}>") for tag in ("w:drawing", "w:tbl", "m:oMathPara")] == [2, 4, 2]
    assert example.page("tosses").find("a", string="Word")["href"] == "book.docx"


def test_a_label_stays_text_in_the_pdf(pdf_pages):
    assert f"wascalled{LABEL}.".replace(" ", "") in "".join(pdf_pages).replace(" ", "")


def test_the_pdf_is_stamped_on_every_page_and_has_no_code(pdf_pages):
    assert all("SIMULATED" in page.replace(" ", "") for page in pdf_pages)
    assert "Contents" in pdf_pages[1]
    assert "Figure S5 | The chance of each count." in " ".join(pdf_pages)
    assert "page.values" not in " ".join(pdf_pages)


def test_every_figure_and_page_is_stamped(example):
    figures = list(example.site.results.glob("figures/*.svg"))
    assert len(figures) == 2
    assert all("<!-- simulated -->" in figure.read_text("utf-8") for figure in figures)
    for name in ("index", "tosses", "references", "search", "source/oldnew.publish.page"):
        assert example.page(name).select_one(".stamp").text == "simulated"


def test_no_file_holds_a_path_of_this_machine(example):
    assert "The data lay in raw data." in example.page("tosses").text
    for private in (example.folder, Path(nbformat.__file__).parents[1]):
        assert [path for path, held in example.files().items() if str(private).encode() in held] == []


def test_the_downloaded_notebooks_run_outside_a_build(example, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    main = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)
    for name in ("tosses", "index"):
        for cell in json.loads((example.output / "html" / "notebooks" / f"{name}.ipynb").read_bytes())[
            "cells"
        ]:
            if cell["cell_type"] == "code":
                exec(cell["source"], vars(main))
    assert (main.page.parameters, len(main.chances)) == ({"label": LABEL, "tosses": 12}, 13)
    assert main.share.value == 0.5 and main.page.simulated


def test_with_nothing_changed_nothing_is_written(example, monkeypatch):
    monkeypatch.setattr("oldnew.publish.build.set_pages", lambda *_: pytest.fail("The book was set again."))
    assert example.build(seconds_before=99).executed == ()


def test_faults_in_prose_execute_nothing_and_leave_the_last_build_whole(example, edit, monkeypatch):
    monkeypatch.setattr(
        "oldnew.publish.execution.execute.execute", lambda *_: pytest.fail("A chapter was executed.")
    )
    before = example.files()
    edit("{{ place }}", "[here](#nowhere) {eq}`eq-none` {cite:p}`nobody`")
    with pytest.raises(BuildError) as raised:
        example.build()
    for named in ("tosses.md", "nowhere", "eq-none", "nobody"):
        assert named in str(raised.value)
    assert example.files() == before


@pytest.fixture
def refuse_to_execute(monkeypatch):
    def execute(chapter, *_):
        raise BuildError(f"executed {chapter.name}")

    monkeypatch.setattr("oldnew.publish.execution.execute.execute", execute)


@pytest.mark.parametrize("change", [{"inputs": "other"}, {"stamp": None}, {"parameters": {"tosses": 13}}])
def test_a_change_in_what_cells_depend_on_executes_them_again(example, refuse_to_execute, change):
    with pytest.raises(BuildError, match="executed tosses"):
        example.build(**change)


def test_an_edit_to_any_listed_package_executes_cells_again_and_the_site_shows_its_source(
    tmp_path, monkeypatch
):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers" / "__init__.py").write_text("answer = 41")
    (tmp_path / "_config.yml").write_text("{title: One, packages: [oldnew, helpers]}")
    (tmp_path / "_toc.yml").write_text("root: index")
    (tmp_path / "index.md").write_text("# One\n\n```{code-cell}\nfrom helpers import answer\n```")
    monkeypatch.syspath_prepend(tmp_path)
    site = build(tmp_path, tmp_path / "out", pdf_name=None)
    assert 'href="source/helpers.html#line-1"' in site.index.read_text("utf-8")
    assert ">41<" in (site.index.parent / "source" / "helpers.html").read_text("utf-8")

    (tmp_path / "helpers" / "__init__.py").write_text("raise ValueError('edited')")
    with pytest.raises(BuildError, match="edited"):
        build(tmp_path, tmp_path / "out", pdf_name=None)


def test_a_notebook_links_to_other_chapters_only_if_the_site_has_an_address(example, edit):
    def prose():
        return (example.output / "html" / "notebooks" / "index.ipynb").read_text("utf-8")

    assert re.search(r"a remark on their number \(in .{1,6}Tossing a coin", prose())
    edit("series: A", "series: A\nhtml: {baseurl: 'https://example.org/book'}", "_config.yml")
    assert example.build().executed == ()
    assert "[a remark on their number](https://example.org/book/tosses.html#sec-few)" in prose()
