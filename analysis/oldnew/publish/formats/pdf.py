"""The PDF: the site's pages, through pandoc, set by Typst."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import typst

from oldnew.publish.book import Book
from oldnew.publish.errors import BuildError
from oldnew.publish.pandoc import pandoc
from oldnew.publish.pictures import font_folders
from oldnew.publish.settings import THEME, Imprint


def write_pdf(manuscript: str, book: Book, imprint: Imprint, site: Path, target: Path) -> None:
    text = pandoc(manuscript, "--to=typst-smart", "--fail-if-warnings", f"--lua-filter={THEME / 'typst.lua'}")
    # Typst reads nothing outside its root, which therefore holds both the manuscript and the figures.
    root = site.parent
    shutil.copyfile(THEME / "book.typ", root / "book.typ")
    (root / "main.typ").write_text(f'#import "book.typ": *\n#show: book\n\n{text}', "utf-8")
    inputs = {"imprint": json.dumps(asdict(imprint) | {"chapters": len(book.chapters), "site": site.name})}
    try:
        typst.compile(
            root / "main.typ", output=target, root=root, sys_inputs=inputs, font_paths=font_folders()
        )
    except typst.TypstError as error:
        raise BuildError(f"The PDF could not be set:\n{error.diagnostic}") from error
