"""`make browser` runs the checks in this folder, in Chromium with the network off; `make test` does not."""

import os
import shutil
from pathlib import Path

import pytest

SITE = Path(os.environ.get("SITE", "_build/html")).resolve()
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def site():
    return SITE


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "Install Chromium, or name it with CHROMIUM=/path/to/it."
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def phone(browser):
    with browser.new_context(offline=True, viewport={"width": 390, "height": 844}, has_touch=True) as context:
        yield context.new_page()


@pytest.fixture
def desktop(browser):
    with browser.new_context(offline=True, viewport={"width": 1300, "height": 900}) as context:
        yield context.new_page()


def pytest_generate_tests(metafunc):
    if "page_path" in metafunc.fixturenames:
        # The pages of source share one frame, so one stands for all.
        pages = [*sorted(SITE.glob("*.html")), *sorted(SITE.glob("source/*.html"))[:1]]
        assert pages, f"There is no site in {SITE}. Run `make book` first."
        metafunc.parametrize("page_path", pages, ids=[page.stem for page in pages])
