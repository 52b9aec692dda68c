"""Load PyMC and ArviZ without the notices that our users cannot act on."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quietly() -> Iterator[None]:
    """PyTensor warns that it will be slow without a C++ compiler, though JAX does all our compiling."""
    log = logging.getLogger("pytensor.configdefaults")
    # A filter that is only for this block would be taken away with those that the libraries add as they load.
    warnings.filterwarnings("ignore", r"\s*ArviZ is undergoing")
    log.addFilter(_needs_no_compiler)
    try:
        yield
    finally:
        log.removeFilter(_needs_no_compiler)


def _needs_no_compiler(record: logging.LogRecord) -> bool:
    return "g++ not" not in record.getMessage()
