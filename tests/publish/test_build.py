"""One real build of the small book beside this file, and what then happens to it."""

import json
import shutil
import subprocess
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from oldnew.publish.build import build
from oldnew.publish.errors import BuildError

LABEL = '=<script>alert(1)</script> $x$ \\(y\\) #panic("a") *b* _c_ `d` [e](f) @g -- {glue}`h` &amp; // \'é'


class Example:
    def __init__(self, folder):
        self.source = shutil.copytree(Path(__file__).with_name("book"), folder / "my book")
        self.folder, self.output = folder, folder / "out put"
        self.site = self.build()

    def build(self, **changes):
        parameters = {"data": self.folder / "raw data", "label": LABEL, "tosses": 12}
        options = {"parameters": parameters, "stamp": "simulated", "banner": LABEL, "title": LABEL}
        return build(self.source, self.output, **options | changes)

    def page(self, name):
        markup = (self.output / "html" / f"{name}.html").read_text("utf-8")
        return BeautifulSoup(markup.replace("\N{NO-BREAK SPACE}", " "), "html.parser")

    def files(self):
        paths = [path for path in self.output.rglob("*") if path.is_file() and ".cache" not in path.parts]
        return {path: path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # A stand-in for the package's source, which a test may edit and an editor will not.
        patch.setattr("oldnew.publish.build.PACKAGE", tmp_path_factory.mktemp("package"))
        yield Example(tmp_path_factory.mktemp("publish"))


@pytest.fixture
def edit(example):
    path = example.source / "tosses.md"
    before = path.read_text("utf-8")
    yield lambda old, new: path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    path.write_text(before, "utf-8")


@pytest.fixture(scope="module")
def pdf_pages(example):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, from Poppler, to read the PDF")
    text = subprocess.check_output(["pdftotext", "-raw", example.site.pdf, "-"], encoding="utf-8")
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def test_a_later_chapter_reads_a_record_and_links_to_its_cell(example):
    assert example.site.executed == ("tosses", "index")
    link = example.page("index").select_one("a.to-cell")
    assert (link.text, link["href"]) == ("0.50", "tosses.html#cell-3")
    assert "page.record" in example.page("tosses").select_one("details#cell-3:not([open])").text


def test_numbers_are_fixed_by_label_or_count_up_in_the_series(example):
    numbers = [number.text.strip() for number in example.page("tosses").select(".caption-number")]
    assert numbers == ["Figure S5", "Table 1", "Figure A1", "Table A2"]
    assert "(Figure S5, Figure A1 and Table 1), as\nEquation (1)" in example.page("index").text


def test_prose_has_values_citations_and_the_right_branch(example):
    prose = " ".join(example.page("tosses").text.split())
    assert "tossed 12 times" in prose
    assert "(First and van Second, 2001; Third et al., 1999), and First and van Second (2001)" in prose
    assert "Few tosses" in prose and "The long run" not in prose


def test_a_name_links_to_the_line_that_defines_it(example):
    link = next(a for a in example.page("tosses").select("a.source-link") if a.text == "provenance.duration")
    page, line = link["href"].split(".html#")
    assert example.page(page).find(id=line).text.startswith("def duration(")


def test_the_download_holds_the_full_table(example):
    chances = pd.read_csv(example.site.results / "table-1.csv")
    assert chances.chance[6] == 924 / 4096
    assert set(chances.side) == {f"'{LABEL}"}


def test_a_label_stays_text_on_the_page(example):
    page = example.page("tosses")
    assert f"was called {LABEL}." in page.text
    assert page.select_one("#tab-1 td").text == page.select_one(".banner").text == LABEL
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


def test_a_label_stays_text_in_the_pdf(pdf_pages):
    assert f"wascalled{LABEL}.".replace(" ", "") in "".join(pdf_pages).replace(" ", "")


def test_the_pdf_is_stamped_on_every_page_and_has_no_code(pdf_pages):
    assert all("SIMULATED" in page.replace(" ", "") for page in pdf_pages)
    assert "Contents" in pdf_pages[1]
    assert "Figure S5 | The chance of each count." in " ".join(pdf_pages)
    assert "page.text" not in " ".join(pdf_pages)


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


def test_the_downloaded_notebooks_run_outside_a_build(example, monkeypatch):
    monkeypatch.chdir(example.output / "html" / "notebooks")
    names = {}
    for notebook in ("tosses", "index"):
        for cell in json.loads(Path(f"{notebook}.ipynb").read_text("utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                exec(cell["source"], names)
    assert (names["data"], names["label"], len(names["chances"])) == (None, LABEL, 13)
    assert names["share"].value == 0.5


def test_with_nothing_changed_nothing_is_written(example, monkeypatch):
    monkeypatch.setattr("oldnew.publish.build.render", lambda *_: pytest.fail("The book was set again."))
    assert example.build(seconds_before=99).executed == ()


def test_faults_in_prose_execute_nothing_and_leave_the_last_build_whole(example, edit, monkeypatch):
    monkeypatch.setattr("oldnew.publish.execute.execute", lambda *_: pytest.fail("A chapter was executed."))
    before = example.files()
    edit("{glue}`place`", "{glue}`nowhere` {numref}`fig-none` {cite:p}`nobody`")
    with pytest.raises(BuildError) as raised:
        example.build()
    for named in ("tosses.md", "page.text(nowhere=", "fig-none", "nobody"):
        assert named in str(raised.value)
    assert example.files() == before


@pytest.fixture
def refuse_to_execute(monkeypatch):
    def execute(chapter, *_):
        raise BuildError(f"executed {chapter.name}")

    monkeypatch.setattr("oldnew.publish.execute.execute", execute)


@pytest.mark.parametrize("change", [{"inputs": "other"}, {"stamp": None}, {"parameters": {"tosses": 13}}])
def test_a_change_in_what_cells_depend_on_executes_them_again(example, refuse_to_execute, change):
    with pytest.raises(BuildError, match="executed tosses"):
        example.build(**change)


def test_an_edit_to_the_package_executes_cells_again(example, refuse_to_execute, monkeypatch, tmp_path):
    (tmp_path / "helper.py").write_text("edited = True")
    monkeypatch.setattr("oldnew.publish.build.PACKAGE", tmp_path)
    with pytest.raises(BuildError, match="executed tosses"):
        example.build()
