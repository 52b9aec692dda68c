"""PyTensor graphs turned into JAX functions."""

import tempfile
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import jax
import pytensor
from pytensor.compile.mode import JAX
from pytensor.graph import FunctionGraph
from pytensor.graph.rewriting.basic import in2out, node_rewriter
from pytensor.tensor import TensorVariable as Tensor
from pytensor.tensor.math import add, mul

# Loading PyTensor's JAX backend switches the whole process to double precision.
_precision = jax.enable_x64.get_global()
from pytensor.link.jax.dispatch import jax_funcify  # noqa: E402

jax.config.update("jax_enable_x64", _precision)

# PyTensor's rewrites are not safe in threads, such as those of a Dask worker.
GRAPH_LOCK = threading.RLock()


@node_rewriter([add, mul])
def _two_at_a_time(graph: FunctionGraph, node: Any) -> list[Tensor] | None:
    """PyTensor would have JAX stack three or more terms and reduce them, which takes several times as long."""
    return [reduce(node.op, node.inputs)] if len(node.inputs) > 2 else None


def to_jax(inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> Callable[..., Any]:
    graph = FunctionGraph(list(inputs), list(outputs), clone=True)
    # Left to itself, PyTensor would run the C++ compiler to fold constants, which takes seconds.
    with GRAPH_LOCK, pytensor.config.change_flags(cxx=""):
        # PyTensor 2.38's `local_sqrt_sqr` makes the root of a negative number's square NaN.
        JAX.excluding("fusion", "local_sqrt_sqr").optimizer.rewrite(graph)
        in2out(_two_at_a_time).rewrite(graph)
    with GRAPH_LOCK, warnings.catch_warnings():
        # The priors' arguments were checked when they were read.
        warnings.filterwarnings("ignore", "Skipping .* as JAX tracing would remove it")
        function = jax_funcify(graph)
    # PyTensor leaves each function's source in the system's temporary folder.
    if (source := Path(function.__code__.co_filename)).parent == Path(tempfile.gettempdir()):
        source.unlink()
    return function
