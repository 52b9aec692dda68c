import os
from pathlib import Path

import pytest

SITE = Path(os.environ.get("SITE", "_build/html")).resolve()


@pytest.fixture
def site():
    return SITE


def pytest_generate_tests(metafunc):
    if "page_path" in metafunc.fixturenames:
        pages = sorted([*SITE.glob("*.html"), *SITE.glob("source/*.html")])
        assert pages, f"There is no site in {SITE}. Run `make book` first."
        metafunc.parametrize("page_path", pages, ids=[page.stem for page in pages])
