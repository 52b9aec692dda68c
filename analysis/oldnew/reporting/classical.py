"""Raw rates and classical tests as tables to read."""

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.present.notation import interval, number, probability
from oldnew.reporting.tables import labels
from oldnew.results.classical import cell_rates


def rates_table(counts: Counts) -> pd.DataFrame:
    """The mean and SD over participants of the rate of "old" answers in each cell, with a column a group."""
    rates = cell_rates(counts)
    cells = rates.groupby(["status", "phase", "condition", "group"])["rate"].agg(["mean", "std"])
    shown = labels(counts.design.cells)
    shown.insert(0, "Items", counts.design.cells["status"].str.capitalize())
    shown["Trials"] = [f"{median:g}" for median in np.median(counts.n_trials, axis=0)]
    for group in counts.groups or [""]:
        own = cells.loc[[(*cell, group) for cell in counts.design.cells.to_numpy()]]
        texts = [
            number(mean, bounded=True) + ("" if pd.isna(sd) else f" ({number(sd, bounded=True)})")
            for mean, sd in own.to_numpy()
        ]
        shown.insert(shown.shape[1], group or "Mean (SD)", texts, allow_duplicates=True)
    return shown.reset_index(drop=True)


def anova_table(tests: pd.DataFrame) -> pd.DataFrame:
    return labels(tests).assign(
        Effect=tests["effect"].str.capitalize(),
        n=tests["n"],
        F=tests["F"].map(number),
        df=[f"{test.df1:g}, {test.df2:g}" for test in tests.itertuples()],
        p=[probability(p, 3) for p in tests["p"]],
        **{"p, corrected": [probability(p, 3) for p in tests["p_corrected"]]},
    )


def t_table(tests: pd.DataFrame) -> pd.DataFrame:
    """Rows of `paired_tests` or `group_tests`."""
    differences = [f"{number(t.difference, 3)} {interval(t.lower, t.upper, 3)}" for t in tests.itertuples()]
    return labels(tests.rename(columns={"measure": "quantity"})).assign(
        n=tests["n"],
        **{"Difference [95% CI]": differences},
        t=tests["t"].map(number),
        df=[f"{round(df, 1):g}" for df in tests["df"]],
        p=[probability(p, 3) for p in tests["p"]],
    )
