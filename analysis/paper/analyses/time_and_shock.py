"""The test's answers, with when each old picture had been seen and whether a shock came with it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.design import Slope
from oldnew.data.tally import tally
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
    return joined.assign(
        part=part, time=(part - 0.5) / PARTS - 0.5, shock=joined["shocked"] - share_shocked
    ).dropna(subset="response")


def counts_by_time(trials: pd.DataFrame, like: Counts) -> Counts:
    """From `with_encoding`, in the design of `like` with the slopes `time` and `shock`."""
    design = replace(like.design, slopes=(Slope("time", "shared"), Slope("shock", "shared")))
    people = like.participants[like.participants.index.isin(trials["participant"])]
    return tally(trials.assign(n=1, item=""), design, people)


def observed_advantage(trials: pd.DataFrame) -> pd.DataFrame:
    """For each phase and `part`: the `mean` over participants of CS+ less CS- in corrected recognition, and its `se`."""
    said_old = trials.assign(said_old=trials["response"] == "old")
    old, new = (said_old[said_old["status"] == status] for status in ("old", "new"))
    hits = old.pivot_table("said_old", ["phase", "part", "participant"], "condition")
    corrected = hits.sub(new.pivot_table("said_old", "participant", "condition"), level="participant")
    advantage = (corrected["CS+"] - corrected["CS-"]).groupby(["phase", "part"])
    return advantage.agg(mean="mean", se="sem").reset_index()
