"""JAX, set up for many small sequential operations, and PyTensor graphs turned into JAX functions."""

import os
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Chains and fits are what run in parallel. XLA's own thread pool would only add overhead to such small arrays.
os.environ.setdefault("PJRT_NPROC", "1")

import jax
import pytensor
from pytensor.compile.mode import JAX
from pytensor.graph import FunctionGraph
from pytensor.link.jax.dispatch import jax_funcify
from pytensor.tensor import TensorVariable as Tensor

from oldnew.folders import cache_folder

WORTH_CACHING = 0.05  # seconds of compiling
# PyTensor's rewrites are not safe in threads, such as those of a Dask worker.
GRAPH_LOCK = threading.RLock()

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_cpu_enable_async_dispatch", False)
jax.config.update("jax_compilation_cache_dir", str(cache_folder() / "compiled"))
jax.config.update("jax_persistent_cache_min_compile_time_secs", WORTH_CACHING)


def to_jax(inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> Callable[..., Any]:
    graph = FunctionGraph(list(inputs), list(outputs), clone=True)
    # Left to itself, PyTensor would run the C++ compiler to fold constants, which takes seconds.
    with GRAPH_LOCK, pytensor.config.change_flags(cxx=""):
        JAX.excluding("fusion").optimizer.rewrite(graph)
    with GRAPH_LOCK, warnings.catch_warnings():
        # The priors' arguments were checked when they were read.
        warnings.filterwarnings("ignore", "Skipping .* as JAX tracing would remove it")
        function = jax_funcify(graph)
    # PyTensor leaves each function's source in the system's temporary folder.
    if (source := Path(function.__code__.co_filename)).parent == Path(tempfile.gettempdir()):
        source.unlink()
    return function


@contextmanager
def uncached() -> Iterator[None]:
    """For a program that holds data as constants, which must stay out of JAX's cache on disk."""
    jax.config.update("jax_persistent_cache_min_compile_time_secs", float("inf"))
    try:
        yield
    finally:
        jax.config.update("jax_persistent_cache_min_compile_time_secs", WORTH_CACHING)
