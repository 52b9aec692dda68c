import subprocess
import sys

import pytest
from click.testing import CliRunner

from oldnew.cli import main

TRIALS = """participant,status,condition,response
a,old,[bold]x[/],old
a,old,[bold]x[/],new
a,old,=y,old
a,new,,new
a,new,,
"""


@pytest.fixture
def trials(tmp_path):
    (tmp_path / "trials.csv").write_text(TRIALS)
    return tmp_path / "trials.csv"


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def test_check_shows_labels_as_text(trials):
    lines = [line.split() for line in run("check", trials).stdout.splitlines()]
    assert ["old", "[bold]x[/]", "1", "1", "2", "0.500"] in lines
    assert any(line[:5] == ["Note:", "Left", "out", "1", "trial"] for line in lines)


def test_counts_reads_its_own_output(trials, tmp_path):
    first = run("counts", trials, "--conditions", "[bold]x[/], =y")
    assert first.stdout.splitlines()[1:] == ["a,old,[bold]x[/],1,2", "a,old,'=y,1,1", "a,new,,0,1"]
    assert "missed answer" in first.stderr
    (tmp_path / "counts.csv").write_text(first.stdout)
    assert run("counts", tmp_path / "counts.csv", "--conditions", "[bold]x[/],=y").stdout == first.stdout


def test_bad_input_has_a_message_and_an_exit_code(trials):
    result = run("counts", trials, "--conditions", "x,y")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "trials.csv, line 2" in result.stderr


def test_init_leaves_open_what_could_reverse_a_result(tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / f"test_{name}.csv").write_text("Stim Type,resp\nold_img,1\nnew_img,2\n")
    assert run("init", tmp_path).exit_code == 0
    assert '"1" is an unknown label for response' in run("counts", tmp_path).stderr
    draft = tmp_path / "study.toml"
    edited = draft.read_text().replace("old = []", "old = [1]").replace("new = []", "new = [2]")
    draft.write_text(edited)
    assert run("counts", tmp_path).stdout.splitlines()[-2:] == ["bob,old,1,1", "bob,new,0,1"]
    assert run("init", tmp_path).exit_code == 2
    assert draft.read_text() == edited


def test_check_loads_no_sampler(trials):
    script = (
        "import sys; from oldnew.cli import main; assert 'pandas' not in sys.modules;"
        "main(sys.argv[1:], standalone_mode=False); print({'pymc', 'jax', 'arviz'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, "check", trials], text=True)
    assert output.splitlines()[-1] == "set()"


def test_a_terminal_that_lacks_a_character_loses_no_data(trials):
    trials.write_text(TRIALS.replace("=y", "−größer"), "utf-8")
    shown, table = (
        CliRunner(charset="ascii").invoke(main, [name, str(trials)]) for name in ("check", "counts")
    )
    assert (shown.exit_code, table.exit_code) == (0, 0)
    assert "-gr??er" in shown.stdout
    assert "größer".encode() in table.stdout_bytes


def test_factors_slopes_and_items(tmp_path):
    rows = [
        f"{name},{age},{status},{depth},{status}-{depth},{rating}"
        for name, age in (("a", 20), ("b", 30), ("c", 40))
        for status, depth, rating in (("old", "deep", 4), ("old", "shallow", 3), ("new", "", 1))
    ]
    (tmp_path / "data.csv").write_text("\n".join(["participant,age,status,depth,item,rating", *rows]))
    data = [tmp_path / "data.csv", "--factor", "depth=shallow,deep", "--slope", "age"]
    shown = " ".join(run("check", *data).stdout.split())
    for fact in ("Sharing new items depth", "age (of the person)", "Ratings 1 to 4", 'nested in "depth"'):
        assert fact in shown
    plain, by_item = run("counts", *data), run("counts", *data, "--items")
    assert plain.stdout.splitlines()[:2] == [
        "participant,status,depth,age,rating,n",
        "a,old,shallow,20.0,1,0",
    ]
    assert "keep them with --items" in plain.stderr
    assert by_item.stdout.splitlines()[1] == "a,old,shallow,old-shallow,20.0,4,3,1"


def test_a_tree(tmp_path):
    (tmp_path / "model.eqn").write_text("t yes p\nt no (1-p)\n")
    (tmp_path / "data.csv").write_text("participant,response\na,yes\na,no\na,yes\n")
    data = [tmp_path / "data.csv", "--model", tmp_path / "model.eqn"]
    assert "yes 2, no 1" in run("check", *data).stdout
    assert run("counts", *data).stdout == "participant,yes,no\na,2,1\n"
    assert "no ratings" in run("counts", *data, "--ratings").stderr
