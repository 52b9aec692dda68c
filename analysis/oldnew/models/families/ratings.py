"""Models of confidence ratings, which run from surest new to surest old."""

from dataclasses import replace
from itertools import accumulate, pairwise

from oldnew.models.families.old_new import CRITERION, GUESSING, RECOGNITION, SENSITIVITY, from_midpoint
from oldnew.models.family import LOG, LOG_ODDS, PROBIT, Family, Parameter
from oldnew.models.maths import Array, exp, normal_cdf, sigmoid, softmax

OLD_MEAN = replace(SENSITIVITY, prior=(1, 1))
OLD_SD = Parameter("old_sd", "old_sd", LOG, (0, 0.5), by_kind=True, crossed=False)
RECOLLECTION = Parameter("recollection", "recollection", PROBIT, (-0.5, 1), by_kind=True, profile=True)
FAMILIARITY = replace(OLD_MEAN, name="familiarity", quantity="familiarity")
NEW_DETECTION = Parameter("new_detection", "new_detection", LOG_ODDS, (-1, 1.5))


def criteria(boundary: Array, gaps: list[Array]) -> list[Array]:
    """In rising order. `gaps` are the log widths of the ratings between the two ends of the scale."""
    n_new = (len(gaps) + 1) // 2
    below = accumulate(gaps[:n_new][::-1], lambda at, gap: at - exp(gap), initial=boundary)
    above = accumulate(gaps[n_new:], lambda at, gap: at + exp(gap), initial=boundary)
    return [*list(below)[:0:-1], *above]


def unequal_variance(
    status: str, memory: Array, bias: Array, old_sd: Array, gaps: list[Array]
) -> list[Array]:
    """A rating says between which criteria an item's strength fell. New items' strengths are standard normal."""
    mean, sharpness = (memory, exp(-old_sd)) if status == "old" else (0, 1)
    below = [normal_cdf((criterion - mean) * sharpness) for criterion in criteria(bias, gaps)]
    return [upper - lower for lower, upper in pairwise([0, *below, 1])]


def equal_variance(status: str, memory: Array, bias: Array, gaps: list[Array]) -> list[Array]:
    return unequal_variance(status, memory, bias, 0.0, gaps)


def dual_process(
    status: str, recollection: Array, familiarity: Array, bias: Array, gaps: list[Array]
) -> list[Array]:
    """A recollected item gets the highest rating. Any other is rated by how familiar it feels."""
    recollected = normal_cdf(recollection) if status == "old" else 0
    *lower, highest = ((1 - recollected) * each for each in equal_variance(status, familiarity, bias, gaps))
    return [*lower, highest + recollected]


def thresholds_with_confidence(
    status: str,
    memory: Array,
    bias: Array,
    new_detection: Array,
    detected: list[Array],
    guessed_old: list[Array],
    guessed_new: list[Array],
) -> list[Array]:
    """The lists hold the logits of the less sure ratings on one side of the scale, against the surest."""
    detect, guess = sigmoid(memory if status == "old" else new_detection), sigmoid(bias)
    guesses = [(1 - guess) * each for each in softmax(guessed_new)[::-1]]
    guesses += [guess * each for each in softmax(guessed_old)]
    as_old = [0] * (len(guessed_new) + 1) + softmax(detected)
    known = as_old if status == "old" else as_old[::-1]
    return [detect * sure + (1 - detect) * unsure for sure, unsure in zip(known, guesses, strict=True)]


def _gaps(length: int) -> dict[str, list[Parameter]]:
    return {"gaps": _by_rating("gaps", range(2, length), length, Parameter("", "", LOG, (-0.7, 1)))}


def _confidence(length: int) -> dict[str, list[Parameter]]:
    lowest_old, like = (length + 1) // 2 + 1, Parameter("", "", LOG, (0, 1.5))
    old_side = range(lowest_old, length)
    return {
        "detected": _by_rating("detected", old_side, length, replace(like, prior=(-2, 1.5))),
        "guessed_old": _by_rating("guessed_old", old_side, length, like),
        "guessed_new": _by_rating("guessed_new", range(lowest_old - 1, 1, -1), length, like),
    }


def _by_rating(called: str, ratings: range, length: int, like: Parameter) -> list[Parameter]:
    names = [f"{called.removesuffix('s')}_{rating}_of_{length}" for rating in ratings]
    return [replace(like, name=name, quantity=name, crossed=False, part_of=called) for name in names]


