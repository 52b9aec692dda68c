"""Signal detection as a probit mixed model, written as a formula for Bambi."""

from typing import Any, NamedTuple

import pandas as pd
import xarray as xr
from oldnew.models.scales import Z_UNITS

from oldnew.errors import NotConvergedError
from oldnew.inference.task import Sampling
from oldnew.inference.verdict import Diagnostics
from oldnew.models.estimates import PAPER_DESIGN
from paper.edition import DATA_SOURCES, Edition

# These products are columns of their own: Bambi 0.17 silently sums a random slope `a:b` over all groups.
THREAT_TERMS = "threat_pre + threat_during + threat_post"
TERMS = f"old + threat + peak + trend + {THREAT_TERMS}"
PREDICTOR = f"{TERMS} + tools + old:tools + S(study) + old:S(study) + ({TERMS} | participant)"
COUNTS_FORMULA = f"p(n_old, n_trials) ~ {PREDICTOR}"
TRIALS_FORMULA = f"said_old ~ {PREDICTOR} + (old + {THREAT_TERMS} | item)"

SOURCES = (*DATA_SOURCES, "paper/mixed_*.py", "inference/*")


class MixedFit(NamedTuple):
    """Draws by `term`: the fixed effects, and an SD for each name with a bar in it."""

    draws: xr.DataArray
    diagnostics: Diagnostics


def with_predictors(table: pd.DataFrame) -> pd.DataFrame:
    """Cells or trials with the formula's columns.

    Bambi's random effects are independent, so the codes are ones under which people's weights hardly correlate:
    the intercept lies midway between old and new items, and the two phase contrasts are orthogonal.
    """
    pre, during, post = ((table["phase"] == phase).astype(float) for phase in PAPER_DESIGN.phases)
    threat = (table["condition"] == "CS+") - 0.5
    return table.assign(
        old=(table["status"] == "old") - 0.5,
        threat=threat,
        tools=(table["category"] == "tools") - 0.5,
        threat_pre=threat * pre,
        threat_during=threat * during,
        threat_post=threat * post,
        peak=during - (pre + during + post) / 3,
        trend=(post - pre) / 2,
    )


def build_mixed_model(formula: str, table: pd.DataFrame) -> Any:
    import bambi

    unit = bambi.Prior("Normal", mu=0, sigma=1)
    varying = bambi.Prior("Normal", mu=0, sigma=bambi.Prior("HalfNormal", sigma=0.5))
    model = bambi.Model(
        formula,
        with_predictors(table).astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category")),
        family="binomial" if formula.startswith("p(") else "bernoulli",
        link="probit",
        priors={"Intercept": unit, "common": unit, "group_specific": varying},
        center_predictors=False,
        noncentered=False,
    )
    model.build()
    return model


def fit_mixed_model(formula: str, table: pd.DataFrame, sampling: Sampling) -> MixedFit:
    """The fit, or an error if it did not converge."""
    from paper.analyses.mixed_sampler import sample_mixed_model

    fit = MixedFit(*sample_mixed_model(build_mixed_model(formula, table), sampling))
    if problems := fit.diagnostics.problems(sampling):
        raise NotConvergedError(f"The probit mixed model did not converge: {'; '.join(problems)}.")
    return fit


def counts_fit(edition: Edition) -> MixedFit:
    def fit() -> MixedFit:
        cells = edition.counts.table()
        return fit_mixed_model(
            COUNTS_FORMULA, cells[cells["n_trials"] > 0], edition.sampling(at_most="standard")
        )

    return edition.remember("mixed-model", fit, sources=SOURCES)


def summarise_mixed(fit: MixedFit) -> pd.DataFrame:
    """The quantities of the SDT model as `results.summary.summarise` names them, and each `term`'s `sd`."""
    from oldnew.results.estimates import estimate

    cells = with_predictors(PAPER_DESIGN.cells.assign(category=""))
    probit = fit.draws.sel(term="Intercept", drop=True) + sum(
        fit.draws.sel(term=term, drop=True) * xr.DataArray(cells[term]) for term in TERMS.split(" + ")
    )
    labelled = probit.assign_coords({name: ("cell", cells[name]) for name in ("phase", "condition")})
    by_cell = (
        labelled.set_index(cell=["phase", "condition"]).unstack().sel(condition=list(PAPER_DESIGN.conditions))
    )
    criterion = -by_cell.sel(phase="", drop=True)
    sensitivity = by_cell.sel(phase=list(PAPER_DESIGN.phases)) + criterion
    spreads = fit.draws.sel(term=fit.draws["term"].str.contains("|", regex=False))
    tables = {
        "sensitivity": estimate(sensitivity),
        "criterion": estimate(criterion),
        "condition_effect": estimate(sensitivity.diff("condition"), rope=Z_UNITS.rope),
        "sd": estimate(spreads),
    }
    labels = ["quantity", "phase", "condition", "term"]
    table = pd.concat([part.assign(quantity=name) for name, part in tables.items()], ignore_index=True)
    return table[labels].fillna("").join(table.drop(columns=labels))
