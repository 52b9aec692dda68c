"""Ctrl-C, as a terminal sends it: to the whole process group, with large tasks still waiting for a worker."""

import os
import signal
import subprocess
import sys

import pytest

SCRIPT = """
import os, signal, time
from oldnew.data.plan import plan_counts
from oldnew.inference import runner
from oldnew.inference.task import Task
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.model import Model

signal.signal(signal.SIGINT, signal.default_int_handler)
task = Task(Model.preset(), plan_counts(PAPER_DESIGN, 2000))

def interrupt(waiting):
    time.sleep(4)
    os.killpg(0, signal.SIGINT)
    time.sleep(60)

runner.as_completed = interrupt
runner.Runner(workers=2, progress=False).run([task] * 12)
"""


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot signal a process group")
def test_an_interrupted_run_ends():
    with subprocess.Popen(
        [sys.executable, "-c", SCRIPT], start_new_session=True, stderr=subprocess.DEVNULL
    ) as run:
        try:
            assert run.wait(60) == -signal.SIGINT
        finally:
            if run.poll() is None:
                os.killpg(run.pid, signal.SIGKILL)
