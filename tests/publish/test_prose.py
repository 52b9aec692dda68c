"""A chapter's file and its cells' values, to Markdown."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from oldnew.errors import InputError
from oldnew.publish.book import Book, read_chapter
from oldnew.publish.errors import BuildError
from oldnew.publish.page import Page, plain
from oldnew.publish.protocol import Item, Outcome
from oldnew.publish.settings import Imprint
from oldnew.publish.template.numbering import numbers
from oldnew.publish.template.render import render_prose

CELL = "```{code-cell} ipython3\nx = 1\n```"
MYST = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
MYST.use(dollarmath_plugin).use(myst_role_plugin).use(attrs_plugin, spans=True)


@pytest.fixture(scope="module")
def render(tmp_path_factory):
    path = tmp_path_factory.mktemp("prose") / "one.md"

    def rendered(prose, config=None, facts=None, **values):
        path.write_text(prose if prose.startswith("---") else f"# One\n\n{prose}", "utf-8")
        book = Book(path.parent, config or {}, (read_chapter(path, None),))
        outcome = Outcome(tuple(Item("value", name, plain(value), 1) for name, value in values.items()))
        imprint = Imprint("", None, "", None, None, facts or {}, {}, None, None, partial=False)
        return render_prose(book, {"one": outcome}, imprint)["one"].removeprefix("# One\n\n")

    return rendered


def read(markdown):
    return " ".join(BeautifulSoup(MYST.render(markdown), "html.parser").text.split())


def test_a_sentence_formats_raw_results(render):
    effects = pd.DataFrame({"mean": [1.844, 1.06], "lower": 1, "upper": 2.2, "items": [1200, 3]})
    effects.index = pd.Index(["during", "before"], name="phase")
    prose = (
        "{{ first | with_interval }}, {{ share | percent }}, {{ sizes[2].b }}, {{ sizes[1].values() | listing }};"
        "{% for effect in effects %} {{ effect.phase }} {{ effect.mean | number(1) }} of {{ effect.items }}{% endfor %}"
    )
    sizes = pd.Series({(1, "a"): 3, (1, "b"): 4, (2, "b"): 5})
    text = render(prose, first=effects.iloc[0], share=np.float32(0.5), sizes=sizes, effects=effects)
    assert read(text) == "1.84 [1.00, 2.20], 50%, 5, 3 and 4; during 1.8 of 1,200 before 1.1 of 3"


@pytest.mark.parametrize(
    "prose",
    [
        *("{{ nan }}", "{{ nan | number }}", "{{ [nan] | listing }}", "{% if nan < 1 %}{% endif %}"),
        *(
            "{{ x }}",
            "{{ 2 * x }}",
            "{{ [x] | listing }}",
            "{{ [x] | join }}",
            "{{ 'r = ' ~ x }}",
            "{{ [x] }}",
        ),
        *("{{ unset }}", "{% if unset %}{% endif %}", "{{ row.unset }}", "{{ x | unset }}", "{{ x > 0 }}"),
        *("{{x | number}}", "{% endif %}", "{numref}`fig-none`", '{{ show.source("code-none") }}'),
    ],
)
def test_a_fault_fails_the_build_and_names_its_line(render, prose):
    before = f"---\nafter: []\n---\n\n# One\n\n{CELL}\n\n{{% if x %}}\n<!-- A\nB -->\n{{% endif %}}\n\n{CELL}\n\n\n"
    with pytest.raises(BuildError, match=rf"one\.md, line {before.count(chr(10)) + 1}: "):
        render(before + prose, x=0.5, nan=np.nan, row={})


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("1a é\n-+#>*_`~$\\{}[]()<>|&;:.!=%'\"", min_size=1).filter(str.strip))
@example("1")
@example("nan")
def test_any_label_stays_text_wherever_it_stands(render, label):
    prose = "{% if label %}\n{{ label }}. Then **{{ label }}** or\n{{ label }}\n\n| {{ label }} |\n|---|\n{% endif %}"
    assert read(render(prose, label=label)) == " ".join(f"{label}. Then {label} or {label} {label}".split())


def test_a_macro_s_markup_is_kept_but_not_a_label_that_is_joined_to_it(render):
    prose = "{% macro bold(text) %}**{{ text }}**{% endmacro %}{{ bold(label) }} {{ bold('a') ~ label }}"
    assert read(render(prose, label="*b*")) == "*b* **a***b*"


def test_only_what_is_marked_safe_is_markup(render):
    assert render("{{ own | safe }} {{ name | code }}", own="$d'$", name="a`b") == "$d'$ `` a`b ``"


def test_latex_and_myst_pass_untouched_and_can_hold_values(render):
    prose = r"$\frac{{a}^{{2}}}{b}$ {cite:p}`key` [a]{#label}"
    assert render(prose + r" $\frac{{{ n }}}{{{ x | number }}}$", n=3, x=0.5) == prose + r" $\frac{3}{0.50}$"


def test_a_tag_neither_ends_a_paragraph_nor_joins_two_words(render):
    prose = "One\n{% if no %}\nnot\n  {% endif %}\n<!-- why -->\ntwo{% if not no %},{% endif %}\nthree."
    assert render(prose, no=False) == "One\ntwo,\nthree."


def test_a_cell_is_set_once_and_in_order_whatever_branch_or_loop_holds_it(render):
    prose = f"{{% if no %}}\n\n{CELL}\n\n{{% endif %}}\n{{% for _ in 'ab' %}}\n\n{CELL}\n\n{{% endfor %}}"
    tags = [line for line in render(prose, no=False).splitlines() if line.startswith(":tags:")]
    assert ["passed-over" in line for line in tags] == [True, False]


def test_a_book_s_own_module_adds_filters(render, tmp_path, monkeypatch):
    (tmp_path / "own_wording.py").write_text("def loudly(text):\n    return text.upper()")
    monkeypatch.syspath_prepend(tmp_path)
    assert render("{{ 'a' | loudly }}", config={"filters": ["own_wording"]}) == "A"


def test_a_value_cannot_hide_what_prose_needs():
    with pytest.raises(InputError, match="'show'"):
        Page().values(show=1)


def test_a_series_without_a_letter_steps_round_the_fixed_numbers():
    assert numbers(["fig-a", "fig-2", "fig-b"], "") == {"fig-a": "1", "fig-2": "2", "fig-b": "3"}


@pytest.mark.parametrize("repository", ["https://github.com/a/b", None])
@pytest.mark.parametrize("published", [True, False])
def test_the_colophon_says_where_the_source_is_and_what_the_digest_is_of(
    render, request, repository, published
):
    prose = (request.config.rootpath / "book" / "colophon.md").read_text("utf-8").partition("## Software")[0]
    facts = dict.fromkeys(["commit", "date", "depth", "seed", "data_digest", "run_time", "python"], "x")
    text = read(render(prose, facts=facts | {"repository": repository, "published_data": published}))
    assert ("clone https://github.com/a/b," if repository else "has no public address") in text
    assert "SHA-256 of the names and contents of the raw files" in text
    assert f"It {'equals' if published else 'differs from'} that of the published data" in text
