"""A build of the small book beside this file, with a label that is markup in every language on the way."""

import shutil
from pathlib import Path

from bs4 import BeautifulSoup

from oldnew.publish.build import build

LABEL = (
    '=<script>alert(1)</script> $x$ \\(y\\) #panic("a") *b* _c_ `d` [e](f) @g -- {numref}`h` {{ 7 * 7 }} {% if %} '
    "a|b &amp; // 'é"
)


class Example:
    def __init__(self, folder):
        self.source = shutil.copytree(Path(__file__).with_name("book"), folder / "my book")
        self.folder, self.output = folder, folder / "out put"
        self.site = self.build()

    def build(self, **changes):
        parameters = {"data": self.folder / "raw data", "label": LABEL, "tosses": 12}
        options = {"parameters": parameters, "stamp": "simulated", "banner": LABEL, "title": LABEL}
        return build(self.source, self.output, word_name="book.docx", **options | changes)

    def page(self, name):
        markup = (self.output / "html" / f"{name}.html").read_text("utf-8")
        return BeautifulSoup(markup.replace("\N{NO-BREAK SPACE}", " "), "html.parser")

    def files(self):
        paths = [path for path in self.output.rglob("*") if path.is_file() and ".cache" not in path.parts]
        return {path: path.read_bytes() for path in paths}
