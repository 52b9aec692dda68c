"""The test's answers, with when each old picture had been seen and whether a shock came with it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import t

from oldnew.data.counts import Counts
from oldnew.data.design import Slope
from oldnew.data.tally import tally
from oldnew.results.estimates import INTERVAL
from paper.data.encoding import PHASE_LENGTH

# Trials of one part add up to one row, which is what makes the fit cheap.
PARTS = 5


def with_encoding(trials: pd.DataFrame, encoding: pd.DataFrame) -> pd.DataFrame:
    """The answered trials of those participants whose test file agrees with what they saw.

    `time` is the middle of a picture's part of the phase, which runs from -1/2 to 1/2. `shock` is 1 or 0, less its
    mean in the cell, so that a cell's own weight stays that of its average picture.
    """
    joined = trials.merge(encoding, how="left", on=["participant", "item", "phase"], validate="1:1")
    mislabelled = joined["participant"][(joined["status"] == "old") & joined["position"].isna()]
    joined = joined[~joined["participant"].isin(mislabelled)].astype({"shocked": float})
    share_shocked = joined.groupby(["phase", "condition"])["shocked"].transform("mean")
    part = np.ceil(joined["position"] / PHASE_LENGTH * PARTS)
    joined = joined.assign(time=(part - 0.5) / PARTS - 0.5, shock=joined["shocked"] - share_shocked)
    return joined.dropna(subset="response")


def counts_by_time(trials: pd.DataFrame, like: Counts) -> Counts:
    """From `with_encoding`, in the design of `like` with the slopes `time` and `shock`."""
    design = replace(like.design, slopes=(Slope("time", "shared"), Slope("shock", "shared")))
    people = like.participants[like.participants.index.isin(trials["participant"])]
    return tally(trials.assign(n=1, item=""), design, people)


def own_advantages(trials: pd.DataFrame) -> pd.Series:
    """By phase, time and participant: CS+ less CS- in corrected recognition."""
    said_old = trials.assign(said_old=trials["response"] == "old")
    old, new = (said_old[said_old["status"] == status] for status in ("old", "new"))
    hits = old.pivot_table("said_old", ["phase", "time", "participant"], "condition")
    corrected = hits.sub(new.pivot_table("said_old", "participant", "condition"), level="participant")
    return (corrected["CS+"] - corrected["CS-"]).dropna()


def own_slopes(advantages: pd.Series) -> pd.Series:
    """By phase and participant: the least-squares slope of `own_advantages` on time."""
    by, time = ["phase", "participant"], advantages.index.to_frame()["time"]
    centred = time - time.groupby(by).transform("mean")
    return (centred * advantages).groupby(by).sum() / (centred**2).groupby(by).sum()


def mean_over_participants(values: pd.Series) -> pd.DataFrame:
    """For each of the other levels of the index: the mean, with a t interval of the book's usual mass."""
    groups = values.groupby([name for name in values.index.names if name != "participant"])
    lower, upper = t.interval(INTERVAL, groups.count() - 1, groups.mean(), groups.sem())
    return groups.mean().to_frame("mean").assign(lower=lower, upper=upper)
