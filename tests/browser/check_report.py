"""What a researcher does with a report, which is built here from simulated data."""

import re
import subprocess
import sys

import pypandoc
import pytest
from playwright.sync_api import expect

from tests.browser import faults


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    for command in (
        ["simulate", "--participants", "16", "--out", "data"],
        ["report", "data", "--depth", "draft", "--out", "report"],
    ):
        subprocess.run(
            [sys.executable, "-c", "from oldnew.cli import main; main()", *command], cwd=folder, check=True
        )
    return folder / "report" / "html" / "index.html"


def words(text):
    return " ".join(text.split())


def test_the_page_is_sound_and_each_csv_is_its_table(phone, report):
    assert len(faults.parsed(report).select("table:has(.tools)")) > 5
    found = [*faults.broken_links(report, report.parent), *faults.tables_unlike_their_csv(report)]
    assert found + faults.in_browser(phone, report) == []


def test_a_phone_shows_an_effect_with_its_name(phone, report):
    phone.goto(f"{report.as_uri()}#tab-effects")
    for cell in phone.locator("#tab-effects tbody tr").first.locator("td").all():
        expect(cell).to_be_in_viewport(ratio=0.99)


def test_the_methods_paragraph_survives_pasting_and_is_in_the_word_file(desktop, report):
    desktop.goto(report.as_uri())
    desktop.evaluate("async () => await window.MathJax?.startup?.promise")
    desktop.locator("section:has(> #sec-methods)").select_text()
    desktop.keyboard.press("ControlOrMeta+C")
    desktop.set_content("<textarea></textarea>")
    desktop.locator("textarea").press("ControlOrMeta+V")
    pasted = words(desktop.locator("textarea").input_value())
    assert "recognised with probability r, and otherwise guessed to be old with probability g." in pasted
    assert re.search("and an R\N{COMBINING CIRCUMFLEX ACCENT} of at most 1\\.\\d+", pasted)
    word = pypandoc.convert_file(report.parents[1] / "report.docx", "plain", extra_args=["--wrap=none"])
    written = words(word[word.index("We analysed the") : word.index("Repeating this analysis")])
    assert pasted[pasted.index("We analysed the") :] == written
