"""The results of the cells, as the stage left them for Sphinx."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.environment import BuildEnvironment


@cache
def staged_book(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "book.json").read_text("utf-8"))


def staged_page(env: BuildEnvironment) -> dict[str, Any]:
    return staged_book(env.srcdir)["pages"][env.docname]
