"""Threshold models and signal detection, for old/new answers."""

from dataclasses import replace

from oldnew.models.family import KINDS, LOG_ODDS, Z_UNITS, Family, Parameter
from oldnew.models.maths import Array, logit, normal_cdf, sigmoid

LIBERAL, CONSERVATIVE = 'more "old" answers', 'fewer "old" answers'

RECOGNITION = Parameter("memory", "recognition", LOG_ODDS, (-0.5, 1.5), by_kind=True, profile=True)
GUESSING = Parameter("bias", "guessing", LOG_ODDS, (-0.8, 1.5), higher=LIBERAL)
SENSITIVITY = Parameter("memory", "sensitivity", Z_UNITS, (1, 0.5), by_kind=True, profile=True)
CRITERION = Parameter("bias", "criterion", Z_UNITS, (0, 0.5), higher=CONSERVATIVE)


def two_high_threshold(status: str, memory: Array, bias: Array) -> list[Array]:
    """An item that is not detected for what it is gets a guess."""
    detect, guess = sigmoid(memory), sigmoid(bias)
    old = (1 - detect) * guess + (detect if status == "old" else 0)
    return [1 - old, old]


def mean_rule(status: str, memory: Array, bias: Array) -> dict[str, Array]:
    """A new item is detected as often as the average old item that it is tested with."""
    return {"memory": logit(sigmoid(memory).mean(KINDS, keepdims=True))} if status == "new" else {}


def product_rule(status: str, memory: Array, bias: Array) -> dict[str, Array]:
    """A new item is detected only if it is ruled out for every kind of old item."""
    return {"memory": logit(sigmoid(memory).prod(KINDS, keepdims=True))} if status == "new" else {}


def one_high_threshold(status: str, memory: Array, bias: Array) -> list[Array]:
    """A new item is never detected, so every answer to one is a guess."""
    detect, guess = sigmoid(memory) if status == "old" else 0, sigmoid(bias)
    old = detect + (1 - detect) * guess
    return [1 - old, old]


def signal_detection(status: str, memory: Array, bias: Array) -> list[Array]:
    """Old and new items have equally variable strengths, and `bias` counts from the new items' mean."""
    old = normal_cdf(memory - bias if status == "old" else -bias)
    return [1 - old, old]


def from_midpoint(status: str, memory: Array, bias: Array, **others: Array) -> dict[str, Array]:
    """The criterion c counts from midway between the new items and the average old one."""
    return {"bias": bias + memory.mean(KINDS, keepdims=True) / 2}


_GUESSED = (
    "An old item was recognised with probability r, and otherwise guessed to be old with probability g. "
)
_LOG_ODDS = "Both parameters were modelled as log-odds."
_TWO_THRESHOLDS = r"\Pr(\text{hit}) = r + (1 - r)\,g, \qquad \Pr(\text{false alarm}) = (1 - %s)\,g"

TWO_HT_MEAN = Family(
    "2HT (mean rule)",
    "two-high-threshold",
    "old/new",
    (RECOGNITION, GUESSING),
    two_high_threshold,
    unit=1,
    derive=mean_rule,
    methods=f"{_GUESSED}A new item was detected as new with the mean r of the old items that it was tested with, "
    f"and otherwise guessed at in the same way. {_LOG_ODDS}",
    equations=_TWO_THRESHOLDS % r"\bar r",
)
TWO_HT_PRODUCT = replace(
    TWO_HT_MEAN,
    label="2HT (product rule)",
    derive=product_rule,
    methods=f"{_GUESSED}A new item was detected as new with the product of the r of all the kinds of old item "
    f"that it was tested with, and otherwise guessed at in the same way. {_LOG_ODDS}",
    equations=_TWO_THRESHOLDS % r"\textstyle\prod_k r_k",
)
ONE_HT = Family(
    "1HT",
    "one-high-threshold",
    "old/new",
    (RECOGNITION, GUESSING),
    one_high_threshold,
    unit=1,
    methods=f"{_GUESSED}Every new item was guessed at in the same way. {_LOG_ODDS}",
    equations=r"\Pr(\text{hit}) = r + (1 - r)\,g, \qquad \Pr(\text{false alarm}) = g",
)
SDT_CENTRED = Family(
    "SDT (centred)",
    "equal-variance signal detection",
    "old/new",
    (SENSITIVITY, CRITERION),
    signal_detection,
    unit=0.5,
    derive=from_midpoint,
    methods="Old and new items had normal strengths of equal variance, a distance d′ apart. The criterion c was "
    "counted from midway between the new items and the average old item that they were tested with.",
    equations=r"\Pr(\text{hit}) = \Phi(d' - \bar d'/2 - c), \qquad \Pr(\text{false alarm}) = \Phi(-\bar d'/2 - c)",
)
SDT_FROM_NEW = Family(
    "SDT (from new items)",
    "equal-variance signal detection",
    "old/new",
    (SENSITIVITY, replace(CRITERION, prior=(0.5, 0.5), higher="fewer false alarms")),
    signal_detection,
    unit=0.5,
    methods="Old and new items had normal strengths of equal variance, a distance d′ apart. The criterion k was "
    "counted from the new items' mean.",
    equations=r"\Pr(\text{hit}) = \Phi(d' - k), \qquad \Pr(\text{false alarm}) = \Phi(-k)",
)
