"""The Word file: the site's pages, through pandoc."""

import re
from collections.abc import Mapping
from pathlib import Path

from oldnew.publish.formats.plain import (
    as_running_text,
    is_web_address,
    plain_article,
    retitle,
    without_cells,
)
from oldnew.publish.markup import new
from oldnew.publish.pandoc import pandoc
from oldnew.publish.pictures import PIXELS_PER_INCH
from oldnew.publish.settings import THEME, Imprint

TEXT_WIDTH = 6  # inches


def write_word(articles: Mapping[str, str], imprint: Imprint, site: Path, target: Path) -> None:
    body = [new("p", new("strong", imprint.banner))] if imprint.banner else []
    for position, markup in enumerate(articles.values()):
        article = without_cells(plain_article(markup, symbols_as_text=True))
        if position == 0:
            retitle(article, imprint.title, alone=len(articles) == 1)
        as_running_text(article)
        for link in article.find_all("a"):
            if not is_web_address(link.get("href")):
                link.unwrap()
        for figure in article.find_all("figure"):
            if (site / (picture := f"results/figures/{figure.get('id')}.png")).is_file():
                image = figure.find_all("img")[0]
                inches = min(int(re.findall(r"\d+", str(image["style"]))[0]) / PIXELS_PER_INCH, TEXT_WIDTH)
                image.attrs = {"src": picture, "alt": image["alt"], "width": f"{inches:.2f}in"}
        for table in article.find_all("table"):
            table.insert_after(new("p", "\N{NO-BREAK SPACE}"))  # Word leaves no room under a table.
        for tag in article.find_all(id=True):
            del tag["id"]
        body.append(article)
    fields = {"title": imprint.title, "subtitle": imprint.subtitle, "author": imprint.author}
    head = [new("meta", name=name, content=text) for name, text in fields.items() if text]
    options = ["--to=docx", f"--output={target}", f"--lua-filter={THEME / 'word.lua'}", "--fail-if-warnings"]
    pandoc(str(new("html", new("head", *head), new("body", *body), lang="en-GB")), *options, folder=site)
