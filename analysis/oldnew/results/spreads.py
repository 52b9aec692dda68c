"""How widely participants and items differ in each weight, and how their weights go together."""

import numpy as np
import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.results.estimates import INTERVAL, mean_and_hdi


def spreads(fit: Fit, interval: float = INTERVAL) -> pd.DataFrame:
    """The SD of each `weight` that varies, on its link's scale, `over` participants and any items."""
    tables = [
        pd.DataFrame(
            {
                "over": over,
                "weight": labels,
                **mean_and_hdi(fit.posterior[f"{prefix}sd"].to_numpy(), interval),
            }
        )
        for over, prefix, labels in _levels(fit)
    ]
    return pd.concat(tables, ignore_index=True).query("upper > 0")


def correlations(fit: Fit, interval: float = INTERVAL) -> pd.DataFrame:
    """The same for the correlation of each `weight` with each `other`, unless the model holds it at zero."""
    tables = []
    for over, prefix, labels in _levels(fit):
        first, second = np.triu_indices(len(labels), 1)
        if len(first):
            found = mean_and_hdi(
                fit.posterior[f"{prefix}correlation"].to_numpy()[..., first, second], interval
            )
            tables.append(
                pd.DataFrame({"over": over, "weight": labels[first], "other": labels[second], **found})
            )
    columns = ["over", "weight", "other", "mean", "lower", "upper"]
    return (
        pd.concat(tables, ignore_index=True).query("upper > lower")
        if tables
        else pd.DataFrame(columns=columns)
    )


def _levels(fit: Fit) -> list[tuple[str, str, np.ndarray]]:
    levels = [("participants", "", fit.structure.labels), ("items", "item_", fit.structure.item_parts)]
    return [(over, prefix, np.array(labels)) for over, prefix, labels in levels if labels]
