"""The last touches to each page that Jupyter Book has set."""

import re
from collections.abc import Mapping
from pathlib import Path

from bs4 import Tag

from oldnew.publish.book import Book, Chapter
from oldnew.publish.markup import having, new, parsed
from oldnew.publish.protocol import Outcome
from oldnew.publish.settings import Imprint
from oldnew.publish.site.search import write_search_index
from oldnew.publish.site.sources import Sources
from oldnew.publish.site.symbols import spell_out_symbols

ARTICLE = re.compile(r'(<article class="bd-article">.*</article>)', re.DOTALL)
LONG_TEXT = 28  # characters, past which a table's cell may wrap


def finish_articles(
    site: Path, book: Book, outcomes: Mapping[str, Outcome], imprint: Imprint, sources: Sources
) -> dict[str, str]:
    """Rewrite the pages. Returns each one's article with its cells emptied, for the other formats."""
    pages = {c.name: ARTICLE.split((site / f"{c.name}.html").read_text("utf-8")) for c in book.chapters}
    articles = {name: parsed(article) for name, (_, article, _) in pages.items()}
    for chapter in book.chapters:
        article = articles[chapter.name]
        for number, cell in enumerate(having(article, "div", "cell"), 1):
            cell["id"] = f"cell-{number}"
        put_prose_first(article)
        link_to_source(article, chapter, outcomes[chapter.name], sources)
    add_byline(articles[book.chapters[0].name], imprint)
    spell_out_symbols(articles.values())
    write_search_index(articles, site)
    for name, (before, _, after) in pages.items():
        for cell in articles[name].find_all("td"):
            if len(cell.get_text()) > LONG_TEXT:
                cell["class"] = " ".join([*cell.get_attribute_list("class"), "long"])
        (site / f"{name}.html").write_text(f"{before}{articles[name]}{after}", "utf-8")
        for cell in having(articles[name], "div", "cell"):
            cell.clear()
    return {name: str(article) for name, article in articles.items()}


def put_prose_first(article: Tag) -> None:
    """Cells that stand before the first sentence go after the passage that it opens."""
    last = article.select_one("section > p")
    if last is None:
        return
    early = last.find_all_previous("div", class_="cell")
    for following in last.find_next_siblings():
        if following.name not in ("p", "ul", "ol") and "math" not in following.get_attribute_list("class"):
            break
        last = following
    last.insert_after(*reversed(early))


def link_to_source(article: Tag, chapter: Chapter, outcome: Outcome, sources: Sources) -> None:
    packages = sources.packages
    in_cells = packages.imported(*chapter.code)
    blocks = [(cell, in_cells) for cell in having(article, "div", "cell")]
    for key, item in outcome.of_kind("source").items():
        modules = [module for module in item.value["modules"] if module in packages.modules]
        names = packages.imported(*(packages.modules[module] for module in modules))
        names |= {name: place for module in modules for name, place in packages.defined(module).items()}
        blocks += [(block, names) for block in article.find_all(id=key)]
    for block, names in blocks:
        for code in block.find_all("pre"):
            code.replace_with(parsed(sources.with_links(str(code), names)))


def add_byline(article: Tag, imprint: Imprint) -> None:
    heading = article.find_all("h1")[0]
    if heading.get_text().removesuffix("#").split() == imprint.title.split():
        lines = {"subtitle": imprint.subtitle, "author": imprint.author}
        heading.insert_after(*(new("p", text, class_=name) for name, text in lines.items() if text))
