"""A Jupyter kernel of this very Python, which needs no registration and no activated environment."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner
from jupyter_core.utils import ensure_event_loop

from oldnew.publish.execution.warm import KERNEL_VARIABLES, WarmProcess
from oldnew.publish.protocol import HUSH_IMPORTS

LAUNCHER = [sys.executable, "-m", "ipykernel_launcher"]
ARGUMENTS = [
    *("-f", "{connection_file}", "--HistoryManager.enabled=False"),
    f"--IPKernelApp.code_to_run={HUSH_IMPORTS}; __import__('oldnew.memory').memory.collect_rarely()",
]


class Forked(psutil.Process):
    """As much of `subprocess.Popen` as a provisioner uses."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        with suppress(psutil.NoSuchProcess):
            if self.status() != psutil.STATUS_ZOMBIE:
                return None
        return 1


class Forking(LocalProvisioner):
    warm: WarmProcess

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        if pid := self.warm.fork(cmd[len(LAUNCHER) :]):
            self.process, self.pid = Forked(pid), pid
            return self.connection_info
        return await super().launch_kernel(cmd, **kwargs)


class Kernel(AsyncKernelManager):
    def __init__(self, scratch: Path, warm: WarmProcess) -> None:
        super().__init__(connection_file=str(scratch / "kernel.json"))
        if os.name == "posix":
            # Unlike ports, sockets in a private folder cannot collide or be reached by other users.
            self.transport, self.ip = "ipc", str(scratch / "k")
        self.scratch = scratch
        self.clients: list[Any] = []
        self.provisioner = self.forking = Forking(kernel_spec=self.kernel_spec, parent=self)
        self.forking.warm = warm

    @property
    def kernel_spec(self) -> KernelSpec:
        argv = [*LAUNCHER, *ARGUMENTS, f"--ipython-dir={self.scratch}"]
        return KernelSpec(argv=argv, language="python", env=KERNEL_VARIABLES)

    def client(self, **options: Any) -> Any:
        self.clients.append(super().client(**options))
        return self.clients[-1]

    def close(self) -> None:
        """Papermill tidies up only after a kernel of its own, and each would leave a dozen files open."""
        self.kill_with_children()
        if isinstance(self.forking.process, subprocess.Popen):
            self.forking.process.wait()
        for client in self.clients:
            client.stop_channels()
        self.context.destroy(linger=0)
        ensure_event_loop().close()

    def kill_with_children(self) -> None:
        if self.forking.pid is None:
            # It is still waiting for an import, which may never end.
            self.forking.warm.close()
            return
        with suppress(psutil.NoSuchProcess):
            kernel = psutil.Process(self.forking.pid)
            for process in [*kernel.children(recursive=True), kernel]:
                process.kill()
