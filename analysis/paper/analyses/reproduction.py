"""The estimates of a one-population fit, under the names that the paper's printed numbers have."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.parameters import covariance
from oldnew.results.decisions import decide
from oldnew.results.estimates import CORRELATION_ROPE, estimate
from oldnew.results.summary import summarise
from paper.scorecard.ledger import Ledger, published

PHASES = dict(zip(("pre", "cond", "post"), PAPER_DESIGN.levels("phase"), strict=True))
PHASE_IDS = {phase: key for key, phase in PHASES.items()}
ADVANTAGES = {key: {f"CS+ vs CS-, {phase}": 1} for key, phase in PHASES.items()}
CHANGES = {"conditioning vs pre-conditioning": 1}, {"post-conditioning vs conditioning": 1}


def named_estimates(fit: Fit) -> pd.DataFrame:
    """Rows such as ``("cond", "csplus")``, ``("post", "effect")``, ``("r", "pre_cond")`` and ``("overall", "")``.

    A threshold model's effects are odds ratios, so `sign` says which way each points.
    """
    scale = fit.model.scale
    summary = summarise(fit).set_index(["quantity", "phase", "condition"])
    effect = "odds_ratio" if scale.link.probability else "condition_effect"
    rows = {("overall", ""): summary.loc[f"overall_{scale.quantity}", "", ""]}
    for key, phase in PHASES.items():
        rows[key, "csminus"] = summary.loc[scale.quantity, phase, "CS-"]
        rows[key, "csplus"] = summary.loc[scale.quantity, phase, "CS+"]
        rows[key, "effect"] = summary.loc[effect, phase, "CS+"]
    for first, second in combinations(PHASES, 2):
        rows["r", f"{first}_{second}"] = correlation(fit, ADVANTAGES[first], ADVANTAGES[second])
    rows["r", "phases"] = correlation(fit, *CHANGES)
    table = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows, names=["of", "estimate"]))
    return table.drop(columns=["group", "higher_means"]).assign(sign=np.sign(table["pr_positive"] - 0.5))


def correlation(fit: Fit, first: Mapping[str, float], second: Mapping[str, float]) -> pd.Series:
    """How two weighted sums of weights correlate over participants: a row of `estimate`, with its `decision`."""
    sums = np.zeros((2, len(fit.structure.labels)))
    for row, weights in zip(sums, (first, second), strict=True):
        row[[fit.structure.labels.index(label) for label in weights]] = list(weights.values())
    spread = sums @ covariance(fit.parameters()) @ sums.T
    draws = spread[..., 0, 1] / np.sqrt(spread[..., 0, 0] * spread[..., 1, 1])
    found = estimate(draws, rope=CORRELATION_ROPE).iloc[0]
    return pd.Series({**found, "decision": decide(found, CORRELATION_ROPE).strength})


def enter_printed(ledger: Ledger, model: str, estimates: pd.DataFrame) -> None:
    """Give the scorecard each of the `named_estimates` that the paper prints for this model."""
    for names, row in estimates.to_dict("index").items():
        if (id := ".".join(filter(None, [model, *names]))) in published().index:
            ledger.estimate(id, row)
