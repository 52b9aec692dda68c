"""The how-to pages on data, run as written."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from oldnew.cli import main
from oldnew.data.limits import LIMITS

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"(?:^`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["describe-your-files.md", "join-tables.md"])
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, ran = {}, 0
    for file, language, text in BLOCK.findall((DOCS / "how-to" / page).read_text()):
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(text)
        elif language == "python":
            exec(text, names)
        else:
            command, output = text.split("\n", 1)
            assert CliRunner().invoke(main, command.removeprefix("$ oldnew ")).stdout == output
        ran += not file
    assert ran >= 2


def test_reference_states_the_limits():
    stated = re.findall(r"\| ([\d,]+(?: MB)?) \|$", (DOCS / "reading.md").read_text(), re.MULTILINE)
    assert [int(text.replace(",", "").replace(" MB", "000000")) for text in stated] == list(LIMITS.values())
