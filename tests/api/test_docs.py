"""The tutorial, the how-to pages on fitting and the references, run as written."""

import functools
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import oldnew
from oldnew.cli import main
from oldnew.inference.runner import Runner
from oldnew.models.model import Model

ROOT = Path(__file__).parents[2]
HOW_TO = ["priors", "contrasts", "groups", "covariates", "saved-fits", "when-a-fit-fails"]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These compile a model for each of many fits. tests/cli covers them on a smaller design.
SLOW = re.compile(r"oldnew[ .](compare|subgroups|report|power)\b")


@pytest.fixture(scope="module")
def fits(tmp_path_factory):
    return tmp_path_factory.mktemp("fits")


@pytest.fixture
def tutorial(fits, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / "tutorial", tmp_path / "tutorial"))
    monkeypatch.setattr("oldnew.api.fitting.Runner", functools.partial(Runner, cache=fits))


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def run_page(name, *, slow):
    names = {}
    blocks = [
        (language, text) for language, text in BLOCK.findall(page(name)) if slow or not SLOW.search(text)
    ]
    assert blocks
    for language, text in blocks:
        if language == "python":
            exec(text, names)
            continue
        for command in re.findall(r"^\$ oldnew (.*)", text, re.MULTILINE):
            done = CliRunner().invoke(main, command, catch_exceptions=False)
            assert done.exit_code == 0, done.output
    return names


@pytest.mark.parametrize("name", ["python", *(f"how-to/{name}" for name in HOW_TO)])
def test_page(tutorial, name):
    run_page(name, slow=False)


def test_the_tutorial_finds_what_was_put_in(tutorial):
    names = run_page("tutorial", slow=False)
    assert names["depth_effect"].loc[0, "mean"] == pytest.approx(0.8, abs=0.25)
    reliability = names["reliability"].groupby("quantity")["reliability"].max()
    assert reliability["condition_effect"] < 0.5 < 0.8 < reliability["overall_recognition"]


@pytest.mark.slow
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(("name", "folder"), [("tutorial", "results"), ("python", "report")])
def test_whole_page(tutorial, name, folder):
    run_page(name, slow=True)
    assert Path(folder, "report.pdf").is_file()


def test_the_references_are_complete():
    assert not [name for name in main.commands if f"`oldnew {name}" not in page("commands")]
    assert not [name for name in oldnew.__all__ if f"`oldnew.{name}" not in page("python")]


def test_the_table_of_priors_is_true():
    presets = [
        dict(Model.preset(preset, likelihood=name).priors.texts)
        for preset in ("default", "paper")
        for name in ("2ht", "sdt")
    ]
    for name in presets[0]:
        [row] = re.findall(rf"^\| `{name}` \|.*", page("how-to/priors"), re.MULTILINE)
        assert row.endswith(f"| {' | '.join(preset[name] for preset in presets)} |")
