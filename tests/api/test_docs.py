"""The tutorial, the how-to pages on fitting and the references, run as written."""

import functools
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import oldnew
from oldnew.api.choosing import Choices
from oldnew.cli import main
from oldnew.inference.runner import Runner
from oldnew.inference.schema import StoredSettings
from oldnew.models.model import Model

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "examples" / "tutorial"
HOW_TO = ["priors", "contrasts", "groups", "covariates", "saved-fits", "when-a-fit-fails"]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These compile a model for each of many fits. tests/cli covers them on a smaller design.
SLOW = re.compile(r"oldnew[ .](compare|subgroups|report|power)\b")


@pytest.fixture(scope="module")
def fits(tmp_path_factory):
    return tmp_path_factory.mktemp("fits")


@pytest.fixture
def tutorial(fits, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(TUTORIAL, tmp_path / "tutorial"))
    monkeypatch.setattr("oldnew.api.fitting.Runner", functools.partial(Runner, cache=fits))


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def run_page(name, *, slow):
    """All its examples but those that need a cluster."""
    names = {}
    blocks = [
        (language, text)
        for language, text in BLOCK.findall(page(name))
        if "scheduler" not in text and (slow or not SLOW.search(text))
    ]
    assert blocks
    for language, text in blocks:
        if language == "python":
            exec(text, names)
            continue
        for example in text.replace("\\\n", "").split("$ oldnew ")[1:]:
            run_command(*example.split("\n", 1))
    return names


def run_command(command, shown):
    """It must print what the page shows between ellipses, but for estimates, which vary with the processor."""
    done = CliRunner().invoke(main, command, catch_exceptions=False)
    assert done.exit_code == (2 if shown.startswith("Error:") else 0), done.output
    for part in shown.split("...\n"):
        assert "HDI" in part or " ".join(part.split()) in " ".join(done.output.split())


@pytest.mark.parametrize("name", ["python", "planning", *(f"how-to/{name}" for name in HOW_TO)])
def test_page(tutorial, name):
    run_page(name, slow=False)


def test_the_tutorial_finds_what_it_says(tutorial):
    names = run_page("tutorial", slow=False)
    assert names["effects"]["mean"].tolist() == pytest.approx([0.62, -0.51, 0.29, 0.18], abs=0.03)
    reliability = names["reliability"].set_index("quantity")["reliability"]
    assert reliability[["overall_sensitivity", "depth_effect"]].tolist() == pytest.approx(
        [0.69, 0.34], abs=0.1
    )


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("name", ["tutorial", "python", "planning", "how-to/formulas", "how-to/trees"])
def test_whole_page(tutorial, name):
    run_page(name, slow=True)
    assert name != "tutorial" or Path("results", "report.pdf").is_file()


def test_the_references_are_complete():
    assert not [name for name in main.commands if f"`oldnew {name}" not in page("commands")]
    assert not [name for name in oldnew.__all__ if f"`oldnew.{name}" not in page("python")]
    assert not [name for name in Choices.__annotations__ if f"`{name}`" not in page("python")]
    assert not [name for name in StoredSettings.model_fields if f"`{name}`" not in page("how-to/saved-fits")]
    planning = {option.opts[0] for option in main.commands["power"].params}
    assert not [name for name in planning if name not in page("planning")]


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("model", ["2ht", "1ht", "sdt", "uvsd", "evsd", "dpsd", "2ht-ratings", "a tree"])
def test_the_tables_of_priors_are_true(preset, model):
    means, shared, of_paper = (
        re.findall(r"^\| `(\w+)`.*? \| (.*) \| (.*) \| (.*) \|$", table, re.MULTILINE)
        for table in page("how-to/priors").split("| Name |")[1:]
    )
    stated = {
        name: paper if preset == "paper" and paper != "the same" else default
        for name, models, default, paper in means
        if f"`{model}`" in models or models.startswith(model)
    }
    for name, _, thresholds, detection in shared + of_paper * (preset == "paper"):
        stated[name] = detection if "sd" in model else thresholds
    likelihood, equal = (TUTORIAL / "choices.eqn", ["g=0.5"]) if model == "a tree" else (model, [])
    assert stated == dict(Model.preset(preset, likelihood=likelihood, equal=equal).priors.texts)