def _from_midpoint_of_familiarity(
    status: str, familiarity: Array, bias: Array, **_: Array
) -> dict[str, Array]:
    return from_midpoint(status, familiarity, bias)


def _thresholds(bias: Array, gaps: list[Array]) -> dict[str, Array]:
    """The k-th lies between the ratings k and k + 1, and counts from the new items' mean."""
    return {f"threshold_{k}_of_{len(gaps) + 2}": at for k, at in enumerate(criteria(bias, gaps), 1)}


def _detection_quantities(
    memory: Array, bias: Array, gaps: list[Array], old_sd: Array = 0.0
) -> dict[str, Array]:
    distance = memory / (1 + exp(2 * old_sd)) ** 0.5
    return {"d_a": 2**0.5 * distance, "auc": normal_cdf(distance)} | _thresholds(bias, gaps)


def _dual_quantities(
    recollection: Array, familiarity: Array, bias: Array, gaps: list[Array]
) -> dict[str, Array]:
    auc = 1 - normal_cdf(-recollection) * normal_cdf(-familiarity / 2**0.5)
    return {"auc": auc} | _thresholds(bias, gaps)


def _threshold_quantities(**arguments: Array) -> dict[str, Array]:
    """The chance that an old item is rated above a new one, with ties counting half."""
    old, new = (thresholds_with_confidence(status, **arguments) for status in ("old", "new"))
    return {"auc": sum(chance * (sum(new[:rating]) + new[rating] / 2) for rating, chance in enumerate(old))}


_CRITERIA = (
    " Each person had their own ordered criteria cₖ, each between the ratings k and k + 1. They were modelled as "
    "the boundary between old and new, reported as c and counted from midway between new and old items, and the "
    "logs of the gaps outward from it. A change in c moved all criteria together."
)
_BETWEEN = r"\Pr(\text{rating} \le k \mid \text{new}) = \Phi(c_k), \qquad \Pr(\text{rating} \le k \mid \text{old}) = "

UVSD = Family(
    "UVSD",
    "unequal-variance signal detection",
    "ratings",
    (OLD_MEAN, CRITERION, OLD_SD),
    unequal_variance,
    unit=0.5,
    derive=from_midpoint,
    scale_parameters=_gaps,
    quantities=_detection_quantities,
    methods="The strengths of new items were standard normal, and those of old items normal with mean μ "
    f"(sensitivity) and SD σ, which was modelled as its log.{_CRITERIA}",
    equations=_BETWEEN + r"\Phi\left(\frac{c_k - \mu}{\sigma}\right)",
)
EVSD = replace(
    UVSD,
    label="EVSD",
    title="equal-variance signal detection",
    parameters=(OLD_MEAN, CRITERION),
    probabilities=equal_variance,
    methods=f"Old and new items had normal strengths with an SD of 1, a distance d′ apart.{_CRITERIA}",
    equations=_BETWEEN + r"\Phi(c_k - d')",
)
DPSD = Family(
    "DPSD",
    "dual-process signal detection",
    "ratings",
    (RECOLLECTION, FAMILIARITY, CRITERION),
    dual_process,
    unit=0.5,
    derive=_from_midpoint_of_familiarity,
    scale_parameters=_gaps,
    quantities=_dual_quantities,
    methods="An old item was recollected with probability R, modelled as a probit, and then got the highest "
    "rating. Any other item was rated by its familiarity, which was normal with an SD of 1, and higher by d′ "
    f"for old items.{_CRITERIA}",
    equations=_BETWEEN + r"(1 - R)\,\Phi(c_k - d')",
)
TWO_HT_RATINGS = Family(
    "2HT (ratings)",
    "two-high-threshold",
    "ratings",
    (RECOGNITION, GUESSING, NEW_DETECTION),
    thresholds_with_confidence,
    unit=1,
    scale_parameters=_confidence,
    quantities=_threshold_quantities,
    methods="An old item was detected with probability r, and a new one with probability n. A detected item got "
    "a rating on its own side of the scale, from one distribution s that was mirrored for old and new items. Any "
    "other item was guessed to be old with probability g, and each side's guesses had their own distribution of "
    "ratings; together, guesses had the distribution q. All of these were modelled as log-odds.",
    equations=r"\Pr(k \mid \text{old}) = r\,s_k + (1 - r)\,q_k, \qquad "
    r"\Pr(k \mid \text{new}) = n\,s_{K + 1 - k} + (1 - n)\,q_k",
)
