"""Functions that take PyTensor tensors and NumPy arrays alike.

So a likelihood is written once: PyMC samples it, and NumPy evaluates it with nothing to load or compile.
"""

from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from scipy import special

Array: TypeAlias = Any


def library(values: Array) -> Any:
    """`pytensor.tensor` for a tensor, and otherwise `numpy`."""
    return import_module("pytensor.tensor") if hasattr(values, "owner") else np


def exp(values: Array) -> Array:
    return library(values).exp(values)


def log(values: Array) -> Array:
    return library(values).log(values)


def sigmoid(values: Array) -> Array:
    if library(values) is np:
        # Several times as fast as SciPy's.
        return 1 / (1 + np.exp(-np.maximum(values, -80)))
    return library(values).sigmoid(values)


def logit(chances: Array) -> Array:
    return special.logit(chances) if library(chances) is np else log(chances / (1 - chances))


def normal_cdf(values: Array) -> Array:
    if library(values) is np:
        return special.ndtr(values)
    return library(values).erfc(-values * 0.5**0.5) / 2


def softmax(logits: list[Array]) -> list[Array]:
    """The shares of the options that have these logits, and of one more whose logit is zero."""
    odds = [*map(exp, logits), 1]
    total = sum(odds)
    return [each / total for each in odds]
