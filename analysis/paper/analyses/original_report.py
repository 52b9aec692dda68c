"""The statistics that Kalbe and Schwabe reported for each study, beside ours."""

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.results.classical import anova, mean_rates, paired_tests
from paper.analyses.reproduction import PHASE_IDS
from paper.scorecard.ledger import published

TERM_IDS = {"phase": "phase", "condition": "condition", "phase:condition": "interaction"}


def reported_and_recomputed(counts: Counts) -> pd.DataFrame:
    """By scorecard id: `study`, `statistic`, `published`, `recomputed`, and whether the one `agrees` with the other.

    They agree if they are less than one unit of the last printed digit apart. Cutting off our further digits then
    gives the printed value if that is `truncated`.
    """
    rates = mean_rates(counts)[["hit_rate", "false_alarm_rate"]].stack()
    rows = [(study, "Mean rates", name, rate) for (study, name), rate in rates.items()]
    rows += [
        (test.study, "ANOVAs (F)", f"F.{TERM_IDS[test.term]}", test.F) for test in anova(counts).itertuples()
    ]
    rows += [
        (test.study, "Paired tests (t)", f"t.{PHASE_IDS[test.phase]}", test.t)
        for test in paired_tests(counts).itertuples()
    ]
    table = pd.DataFrame(rows, columns=["study", "statistic", "name", "recomputed"])
    table = table.set_index(("classical.study" + table["study"] + "." + table.pop("name")).rename("id"))
    printed = published().loc[table.index]
    agrees = (table["recomputed"] - printed["value"]).abs() < 10.0 ** -printed["decimals"]
    truncated = agrees & (table["recomputed"].abs() > printed["value"].abs())
    return table.assign(published=printed["value"], agrees=agrees, truncated=truncated)
