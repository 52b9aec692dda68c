"""A report as its readers get it."""

import pypandoc
from bs4 import BeautifulSoup


def article(report):
    page = BeautifulSoup((report / "html" / "index.html").read_text("utf-8"), "html.parser").select_one(
        "article"
    )
    for hidden in page.select(".cell, .headerlink"):
        hidden.decompose()
    return page


def words(text):
    return " ".join(text.split())


def sections(report):
    """Each one's text under its heading, as a copy of it would read."""
    return {
        heading.get_text(): words(heading.parent.get_text().replace(heading.get_text(), "", 1))
        for heading in article(report).select("h2")
    }


def word_text(report):
    return words(pypandoc.convert_file(report / "report.docx", "plain", extra_args=["--wrap=none"]))
