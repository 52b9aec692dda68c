"""The statistics of simulated data sets, drawn as they are needed and then kept."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from oldnew.inference.runner import Runner
from oldnew.results.subgroups.sample import Sample, Statistics
from oldnew.results.subgroups.shapes import Groups, Shape

BATCH = 50
# A direction, and the population's shape along it.
Truth = tuple[str, Shape]


@dataclass(frozen=True, eq=False)
class Calibration:
    """Each batch has its own seed, so the results depend neither on the cores nor on the order of asking."""

    sample: Sample
    seed: int
    runner: Runner
    report: Callable[[int], None] = lambda simulated: None
    _drawn: dict[Truth, list[Statistics]] = field(default_factory=lambda: defaultdict(list))

    @property
    def simulated(self) -> int:
        return sum(map(len, self._drawn.values()))

    def draw(self, wanted: Mapping[Truth, int]) -> list[Statistics]:
        """For each truth, at least so many, with an array in each field."""
        jobs = [
            (*truth, BATCH, [self.seed, _number(truth), start])
            for truth, size in wanted.items()
            for start in range(len(self._drawn[truth]), size, BATCH)
        ]
        for (along, shape, *_), batch in zip(jobs, self.runner.map(self.sample.simulate, jobs), strict=True):
            self._drawn[along, shape] += batch
        self.report(self.simulated)
        return [Statistics(*np.array(self._drawn[truth]).T) for truth in wanted]


def _number(truth: Truth) -> int:
    along, shape = truth
    return zlib.crc32(f"{along} {tuple(shape) if isinstance(shape, Groups) else shape.name}".encode())
