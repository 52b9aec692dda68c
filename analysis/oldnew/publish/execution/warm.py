"""A process that imports the chapters' libraries once, and forks a kernel for each chapter."""

import gc
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from oldnew.memory import collect_rarely

# Windows has no fork, and on macOS the system's own libraries do not survive one.
CAN_FORK = sys.platform == "linux"
KERNEL_VARIABLES = {"MPLBACKEND": "agg"}


class WarmProcess:
    """Starts when it is first asked for something. Where it cannot serve, kernels start afresh."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._process: subprocess.Popen[str] | None = None

    def load(self, imports: Sequence[str]) -> None:
        """Have it run these import statements, and do not wait for that."""
        with self._lock:
            self._send({"imports": imports})

    def fork(self, arguments: Sequence[str]) -> int | None:
        """The process id of a new kernel with these command-line arguments."""
        with self._lock:
            process = self._send({"arguments": arguments})
            answer = process and process.stdout and process.stdout.readline()
        return int(answer) if answer else None

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()  # This also frees the lock, if a thread is waiting for an answer.
            with self._lock, self._process:
                pass  # Leaving it closes its pipes.

    def _send(self, request: dict[str, Sequence[str]]) -> "subprocess.Popen[str] | None":
        """Returns the process, if it has taken the request."""
        if self._process is None and CAN_FORK:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                cwd=self._folder,
                env=os.environ | KERNEL_VARIABLES,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                text=True,
            )
        if self._process and self._process.stdin and not self._process.stdin.closed:
            with suppress(BrokenPipeError):
                os.write(self._process.stdin.fileno(), f"{json.dumps(request)}\n".encode())
                return self._process
        return None


def serve() -> None:
    collect_rarely()
    # What an import prints must not pass for an answer.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(2, stream)
    from ipykernel.kernelapp import IPKernelApp

    for request in map(json.loads, requests):
        for statement in request.get("imports", ()):
            with suppress(Exception):  # The cell will fail in the same way, and say so.
                exec(statement, {})
        if "arguments" not in request:
            continue
        gc.freeze()  # Or each kernel's collector would touch, and so copy, all that it shares.
        if kernel := os.fork():
            print(kernel, file=answers, flush=True)
            continue
        requests.close()
        answers.close()
        IPKernelApp.launch_instance(request["arguments"])
        return
    # The builder has died, so nobody else will end the kernels.
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    serve()
