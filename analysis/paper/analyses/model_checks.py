"""How many of a model's predictive checks it passes."""

import numpy as np
import pandas as pd


def passed_checks(checks: pd.DataFrame) -> dict[str, dict[str, int]]:
    """Of `posterior_checks` by study: how many `means`, `sds` and `study_sds` lie `inside`, and `of` how many."""
    kind = np.select([checks["statistic"] == "mean", checks["label"] == ""], ["means", "sds"], "study_sds")
    return (~checks["outside"]).groupby(kind).agg(inside="sum", of="size").to_dict("index")
