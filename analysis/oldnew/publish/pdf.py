"""The PDF: the site's pages, through pandoc, set by Typst."""

import json
import shutil
import subprocess
from pathlib import Path

import pypandoc
import typst

from oldnew.publish.errors import BuildError
from oldnew.publish.manuscript import manuscript
from oldnew.publish.stage import THEME


def render_pdf(staged: Path, site: Path, target: Path) -> None:
    book = json.loads((staged / "book.json").read_text("utf-8"))
    options = ["--from=html", "--to=typst-smart", "--wrap=none", "--fail-if-warnings"]
    done = subprocess.run(
        [pypandoc.get_pandoc_path(), *options, f"--lua-filter={THEME / 'typst.lua'}"],
        input=manuscript(site, book),
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise BuildError(f"The pages could not be converted for the PDF:\n{done.stderr}")

    # Typst reads nothing outside its root, which therefore holds both the manuscript and the figures.
    root = site.parent
    shutil.copyfile(THEME / "book.typ", root / "book.typ")
    (root / "main.typ").write_text(f'#import "book.typ": *\n#show: book\n\n{done.stdout}', "utf-8")
    edition = book["edition"] | {"chapters": len(book["pages"]), "site": site.name}
    try:
        typst.compile(
            root / "main.typ", output=target, root=root, sys_inputs={"edition": json.dumps(edition)}
        )
    except typst.TypstError as error:
        raise BuildError(f"The PDF could not be set:\n{error.diagnostic}") from error
