import os
import sys

import pandas as pd
import pytest

from benchmarks.commands import judge
from benchmarks.inputs import write_counts, write_trials
from benchmarks.watching import watch
from oldnew.data.read import read
from oldnew.models.estimates import PAPER_DESIGN


def used(seconds, megabytes=100, exit_code=0):
    return {"seconds": seconds, "cpu_seconds": seconds, "megabytes": megabytes, "exit_code": exit_code}


@pytest.mark.parametrize(
    ("job", "targets", "verdict"),
    [
        (used(2), (None, None, None), ""),
        (used(2), (3, 200, 1), "met"),
        (used(4), (3, 200, 1), "missed"),
        (used(7), (None, None, 1), "missed"),
        (used(2, 1100), (3, 1000, None), "missed"),
        (used(2, exit_code=1), (3, None, None), "failed"),
    ],
)
def test_a_job_meets_its_targets_only_if_it_succeeds_and_meets_all(job, targets, verdict):
    assert judge(job, *targets)["verdict"] == verdict


def test_a_commands_memory_includes_its_children():
    child = "import time; held = b'x' * 100_000_000; time.sleep(1)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}]); sys.exit(3)"
    found = watch([sys.executable, "-c", parent], dict(os.environ))
    assert found["megabytes"] > 100
    assert found["exit_code"] == 3


def test_the_trial_and_count_files_hold_the_same_experiment(tmp_path):
    order = {f"{factor.name}s": factor.levels for factor in PAPER_DESIGN.factors}
    trials, counts = (read(write(tmp_path, 8), **order).counts for write in (write_trials, write_counts))
    assert trials.n_trials.sum() == 8 * 360
    pd.testing.assert_frame_equal(trials.table(), counts.table())
