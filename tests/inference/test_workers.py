import json
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from oldnew.errors import OldnewError
from oldnew.inference.workers import executor, load_sampler

BUSY_WORKER = """
import os, time
from oldnew.inference.workers import executor

with executor(1, None) as pool:
    print(os.getpid(), flush=True)
    # As on Windows, a worker's parent never seems to change.
    pool.submit(exec, f"import os; os.getppid = lambda: {os.getpid()}").result()
    pool.submit(exec, "import os, time; print(os.getpid(), flush=True); time.sleep(3600)").result()
"""

INTERRUPTED = """
import time
from oldnew.inference.workers import executor

for _ in range(4):
    try:
        with executor(2, None) as pool:
            pool.submit(time.sleep, 3600)
            [pool.submit(bytes, 20_000_000) for _ in range(40)][1].result()
            time.sleep(0.005)
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        pass
"""


def test_a_worker_ends_with_a_killed_parent():
    with subprocess.Popen(
        [sys.executable, "-c", BUSY_WORKER], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as run:
        parent, worker = (psutil.Process(int(run.stdout.readline())) for _ in range(2))
        parent.kill()
        try:
            # The pipe closes when the last process that holds it has ended.
            run.communicate(timeout=60)
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.kill()


def test_an_interruption_of_the_parent_alone_ends_workers_that_fit_or_send():
    subprocess.run([sys.executable, "-c", INTERRUPTED], check=True, timeout=120)


@pytest.fixture
def cluster(tmp_path):
    """Starts a scheduler or a worker on loopback, and returns the scheduler's address."""
    pytest.importorskip("distributed")
    contact = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    own = {"scheduler": ["--port", "0"], "worker": ["--no-nanny"]}

    def start(role, *, has_package):
        hide = "" if has_package else "import sys; sys.modules['oldnew'] = None\n"
        script = f"{hide}import dask; dask.config.set({{'distributed.scheduler.allowed-failures': 0}})\n"
        script += f"from distributed.cli.dask_{role} import main; main()"
        command = [sys.executable, "-c", script, *shared, *own[role], "--scheduler-file", contact]
        process = running.enter_context(subprocess.Popen(command))
        running.callback(process.kill)
        while process.poll() is None:
            with suppress(FileNotFoundError, ValueError):
                return json.loads(contact.read_text())["address"]
            time.sleep(0.1)
        return pytest.fail(f"The {role} did not start.")

    with ExitStack() as running:
        yield start


def test_a_scheduler_without_the_package_is_named(cluster):
    address = cluster("scheduler", has_package=False)
    with pytest.raises(OldnewError, match=f"The Dask scheduler at {address} cannot import oldnew"):
        executor(1, address).__enter__()


def test_a_worker_without_the_package_is_named(cluster):
    from distributed import Client

    address = cluster("scheduler", has_package=True)
    cluster("worker", has_package=False)
    with Client(address) as client:
        client.wait_for_workers(1)
    with pytest.raises(OldnewError, match=r"A worker .* cannot import oldnew"):
        executor(1, address).__enter__()


def test_so_is_one_that_joins_later(cluster):
    address = cluster("scheduler", has_package=True)
    with pytest.raises(OldnewError, match="oldnew may not be installed"), executor(1, address) as pool:
        cluster("worker", has_package=False)
        pool.submit(load_sampler).result()
