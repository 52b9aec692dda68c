"""The paper's printed ELPDs against the runs of the long study that imitates its scoring."""

import pandas as pd
from scipy import stats

from oldnew.present.notation import number
from paper.analyses.comparison import by_printed_id
from paper.scorecard.ledger import Ledger, likely, published, shown

NOTE = "An imitation of the paper’s scoring, from a long study."


def against_printed(runs: pd.DataFrame) -> pd.DataFrame:
    """By id: the `printed` value, and the `mean` and `sd` of the runs.

    The printed value comes from one more run, so it is `expected` inside their 95% prediction interval.
    """
    values = pd.concat(
        [by_printed_id(run.set_index("model")) for _, run in runs.groupby("run")], axis="columns"
    )
    n, mean, sd = values.shape[1], values.mean(axis="columns"), values.std(axis="columns")
    printed = published()["value"][values.index]
    expected = (printed - mean).abs() <= stats.t.ppf(0.975, n - 1) * sd * (1 + 1 / n) ** 0.5
    return pd.DataFrame(
        {"printed": printed, "mean": mean, "sd": sd, "mcse": sd / n**0.5, "expected": expected}
    )


def enter_imitation(ledger: Ledger, imitated: pd.DataFrame) -> None:
    """Give the scorecard the rows of `against_printed`."""
    for id, row in imitated.to_dict("index").items():
        error = f"Monte Carlo error, which is {number(row['sd'], 1 + (row['sd'] < 1))} (SD) for one run such as theirs."
        cause = shown(error) if row["expected"] else likely(error)
        ledger.value(id, row["mean"], mcse=row["mcse"], note=NOTE, cause=cause)
