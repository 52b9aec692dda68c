"""The command in a process of its own, when the system stops it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    os.name != "posix", reason="Windows has neither SIGTERM nor limits on a file's size"
)

COUNTS = Path(__file__).parents[2] / "examples" / "tutorial" / "counts.csv"


def fit_after(preamble, out):
    script = f"{preamble}\nfrom oldnew.cli import main\nmain()"
    return [sys.executable, "-c", script, "fit", COUNTS, "--depth", "draft", "--out", out]


def test_a_full_disk_gives_a_message_and_leaves_nothing(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))"
    done = subprocess.run(fit_after(limit, tmp_path / "out"), capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == f"Error: {tmp_path / 'out' / 'fit.nc'}: File too large."
    assert not list(tmp_path.iterdir())


def test_sigterm_leaves_nothing(tmp_path):
    endless = (
        "import time; from oldnew.inference.runner import Runner\n"
        "Runner.run = lambda *_, **__: (print('fitting', flush=True), time.sleep(3600))"
    )
    with subprocess.Popen(fit_after(endless, tmp_path / "out"), stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline() == "fitting\n"
        drafts = list(tmp_path.glob("out/.draft-*"))
        run.send_signal(signal.SIGTERM)
    assert drafts
    assert run.returncode == 1
    assert not list(tmp_path.iterdir())
