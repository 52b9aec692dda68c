"""How the headline estimates move when the priors are raised to a power."""

import numpy as np
import pandas as pd
import xarray as xr
from oldnew.paper import headlines as h

from oldnew.inference.fit import Fit
from oldnew.present.notation import number
from paper.analyses.robustness import SMALL_SHIFT, estimate_name
from paper.analyses.sensitivity import ALL_PRIORS, log_priors, power_scale

PRIOR_NAMES = {
    "memory_mean": "mean memory",
    "bias_mean": "mean guessing",
    "effect": "effects",
    "participant_sd": "participant SDs",
    "correlation": "correlations",
    "share": "share",
    "category_effect": "category effects",
    "study_sd": "study SDs",
}


def prior_sensitivity(fits: dict[str, Fit]) -> pd.DataFrame:
    """`power_scale` on the headline estimates of each analysis that converged, with their `unscaled` means."""
    tables = []
    for analysis, fit in fits.items():
        if not fit.converged:
            continue
        headlines = h.headline_draws(fit)
        draws = {estimate_name(analysis, *key): values for key, values in headlines.items()}
        odds = {estimate_name(analysis, group, name): name not in h.BOUNDED for group, name in headlines}
        table = power_scale(xr.Dataset(draws).to_dataarray("quantity"), log_priors(fit))
        table["unscaled"] = table["quantity"].map(
            {name: float(values.mean()) for name, values in draws.items()}
        )
        is_odds = table["quantity"].map(odds)
        table.loc[is_odds, ["mean", "unscaled"]] = np.exp(table.loc[is_odds, ["mean", "unscaled"]])
        tables.append(table.assign(analysis=analysis, odds_ratio=is_odds))
    return pd.concat(tables, ignore_index=True)


def sensitivity_table(scaled: pd.DataFrame) -> pd.DataFrame:
    """The table of `prior_sensitivity`, as it reads."""
    shown = {}
    for quantity, rows in scaled.groupby("quantity", sort=False):
        together, bounded = rows[rows["prior"] == ALL_PRIORS], not rows["odds_ratio"].any()
        means = {"As fitted": rows["unscaled"].iloc[0]}
        means |= {
            f"Power {power:g}": mean for power, mean in zip(together["power"], together["mean"], strict=True)
        }
        alone = rows[rows["prior"] != ALL_PRIORS].set_index("prior")["shift"].abs().dropna()
        largest = together["shift"].abs().max()
        shown[quantity] = {
            **{
                name: None if np.isnan(mean) else number(mean, bounded=bounded)
                for name, mean in means.items()
            },
            "Shift (SD)": None if np.isnan(largest) else number(largest),
            "Prior that matters most": PRIOR_NAMES[str(alone.idxmax())]
            if largest > SMALL_SHIFT / 2
            else None,
        }
    return pd.DataFrame(shown).T.rename_axis("Estimate")
