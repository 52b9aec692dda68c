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
from oldnew.publish.site.sources import SourcePages
from oldnew.publish.site.symbols import spell_out_symbols

ARTICLE = re.compile(r'(<article class="bd-article">.*</article>)', re.DOTALL)
CODE_BOX = '<div class="highlight-ipython3 notranslate"><div class="highlight">'
CELL_CODE = re.compile(f"({CODE_BOX})(<pre>.*?</pre>)", re.DOTALL)
LONG_TEXT = 28  # characters, past which a table's cell may wrap


def finish_articles(
    site: Path, book: Book, outcomes: Mapping[str, Outcome], imprint: Imprint, sources: SourcePages
) -> dict[str, str]:
    """Rewrite the pages. Returns each one's article with its cells empty, for the other formats."""
    pages = {c.name: ARTICLE.split((site / f"{c.name}.html").read_text("utf-8")) for c in book.chapters}
    # The cells' highlighted code is most of a page, and parsing it would double the time that this takes.
    articles = {name: parsed(CELL_CODE.sub(r"\1", article)) for name, (_, article, _) in pages.items()}
    for name, article in articles.items():
        tidy(article)
        put_prose_first(article)
        link_shown_source(article, outcomes[name], sources)
    add_byline(articles[book.chapters[0].name], imprint)
    spell_out_symbols(articles.values())
    write_search_index(articles, site)
    finished = {name: str(article) for name, article in articles.items()}
    for chapter in book.chapters:
        before, original, after = pages[chapter.name]
        markup = with_code(finished[chapter.name], original, chapter, sources)
        (site / f"{chapter.name}.html").write_text(before + markup + after, "utf-8")
    return finished


def with_code(markup: str, original: str, chapter: Chapter, sources: SourcePages) -> str:
    """Put the cells' code back, with links to what it imports."""
    names = sources.packages.imported(*chapter.code)
    codes = [sources.with_links(code, names) for _, code in CELL_CODE.findall(original)]
    *parts, last = markup.split(CODE_BOX)
    return "".join(part + CODE_BOX + code for part, code in zip(parts, codes, strict=True)) + last


def tidy(article: Tag) -> None:
    for number, cell in enumerate(having(article, "div", "cell"), 1):
        cell["id"] = f"cell-{number}"
    for caption in having(article, "span", "caption-text"):
        # Sphinx numbers equations through the book only if it numbers figures too, but each has its own number.
        if counted := caption.find_previous_sibling("span", class_="caption-number"):
            counted.extract()
    for entry in article.find_all("td"):
        if len(entry.get_text()) > LONG_TEXT:
            entry["class"] = " ".join([*entry.get_attribute_list("class"), "long"])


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


def link_shown_source(article: Tag, outcome: Outcome, sources: SourcePages) -> None:
    packages = sources.packages
    for key, item in outcome.of_kind("source").items():
        modules = [module for module in item.value["modules"] if module in packages.modules]
        names = packages.imported(*(packages.modules[module] for module in modules))
        names |= {name: place for module in modules for name, place in packages.defined(module).items()}
        for code in article.select(f"#{key} pre"):
            code.replace_with(parsed(sources.with_links(str(code), names)))


def add_byline(article: Tag, imprint: Imprint) -> None:
    heading = article.find_all("h1")[0]
    if heading.get_text().removesuffix("#").split() == imprint.title.split():
        lines = {"subtitle": imprint.subtitle, "author": imprint.author}
        heading.insert_after(*(new("p", text, class_=name) for name, text in lines.items() if text))
