import numpy as np
import pandas as pd

from paper.reference import disagreements


def card(*values):
    ids = ["sampled", "exact", "no data"][: len(values)]
    errors = np.array([0.01, np.nan, np.nan][: len(values)])
    return pd.DataFrame({"recomputed": values, "mcse": errors, "sd": 30 * errors, "decimals": 2}, ids)


def test_only_differences_beyond_monte_carlo_error_count():
    committed = card(1.0, 0.5, np.nan)
    assert disagreements(committed, card(1.05, 0.504, np.nan)).empty
    assert list(disagreements(committed, card(1.08, 0.52, 3.0)).index) == ["sampled", "exact", "no data"]
    assert list(disagreements(committed, card(1.0)).index) == ["exact"]
