"""The wall time, CPU time and peak memory of a command."""

import resource
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

SECONDS_A_LOOK = 0.25


def watch(command: Sequence[str | Path], environment: Mapping[str, str]) -> dict[str, float]:
    """Its memory is the peak over time of the sum over its processes, which share their common pages."""
    started, peak, before = time.monotonic(), 0, _cpu_seconds()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, _memory(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_A_LOOK)
    times = {"seconds": time.monotonic() - started, "cpu_seconds": _cpu_seconds() - before}
    return times | {"megabytes": peak / 1e6, "exit_code": process.returncode}


def _cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _memory(pid: int) -> int:
    try:
        parent = psutil.Process(pid)
        sizes = [process.memory_full_info() for process in (parent, *parent.children(recursive=True))]
    except psutil.Error:
        return 0
    return sum(getattr(size, "pss", size.rss) for size in sizes)
