"""Formulas within a line as ordinary text, which can be copied and searched. What MathJax draws cannot."""

from collections.abc import Iterable

from bs4 import Tag

from oldnew.publish.markup import new, parsed
from oldnew.publish.pandoc import pandoc

PLAIN_SPACES = str.maketrans(dict.fromkeys("\u2004\u2005\u2006\u2009", "\N{NO-BREAK SPACE}") | {"\u2006": ""})


def spell_out_symbols(articles: Iterable[Tag]) -> None:
    formulas = [formula for article in articles for formula in article.select("span.math")]
    if not formulas:
        return
    latex = [formula.get_text().strip()[2:-2] for formula in formulas]
    asked = "".join(str(new("p", new("script", each, type="math/tex"))) for each in latex)
    spelt = parsed(pandoc(asked, "--to=html", "--quiet").translate(PLAIN_SPACES)).select("span.math")
    for formula, source, text in zip(formulas, latex, spelt, strict=True):
        symbol = formula.wrap(new("span", class_="symbol", data_tex=source))
        if text.get_text().startswith("$"):
            # No line of text can hold a fraction or a root. MathJax draws it, and a copy gets its LaTeX.
            symbol.append(new("span", source, class_="for-copying", aria_hidden="true"))
        else:
            formula.replace_with(*text.contents)
