"""How memory and response bias turn into the probability of answering "old".

A likelihood is one PyTensor function. It takes `memory`, shaped (pool, kind of old item, participant), and
`bias`, shaped (pool, 1, participant), where a pool is the new items that some kinds of old item share. It
returns the probabilities for old items and for new items, in those two shapes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pytensor.tensor as pt
from pytensor.tensor import TensorVariable as Tensor

from oldnew.models.scales import LOG_ODDS, Z_UNITS, Scale


@dataclass(frozen=True)
class Likelihood:
    label: str
    title: str
    scale: Scale
    probabilities: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


def _thresholds(detect_old: Tensor, detect_new: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    guess = pt.sigmoid(bias)
    return detect_old + (1 - detect_old) * guess, (1 - detect_new) * guess


def two_high_threshold(memory: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """A new item is detected only if it is ruled out for every kind of old item."""
    detect = pt.sigmoid(memory)
    return _thresholds(detect, detect.prod(axis=1, keepdims=True), bias)


def two_high_threshold_mean(memory: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """A new item is detected as often as the average old item."""
    detect = pt.sigmoid(memory)
    return _thresholds(detect, detect.mean(axis=1, keepdims=True), bias)


def one_high_threshold(memory: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """A new item is never detected, so every answer to one is a guess."""
    return _thresholds(pt.sigmoid(memory), 0, bias)


def signal_detection(memory: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """Old and new items have equally variable strengths; the criterion counts from the new items' mean."""
    return normal_cdf(memory - bias), normal_cdf(-bias)


def signal_detection_centred(memory: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """The criterion counts from midway between the new items and the average old one, so it moves with d'."""
    return signal_detection(memory, bias + memory.mean(axis=1, keepdims=True) / 2)


def normal_cdf(value: Tensor) -> Tensor:
    return pt.erfc(-value * 0.5**0.5) / 2


LIKELIHOODS = {
    "2ht": Likelihood("2HT", "two-high-threshold", LOG_ODDS, two_high_threshold),
    "1ht": Likelihood("1HT", "one-high-threshold", LOG_ODDS, one_high_threshold),
    "sdt": Likelihood("SDT", "equal-variance signal detection", Z_UNITS, signal_detection),
    "sdt-centred": Likelihood(
        "SDT (centred)",
        "equal-variance signal detection, with the criterion counted from the midpoint",
        replace(Z_UNITS, bias_mean=0.0),
        signal_detection_centred,
    ),
    "2ht-mean": Likelihood(
        "2HT (mean rule)",
        "two-high-threshold, with the mean rule for new items",
        LOG_ODDS,
        two_high_threshold_mean,
    ),
}
