from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from paper import build
from paper.data.source import PUBLISHED_DIGEST, Source
from paper.edition import Edition, open_edition


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (Source(Path("raw"), PUBLISHED_DIGEST), ["from the published data"]),
        (Source(Path("raw"), "other", "The files differ."), ["NOT the published data"]),
        (Source(None, "simulated"), ["SIMULATED edition"]),
        (Source(None, "simulated", "The server answered 429."), ["SIMULATED edition", "answered 429"]),
    ],
)
def test_a_build_ends_by_saying_which_edition_it_is(monkeypatch, source, words):
    def set_pages(*_, **__):
        print("setting the pages", flush=True)
        return SimpleNamespace(index="index.html")

    edition = replace(open_edition("simulated"), source=source)
    monkeypatch.setattr(build, "open_edition", lambda *_: edition)
    monkeypatch.setattr(Edition, "remember", lambda *_: 0)
    monkeypatch.setattr(build, "build", set_pages)
    done = CliRunner().invoke(build.main, catch_exceptions=False)
    assert done.stdout.splitlines()[-1] == "index.html"
    assert not [word for word in words if word not in done.output.split("setting the pages")[1]]
