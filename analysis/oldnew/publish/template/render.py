"""Fill in every chapter's prose."""

import traceback
from collections.abc import Mapping
from typing import Any

from jinja2 import Template, TemplateSyntaxError

from oldnew.publish.book import Book, Chapter
from oldnew.publish.errors import BuildError
from oldnew.publish.protocol import Outcome
from oldnew.publish.settings import Imprint
from oldnew.publish.template.language import Prose, guarded
from oldnew.publish.template.markdown import Markdown
from oldnew.publish.template.numbering import numbers
from oldnew.publish.template.show import Show

KINDS = {"fig": "Figure", "tab": "Table"}


def render_prose(book: Book, outcomes: Mapping[str, Outcome], imprint: Imprint) -> dict[str, str]:
    """Each chapter as MyST Markdown."""
    language = Prose(book.config.get("filters", []))
    templates: dict[str, Template] = {}
    names: dict[str, str] | None = None
    titles: dict[str, Markdown] = {}
    pages = {}
    # The first round finds what is shown, the second has its numbers, and the third the titles that cite them.
    for _ in range(3):
        facts = guarded(imprint.facts) | {
            f"{word.lower()}s": {key: titles[key] for key in names or () if key.startswith(kind)}
            for kind, word in KINDS.items()
        }
        titles, faults = {}, []
        for chapter in book.chapters:
            show = Show(chapter, outcomes[chapter.name], names, partial=imprint.partial)
            try:
                if chapter.name not in templates:
                    templates[chapter.name] = language.from_string(language.preprocess_prose(chapter.prose))
                pages[chapter.name] = fill(templates[chapter.name], show, facts, imprint)
            except Exception as error:
                faults.append(describe(chapter, error))
            titles |= show.titles
        if faults:
            raise BuildError("The prose could not be filled in:\n" + "\n".join(faults))
        names = {
            key: f"{word}\N{NO-BREAK SPACE}{number}"
            for kind, word in KINDS.items()
            for key, number in numbers([key for key in titles if key.startswith(kind)], book.series).items()
        }
    return pages


def fill(template: Template, show: Show, facts: dict[str, Any], imprint: Imprint) -> str:
    values = guarded({name: item.value for name, item in show.outcome.of_kind("value").items()})
    text = template.render(values, show=show, build=facts, simulated=imprint.stamp == "simulated")
    return text + show.cell(len(show.chapter.code) + 1)


def describe(chapter: Chapter, error: Exception) -> str:
    if isinstance(error, TemplateSyntaxError):
        return f"{chapter.name}.md, line {error.lineno}: {error.message}"
    # Jinja puts the template's lines into the traceback.
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"
    ]
    return f"{chapter.name}.md, line {lines[-1] if lines else '?'}: {error}"
