"""JAX as the sampler needs it, without changing it for the rest of the user's process."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jax
from jaxlib import lapack, xla_client

_STARTING = threading.Lock()


def device() -> Any:
    """A CPU of our own, on which a program runs at once and on the caller's thread."""
    with _STARTING:
        return _device()


@cache
def _device() -> Any:
    # Chains and fits are what run in parallel. XLA's own thread pool would only add overhead to such small arrays.
    before = os.environ.get("PJRT_NPROC")
    os.environ["PJRT_NPROC"] = "1"
    try:
        client: Any = xla_client.make_cpu_client(asynchronous=False)
    finally:
        del os.environ["PJRT_NPROC"]
        os.environ.update({} if before is None else {"PJRT_NPROC": before})
    # JAX does this when it compiles a factorisation, and a stored program is not compiled.
    lapack.prepare_lapack_call("potrf_ffi", jax.numpy.dtype("float64"))
    return client.devices()[0]


@contextmanager
def our_jax() -> Iterator[None]:
    """Double precision on that CPU, for this thread alone."""
    with jax.enable_x64(True), jax.default_device(device()):
        yield
