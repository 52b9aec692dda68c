"""The statistics that Kalbe and Schwabe reported for each study, beside ours."""

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.results.classical import anova, mean_rates, paired_tests
from paper.analyses.reproduction import PHASE_IDS
from paper.scorecard.ledger import published


def reported_and_recomputed(counts: Counts) -> pd.DataFrame:
    """By scorecard id: study, statistic, published, recomputed, whether the two agree, and a `cause`.

    They agree if they are less than one unit of the last printed digit apart.
    """
    rates = mean_rates(counts)[["hit_rate", "false_alarm_rate"]].stack()
    rows = [(study, "Mean rates", name, rate) for (study, name), rate in rates.items()]
    rows += [(test.study, "ANOVAs (F)", f"F.{test.effect}", test.F) for test in anova(counts).itertuples()]
    rows += [
        (test.study, "Paired tests (t)", f"t.{PHASE_IDS[test.phase]}", test.t)
        for test in paired_tests(counts).itertuples()
    ]
    table = pd.DataFrame(rows, columns=["study", "statistic", "name", "recomputed"])
    table = table.set_index(("classical.study" + table["study"] + "." + table.pop("name")).rename("id"))
    printed = published().loc[table.index]
    agrees = (table["recomputed"] - printed["value"]).abs() < 10.0 ** -printed["decimals"]
    cut_off = agrees & (table["recomputed"].abs() > printed["value"].abs())
    cause = np.where(cut_off, "The printed value is ours cut off, where rounding would go up.", "")
    return table.assign(published=printed["value"], agrees=agrees, cause=cause)
