"""How the participants lie along a direction, beside what populations of several shapes predict."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from oldnew.results.estimates import INTERVAL
from oldnew.results.predictive import compare_with_data
from oldnew.results.subgroups.sample import Sample
from oldnew.results.subgroups.shapes import NORMAL, Shape

ONE_POPULATION = "One population"


def histograms(
    sample: Sample,
    others: Mapping[str, Shape] | None = None,
    *,
    along: str | None = None,
    simulations: int = 100,
    seed: int = 1,
    interval: float = INTERVAL,
) -> pd.DataFrame:
    """For one normal `population` and any `others` by name: how many participants lie from `left` to `right`.

    The simulated ones go through every step that the real ones did, so they are as blurred. By default this is
    `along` the first direction. The other columns are those of `compare_with_data`.
    """
    along, rng, tables = along or next(iter(sample.positions)), np.random.default_rng(seed), []
    observed = sample.positions[along].mean
    reach = max(1.02 * np.abs(observed).max(), 2.6 * observed.std())
    edges = np.linspace(-reach, reach, 1 + int(np.clip(1.3 * len(observed) ** 0.5, 7, 30)))
    for name, shape in {ONE_POPULATION: NORMAL, **(others or {})}.items():
        with threadpool_limits(1):
            drawn = [sample.draw_positions(along, shape, rng)[along].mean for _ in range(simulations)]
        counted = np.array([np.histogram(each, edges)[0] for each in (observed, *drawn)], float)
        bins = pd.DataFrame({"population": name, "along": along, "left": edges[:-1], "right": edges[1:]})
        tables.append(bins.join(compare_with_data(counted, interval)))
    return pd.concat(tables, ignore_index=True)
