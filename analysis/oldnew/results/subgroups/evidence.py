"""The evidence on two subgroups, and the fixed rule that turns it into a verdict."""

from dataclasses import dataclass
from math import inf, nan
from typing import Literal

from oldnew.inference.progress import progress
from oldnew.inference.runner import Runner
from oldnew.inference.task import Task
from oldnew.results.subgroups.calibration import Calibration
from oldnew.results.subgroups.inversion import LEVEL, Bound, PValue, detectable_gap, gap_bound, p_value
from oldnew.results.subgroups.positions import Positions
from oldnew.results.subgroups.ratios import against_normal
from oldnew.results.subgroups.sample import Sample, statistics
from oldnew.results.subgroups.shapes import NORMAL, OTHER_PEAKS

Verdict = Literal["two groups", "one population", "undecided"]
# In SDs within a group. Groups this far apart hardly overlap.
WIDE_GAP = 5
# The Monte Carlo errors to which the first direction's bound, and any other's, are simulated.
BOUND_ERRORS = (0.07, 0.2)


@dataclass(frozen=True)
class Evidence:
    """What the test found.

    Parameters
    ----------
    normal, single_peak
        The evidence against one normal population, and against the best of a flat or skewed one.
    bounds
        By direction, the 95% upper bound on the gap between two sizeable groups. The first decides the verdict.
    detectable_gap
        The gap along the first direction that this sample had an 80% chance to tell from a normal population.
    """

    participants: int
    normal: PValue
    single_peak: PValue
    bounds: dict[str, Bound]
    detectable_gap: float
    simulations: int

    @property
    def along(self) -> str:
        return next(iter(self.bounds))

    @property
    def bound(self) -> Bound:
        return self.bounds[self.along]

    @property
    def on_border(self) -> bool:
        """Whether Monte Carlo error could still change the verdict, which is then `undecided`."""
        two = self.single_peak.p <= LEVEL or not self.single_peak.settled
        one = self.bound.gap < WIDE_GAP or not self.bound.settled
        if not self.normal.settled:
            return two or one
        return not (self.single_peak if self.normal.p <= LEVEL else self.bound).settled

    @property
    def verdict(self) -> Verdict:
        if self.on_border:
            return "undecided"
        if self.normal.p <= LEVEL:
            return "two groups" if self.single_peak.p <= LEVEL else "undecided"
        return "one population" if self.bound.gap < WIDE_GAP else "undecided"


def weigh_subgroups(task: Task, runner: Runner, *, precise: bool = True) -> Evidence:
    """Are there two latent subgroups in these data? `task` is that of one normal population, and is not sampled.

    Without `precise`, only what the verdict needs is simulated, and the rest is NaN.
    """
    sample = Sample.of(task)
    with progress("Simulating populations", None, shown=runner.progress) as update:
        calibration = Calibration(
            sample, task.sampling.seed, runner, lambda done: update(0, f"{done:,} data sets")
        )
        return weigh(sample.positions, calibration, precise=precise)


def weigh(located: dict[str, Positions], calibration: Calibration, *, precise: bool = True) -> Evidence:
    """The test of these positions, against simulations that may come from another sample like theirs."""
    observed, first = statistics(located), next(iter(located))
    normal = p_value(calibration, [(first, NORMAL)], "against_normal", observed.against_normal)
    strongest = max(located, key=lambda name: against_normal(located[name]))
    peaks = [(strongest, peak) for peak in OTHER_PEAKS]
    may_be_two, may_be_one = normal.p <= LEVEL or not normal.settled, normal.p > LEVEL or not normal.settled
    single_peak, bounds = PValue(nan, nan, True), {first: Bound(nan, nan, nan, True)}
    if precise or may_be_two:
        single_peak = p_value(calibration, peaks, "against_peaks", observed.against_peaks, settle=may_be_two)
    for (name, people), error in zip(located.items(), BOUND_ERRORS, strict=False):
        if (decides := may_be_one and name == first) or precise:
            bounds[name] = gap_bound(
                calibration, name, people, WIDE_GAP, error if precise else inf, settle=decides
            )
    gap = detectable_gap(calibration, first) if precise else nan
    return Evidence(len(located[first].mean), normal, single_peak, bounds, gap, calibration.simulated)
