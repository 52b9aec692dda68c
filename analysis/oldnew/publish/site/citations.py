"""Citations as (Author, year), and a reference list in the manner of a psychology journal."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pybtex.plugin
import sphinxcontrib.bibtex.plugin
from pybtex.backends import plaintext
from pybtex.richtext import Text
from pybtex.style import FormattedEntry
from pybtex.style import template as t
from pybtex.style.formatting import BaseStyle
from pybtex.style.sorting.author_year_title import SortingStyle
from sphinx.application import Sphinx
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle


@dataclass
class Citation(AuthorYearReferenceStyle):
    bracket_textual: BracketStyle = field(
        default_factory=partial(BracketStyle, "(", ")", sep=", ", sep2=" and ", last_sep=" and ")
    )
    bracket_parenthetical: BracketStyle = field(default_factory=partial(BracketStyle, "(", ")", sep="; "))
    bracket_year: BracketStyle = field(default_factory=partial(BracketStyle, "(", ")"))
    person: PersonStyle = field(default_factory=partial(PersonStyle, other=Text(" et al.")))


class ReferenceList(BaseStyle):
    """One template for every kind of entry: who, when, what, where."""

    def __init__(self) -> None:
        super().__init__(name_style="lastfirst", abbreviate_names=True, sorting_style=SortingStyle)

    def format_entry(self, label: str, entry: Any, bib_data: Any = None) -> FormattedEntry:
        text = self.template(entry).format_data({"entry": entry, "style": self, "bib_data": bib_data})
        return FormattedEntry(entry.key, text, label)

    def template(self, entry: Any) -> Any:
        role = "editor" if "author" not in entry.persons else "author"
        people = t.optional[t.names(role, sep=", ", sep2=" and ", last_sep=" and ")]
        outlet = t.first_of[t.optional_field("journal"), t.optional_field("booktitle")]
        stands_alone = not {"journal", "booktitle"} & set(map(str.lower, entry.fields))
        volume = t.optional[t.join[t.field("volume"), t.optional["(", t.field("number"), ")"]]]
        pages = t.optional[t.field("pages", apply_func=lambda text: str(text).replace("--", "–"))]
        issuers = [t.optional_field(name) for name in ("publisher", "school", "institution", "howpublished")]
        doi = t.join["https://doi.org/", t.field("doi", raw=True)]
        url = t.field("url", raw=True)
        return t.join(sep=" ")[
            t.sentence[t.words[people, t.join["(", t.first_of[t.optional_field("year"), "n.d."], ")"]]],
            t.sentence[t.tag("em")[t.field("title")] if stands_alone else t.field("title")],
            t.sentence[t.first_of[issuers]]
            if stands_alone
            else t.sentence[t.tag("em")[outlet], volume, pages],
            t.sentence[t.optional_field("note")],
            t.first_of[t.optional[t.href[doi, doi]], t.optional[t.href[url, url]]],
        ]


def setup(app: Sphinx) -> None:
    # Pybtex would otherwise search every installed package for this, once for each citation.
    pybtex.plugin.register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)
    pybtex.plugin.register_plugin("pybtex.style.formatting", "oldnew", ReferenceList)
    sphinxcontrib.bibtex.plugin.register_plugin("sphinxcontrib.bibtex.style.referencing", "oldnew", Citation)
