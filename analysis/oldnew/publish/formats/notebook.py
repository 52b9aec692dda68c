"""A chapter as a notebook to download: its code, and the page's own text, figures and tables around it."""

import base64
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urljoin

from bs4 import Tag
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from oldnew.publish.book import Book, Chapter
from oldnew.publish.execution.schedule import records_of
from oldnew.publish.formats.plain import as_running_text, is_web_address, plain_article
from oldnew.publish.markup import having, new, parsed
from oldnew.publish.pandoc import pandoc
from oldnew.publish.protocol import CONTEXT, HUSH_IMPORTS, PARAMETERS, Outcome, context
from oldnew.publish.settings import THEME, Imprint

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Characters for private use, which no text holds.
CELL, CHAPTER = "\U0010fff0", "\U0010fff1"
AS_BUILT = (
    "The text, figures and tables here are those of the finished page. "
    "When you run the cells, what they compute appears under them."
)


def write_notebooks(
    articles: Mapping[str, str], book: Book, outcomes: Mapping[str, Outcome], imprint: Imprint, site: Path
) -> None:
    pages = {name: plain_article(markup) for name, markup in articles.items()}
    references = {
        f"{name}.html#{entry['id']}": str(entry.find("p"))
        for name, page in pages.items()
        for entry in having(page, "div", "citation")
    }
    chapters = [chapter for chapter in book.chapters if chapter.code]
    for chapter in chapters:
        page = pages[chapter.name]
        if imprint.banner:
            page.insert(0, new("blockquote", imprint.banner))
        relink(page, chapter, book, references)
        flatten(page, site)
    options = ["--to=commonmark+pipe_tables+tex_math_dollars", f"--lua-filter={THEME / 'notebook.lua'}"]
    texts = pandoc("".join(f"{pages[c.name]}<p>{CHAPTER}</p>" for c in chapters), *options).split(CHAPTER)
    (site / "notebooks").mkdir()
    for chapter, text in zip(chapters, texts, strict=False):
        given = context(imprint.stamp, records_of(book, outcomes, chapter.after), building=False)
        cells = [*preamble(book, imprint, given), *cells_of(text, chapter, site)]
        for position, cell in enumerate(cells):
            cell.id = f"c{position}"  # Random by default, which would make every build differ.
        notebook = json.dumps(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), indent=1)
        (site / "notebooks" / f"{chapter.name}.ipynb").write_text(notebook + "\n", "utf-8")


def preamble(book: Book, imprint: Imprint, given: str) -> list[NotebookNode]:
    advice = book.config.get("how_to_run", "Open it with a Python that has `oldnew`.").strip()
    carried = f"# What the build gave this chapter, such as the results of others\n{CONTEXT} = {given!r}"
    return [
        new_markdown_cell(f"**How to run this notebook.** {advice} {AS_BUILT}"),
        new_code_cell(f"{PARAMETERS} = {dict(imprint.parameters)!r}", metadata={"tags": ["parameters"]}),
        new_code_cell(f"{carried}\n{HUSH_IMPORTS}", metadata={"jupyter": {"source_hidden": True}}),
    ]


def cells_of(text: str, chapter: Chapter, site: Path) -> Iterator[NotebookNode]:
    for prose, code in zip(text.split(CELL), [*chapter.code, None], strict=True):
        if prose.strip():
            # Unlike an output, an attachment is shown before the notebook is trusted and stays when it is run.
            files = re.findall(r"\]\(attachment:([\w-]+\.png)\)", prose)
            images = {
                name: base64.b64encode((site / "results" / "figures" / name).read_bytes()) for name in files
            }
            attachments = {name: {"image/png": image.decode()} for name, image in images.items()}
            yield new_markdown_cell(prose.strip(), attachments=attachments)
        if code is not None:
            yield new_code_cell(code)


def relink(page: Tag, chapter: Chapter, book: Book, references: Mapping[str, str]) -> None:
    """A notebook travels alone. It lists the works it cites, and names other chapters if the site has no address."""
    site = book.config.get("html", {}).get("baseurl")
    titles = {f"{other.name}.html": other.title for other in book.chapters}
    cited, wanted = set(), set()
    for link in page.find_all("a", href=True):
        address = str(link["href"]).removeprefix(f"{chapter.name}.html") or "#"
        file, _, anchor = address.partition("#")
        if address in references:
            cited.add(references[address])
            link["href"] = "#References"
        elif is_web_address(address) or (anchor and not file):
            link["href"] = address
            wanted.add(anchor)
        elif site:
            link["href"] = urljoin(site.rstrip("/") + "/", address)
        else:
            if (
                file in titles
                and not link.find_parent("td")
                and titles[file].lower() != link.get_text().lower()
            ):
                link.append(f" (in “{titles[file]}”)")
            link.unwrap()
    if cited:
        page.extend([new("h2", "References"), *map(parsed, sorted(cited))])
    for target in page.find_all(id=True):
        if (anchor := str(target.attrs.pop("id"))) in wanted:
            marker = new("span", id=anchor, class_="anchor")
            if target.name == "span":
                target.insert_before(marker)
            else:
                target.insert_before(new("p", marker))


def flatten(page: Tag, site: Path) -> None:
    """Leave only what Markdown can say."""
    as_running_text(page)
    for image in page.find_all("img"):
        name = Path(str(image["src"])).with_suffix(".png").name
        if (site / "results" / "figures" / name).is_file():
            image.attrs = {"src": f"attachment:{name}", "alt": re.sub(r"[$\\&]", "", str(image["alt"]))}
    for link in page.find_all("a"):
        link.attrs = {"href": str(link.get("href", ""))}
    for code in page.find_all("pre"):
        code["class"] = "text"  # This gets it a fence, within which Jupyter looks for no formulas.
    for caption in page.find_all("caption"):
        caption.name = "p"
        caption.find_parents("table")[0].insert_before(caption)
    for cell in having(page, "div", "cell"):
        cell.replace_with(new("p", CELL))
    for wrapper in page.find_all(["section", "figure", "figcaption"]):
        wrapper.unwrap()
