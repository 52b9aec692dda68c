"""The two scales that weights live on, with the names and the sizes that go with each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    """What a likelihood's memory and bias are called, and what counts as typical or small for them.

    Parameters
    ----------
    log_odds
        Whether memory and bias are reported as probabilities, and effects as odds ratios too.
    rope
        Half the width of the region of practical equivalence for an effect.
    unit
        The size of a large effect, which scales the priors.
    memory_mean, bias_mean, mean_sd
        The priors of the two grand means.
    study_sd_cap
        The upper bound that the paper puts on the SDs of study effects.
    """

    memory: str
    bias: str
    log_odds: bool
    rope: float
    unit: float
    memory_mean: float
    bias_mean: float
    mean_sd: float
    study_sd_cap: float


LOG_ODDS = Scale(
    memory="recognition",
    bias="guessing",
    log_odds=True,
    rope=0.18,
    unit=1.0,
    memory_mean=-0.5,
    bias_mean=-0.8,
    mean_sd=1.5,
    study_sd_cap=0.4,
)
Z_UNITS = Scale(
    memory="sensitivity",
    bias="criterion",
    log_odds=False,
    rope=0.1,
    unit=0.5,
    memory_mean=1.0,
    bias_mean=0.5,
    mean_sd=0.5,
    study_sd_cap=0.3,
)
