"""What a report settles before it samples: its rivals, the names of its inputs and its command."""

import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import oldnew
from oldnew.cli import main
from oldnew.reporting.command import report_command
from oldnew.reporting.inputs import file_names, without_paths
from oldnew.reporting.rivals import plan_rivals
from oldnew.reporting.settings import Settings

TREE = Path(__file__).parents[2] / "examples" / "singmann2013.eqn"
LEVELS = ["-a, b", 'it\'s "c"']


def trials(answers, name="response"):
    """Each word is in one condition for everyone, so that the words have effects."""
    rows = pd.MultiIndex.from_product(
        [list("pqrs"), ["old", "new"], LEVELS, range(12)], names=["participant", "status", "list", "n_"]
    )
    table = rows.to_frame(index=False)
    place = table.pop("n_")
    table["item"] = table["status"] + table["list"] + place.astype(str)
    table[name] = [
        answers[min(len(answers) - 1, max(0, n % len(answers) + (n > 7) * (9 if status == "old" else -9)))]
        for n, status in zip(place, table["status"], strict=True)
    ]
    return table


def ratings():
    return oldnew.read(trials([1, 2, 3, 4], "rating"), factors={"list": LEVELS})


def test_the_rivals_are_the_other_models_of_the_same_answers_without_items():
    experiment, settings = ratings(), Settings("dpsd")
    assert settings.task(experiment).structure.item_parts
    tasks, omissions = plan_rivals(experiment, settings)
    assert [task.model.likelihood for task in tasks] == ["dpsd", "uvsd", "evsd", "2ht-ratings"]
    assert not omissions
    assert not any(task.structure.item_parts for task in tasks)
    assert [task.model.label for task in plan_rivals(experiment, Settings("2ht-mean")).tasks] == [
        "2HT (mean rule)",
        "1HT",
        "SDT",
    ]


def test_a_rival_that_a_formula_does_not_suit_is_named():
    tasks, [omission] = plan_rivals(ratings(), Settings("uvsd", formulas=["memory ~ 1"]))
    assert [task.model.likelihood for task in tasks] == ["uvsd", "evsd", "2ht-ratings"]
    assert omission.startswith("DPSD is left out")


def test_the_command_gives_back_every_option(tmp_path, monkeypatch):
    table = trials(["new", "unsure", "old"])
    table.assign(response=table["status"] + "_" + table["response"]).to_csv(
        tmp_path / "my data.csv", index=False
    )
    shutil.copy(TREE, tmp_path / "tree.eqn")
    calls = []
    monkeypatch.setattr(
        "oldnew.reporting.build.write_report", lambda *given, **options: calls.append((*given, options))
    )
    chosen = {
        "equal": ["Do=Dn"],
        "formulas": ["g1 ~ 1"],
        "priors": {"effect": "Normal(0, 2)"},
        "items": False,
    }
    chosen |= {"preset": "paper", "depth": "draft", "seed": 0, "interval": 90, "rope": 0.05}
    oldnew.report(
        tmp_path / "my data.csv", out="x", model=tmp_path / "tree.eqn", factors={"list": LEVELS}, **chosen
    )
    experiment, settings, *_ = calls[0]
    command = report_command(experiment, settings, along=["--age"], subgroups=True, title="$HOME's")
    assert str(tmp_path) not in command
    assert list(file_names(experiment).values()) == ["my data.csv", "tree.eqn"]

    monkeypatch.chdir(tmp_path)
    assert (
        CliRunner()
        .invoke(main, shlex.split(command.replace("\\\n", ""))[1:], catch_exceptions=False)
        .exit_code
        == 0
    )
    again, restated, _, options = calls[1]
    assert (again.digest, again.counts.design) == (experiment.digest, experiment.counts.design)
    assert restated == Settings("tree.eqn", **chosen)
    assert (options["along"], options["subgroups"], options["title"]) == (("--age",), True, "$HOME's")
    assert plan_rivals(again, restated) == ([], [])


def test_a_table_from_python_has_a_placeholder_and_its_own_order():
    table = trials(["new", "old"]).rename(columns={"list": "condition"})
    experiment = oldnew.read(
        table.assign(condition=pd.Categorical(table["condition"], LEVELS[::-1], ordered=True))
    )
    words = shlex.split(report_command(experiment, Settings(), along=[], subgroups=False, title=None))
    assert words[2:5] == ["DATA.csv", "--conditions", '"it\'s ""c""","-a, b"']


@pytest.mark.parametrize(("inside", "name"), [(True, "lab/raw/day 1/p.csv"), (False, "raw/day 1/p.csv")])
def test_a_file_is_named_from_the_working_folder_or_else_from_the_datas(tmp_path, monkeypatch, inside, name):
    file = tmp_path / "lab" / "raw" / "day 1" / "p.csv"
    file.parent.mkdir(parents=True)
    trials(["new", "old"]).to_csv(file, index=False)
    monkeypatch.chdir(tmp_path if inside else tmp_path.anchor)
    experiment = oldnew.read(tmp_path / "lab" / "raw")
    assert without_paths([f"{file} is cut off."], experiment) == [f"{name} is cut off."]
