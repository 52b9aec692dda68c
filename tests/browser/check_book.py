"""What a reader does with the book, step by step."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.faults import parsed


@pytest.fixture(scope="module")
def book(site):
    if not (site / "results" / "scorecard-differs.csv").exists():
        pytest.skip("needs the book, built from the published data")
    return site.as_uri()


@pytest.fixture(scope="module")
def card(book, site):
    return pd.read_csv(site / "results" / "scorecard.csv")


@pytest.fixture(params=["phone", "desktop"])
def page(request):
    return request.getfixturevalue(request.param)


def follow(page, link):
    """Click, and return what the link leads to once the page has come to rest with that in view."""
    address = link.evaluate("link => link.href")
    link.click()
    page.wait_for_url(address)
    page.evaluate("async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }")
    target = page.locator(f"[id='{address.partition('#')[2]}']")
    expect(target).to_be_in_viewport()
    return target


def search(page, book, words):
    page.goto(f"{book}/index.html")
    page.locator("button.search-button__button:visible").first.click()
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    return page.locator("#search-results li")


def test_a_scorecard_row_leads_straight_to_its_likelihood_priors_and_code(page, book):
    def from_row(**link):
        page.goto(f"{book}/scorecard.html")
        row = page.locator("#tab-scorecard-models tr", has_text="2HT: OR, post-conditioning")
        return follow(page, row.get_by_role("link", **link).last)

    expect(from_row(name="likelihood")).to_contain_text("def two_high_threshold(")
    expect(from_row(name="priors")).to_contain_text(re.compile(r"Normal\(0, [\d.]+\)"))
    expect(from_row(name=re.compile(r"\d \[|\d\xa0\[")).locator("pre")).to_be_visible()
    expect(follow(page, page.locator(".cell:target a.source-link[href*='#']").first)).to_contain_text(
        re.compile(r"\w")
    )


def test_every_estimate_has_a_likelihood_and_priors_with_values(card, site):
    estimates = card[card["sd"].notna()]
    assert len(estimates) > 50
    links = parsed(site / "scorecard.html").select("td a.internal")
    addresses = {link["href"].partition("#")[2]: link["href"].partition("#")[0] for link in links}
    for kind, sign in {"likelihood": r"def \w+\(", "priors": r"Normal\(0, [\d.]+\)"}.items():
        for label in estimates[kind].unique():
            assert re.search(sign, parsed(site / addresses[label]).find(id=label).text), label


def test_one_table_has_the_numbers_that_differ_with_their_causes(desktop, book, card):
    desktop.goto(f"{book}/scorecard.html")
    differing = card[card["verdict"] == "differs"]
    table = desktop.locator("#tab-scorecard-differs")
    expect(table.locator("thead th")).to_have_text(["Quantity", "Paper", "Ours", "Cause"])
    expect(table.locator("tbody tr")).to_have_count(len(differing))
    for note in differing["note"].unique():
        expect(table).to_contain_text(note)
    note = follow(desktop, desktop.locator("td:has(.tone.bad) a").first)
    expect(desktop.locator("tr", has=note)).to_contain_text(differing["note"].iloc[0])


@pytest.mark.parametrize("words", ["learning rate", "ROPE", "CS+"])
def test_search_shows_prose_and_marks_the_match_on_arrival(page, book, words):
    results, match = search(page, book, words), re.compile(f"^{re.escape(words)}$", re.IGNORECASE)
    excerpts = results.locator("p").all_text_contents()
    assert len(excerpts) > 10
    assert all(words.lower() in excerpt.lower() for excerpt in excerpts)
    assert not re.search(r"\\[a-z(]|page\.\w+\(|import |SVG|Notebook", " ".join(excerpts))
    passage = follow(page, results.filter(has_text="…").first.locator("a"))
    expect(passage.locator("mark").first).to_have_text(match)


@pytest.mark.parametrize(
    ("words", "label"), [("Figure 2", "fig-2"), ("Table 1", "tab-1"), ("Figure A1", None)]
)
def test_search_finds_a_figure_or_table_by_its_number(desktop, book, words, label):
    results = search(desktop, book, words)
    assert all(re.search(rf"{words}(?!\d)", text) for text in results.locator("p").all_text_contents())
    caption = follow(desktop, results.first.locator("a"))
    expect(caption.locator(".caption-number")).to_have_text(words)
    if label:
        expect(desktop.locator(f"#{label}").filter(has=caption)).to_be_attached()


def test_the_list_of_figures_has_them_all_and_says_why_s8_is_absent(desktop, book, site):
    expect(search(desktop, book, "Figure S8").filter(has_text="List of figures")).to_contain_text(
        "not public"
    )
    listed = {link["href"].partition("#")[2] for link in parsed(site / "figures.html").select("article li a")}
    assert listed >= {path.stem for path in site.glob("_images/fig-*.svg")} >= {"fig-2", "fig-s10"}


@pytest.mark.parametrize("way_back", ["button", "Escape", "history"])
def test_a_figure_opens_larger_with_its_caption_and_a_way_back(page, book, way_back):
    page.goto(f"{book}/recognition.html#fig-2")
    small, viewer = page.locator("#fig-2 img"), page.locator("dialog.viewer")
    small.click()
    assert viewer.locator("img").bounding_box()["width"] > 1.3 * small.bounding_box()["width"]
    expect(viewer).to_contain_text("Figure 2 Recognition")
    if way_back == "button":
        viewer.get_by_role("button", name="Back to the text").click()
    elif way_back == "Escape":
        page.keyboard.press("Escape")
    else:
        page.go_back()
    expect(viewer).to_have_count(0)
    expect(small).to_be_in_viewport()


def test_a_figure_downloads_in_three_formats_and_as_its_values(book, site):
    links = parsed(site / "recognition.html").select("#fig-2 .tools a[download]")
    files = {link.text: site / link["href"] for link in links}
    for kind, start in {"SVG": b"<?xml", "PNG": b"\x89PNG", "PDF": b"%PDF"}.items():
        assert files[kind].read_bytes().startswith(start)
    assert {"recognition", "odds_ratio", "correlation"} <= set(pd.read_csv(files["CSV"])["quantity"])


@pytest.mark.parametrize("address", ["profiles.html#tab-1", "scorecard.html#tab-scorecard-models"])
def test_a_phone_shows_a_row_s_estimates_with_its_name(phone, book, address):
    phone.goto(f"{book}/{address}")
    row = phone.locator(f"#{address.partition('#')[2]} tbody tr").last
    row.evaluate("row => row.scrollIntoView({ block: 'center', behavior: 'instant' })")
    for cell in row.locator("td").all():
        expect(cell).to_be_in_viewport(ratio=0.99)
        assert len(cell.evaluate("cell => getComputedStyle(cell, '::before').content").strip('"')) > 2
        assert cell.get_attribute("data-heading")


def test_a_link_to_a_passage_shows_that_passage(page, book):
    page.goto(f"{book}/profiles.html")
    passage = follow(page, page.get_by_role("link", name="refit the mixture without it"))
    expect(passage).to_contain_text("with no ordering")
    expect(page.locator("article h1")).not_to_be_in_viewport()


def test_the_drawer_closes_when_a_section_is_chosen(phone, book):
    phone.goto(f"{book}/two-high-threshold.html")
    phone.locator(".secondary-toggle").first.tap()
    drawer = phone.locator("dialog[open]")
    drawer.get_by_role("link", name="Priors").tap()
    expect(drawer).to_have_count(0)
    expect(phone.get_by_role("heading", name="Priors")).to_be_in_viewport()
