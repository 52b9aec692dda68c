"""The estimates that the conclusions rest on, from fits that differ in their coding or their data."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from oldnew.models.parameters import covariance
from oldnew.present.notation import with_interval
from oldnew.present.table import Table, column, side_by_side
from oldnew.reporting.result import Result
from oldnew.results.decisions import decide
from oldnew.results.estimates import CORRELATION_ROPE, estimate
from oldnew.results.rows import memory_rows
from paper.analyses.mixture import by_label, odds_ratios, subgroup_cells

EFFECTS = {
    "pre-conditioning": "retroactive",
    "conditioning": "conditioning",
    "post-conditioning": "proactive",
}
COLUMNS = ["mean", "lower", "upper", "pr_rope", "mcse", "decision"]


def main_estimates(fit: Result) -> pd.DataFrame:
    """The three effects as odds ratios, and the `correlation` between participants' last two."""
    rows = memory_rows(fit.structure)["row"]
    during, after = rows["CS+ vs CS-, conditioning"], rows["CS+ vs CS-, post-conditioning"]
    spread = covariance(fit.parameters())
    draws = during @ spread @ after / np.sqrt((during @ spread @ during) * (after @ spread @ after))
    correlation = estimate(draws, rope=CORRELATION_ROPE).set_axis(["correlation"])
    correlation["decision"] = decide(correlation.iloc[0], CORRELATION_ROPE).strength
    effects = fit.summary().query("quantity == 'odds_ratio'").set_index("phase").rename(EFFECTS)
    return pd.concat([effects, correlation]).filter(COLUMNS).rename_axis("quantity")


def subgroup_estimates(fit: Result) -> pd.DataFrame:
    """The `share` of subgroup 1, each subgroup's proactive effect, and subgroup 1's `lead` in that and `overall`.

    Whatever rule numbered them, subgroup 1 is here the one whose memory rises more with conditioning.
    """
    cells = subgroup_cells(fit)
    rise = (cells.sel(phase="cond") - cells.sel(phase="pre")).mean(["chain", "draw", "condition"])
    order = np.argsort(-rise.to_numpy())
    first, second = (cells.isel(group=place, drop=True) for place in order)
    proactive = [
        each.sel(phase="post", condition="csplus") - each.sel(phase="post", condition="csminus")
        for each in (first, second)
    ]
    rows = {
        "share": by_label(fit.posterior["share"].isel(subgroup=order[0])),
        "overall": odds_ratios((first - second).mean(["phase", "condition"])),
        "first": odds_ratios(proactive[0]),
        "second": odds_ratios(proactive[1]),
        "lead": odds_ratios(proactive[0] - proactive[1]),
    }
    return pd.concat(rows, names=["quantity"]).droplevel(1).filter(COLUMNS)


def subgroups_table(estimates: Mapping[str, pd.DataFrame]) -> Table:
    """Tables of `subgroup_estimates`, by setting."""
    rows = pd.concat(estimates, names=["setting"]).reset_index()
    headings = {
        "Overall, 1 against 2": "overall",
        "Proactive, 1": "first",
        "Proactive, 2": "second",
        "Proactive, 1 against 2": "lead",
    }
    columns = {"Setting": "setting", "Share of 1": column("share", with_interval, bounded=True)}
    columns |= {heading: column(name, with_interval) for heading, name in headings.items()}
    return Table(side_by_side(rows, ["setting"], "quantity"), columns)
