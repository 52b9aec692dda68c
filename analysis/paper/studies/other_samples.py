"""The CS+ advantages in other labs' experiments, and the paper's curves on real skin conductance."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import norm

from oldnew.data.counts import Counts
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.models.model import Model
from oldnew.results.classical import paired_tests
from oldnew.results.curves import PLACES, curve_changes, hyperparameters
from oldnew.results.estimates import tails
from paper.analyses.phase_contrasts import advantages
from paper.data.other_samples import (
    ANY_OLD,
    HENNINGS,
    SAMPLES,
    SURELY_OLD,
    counts_by_cut,
    differential_response,
)
from paper.data.source import confident_counts
from paper.edition import Edition
from paper.studies.parts import joined_parts

OURS = "Kalbe & Schwabe"


def run(edition: Edition) -> pd.DataFrame:
    assert edition.source.folder is not None
    parent = edition.source.folder.parent
    samples = {OURS: {ANY_OLD: edition.counts, SURELY_OLD: confident_counts(edition.experiment)}}
    samples |= {name: counts_by_cut(sample, parent) for name, sample in SAMPLES.items()}
    effects = {
        (name, cut): effects_in(edition, counts)
        for name, cuts in samples.items()
        for cut, counts in cuts.items()
    }
    return joined_parts(
        effects=pd.concat(effects, names=["sample", "cut"]),
        **along_skin_conductance(edition, samples[HENNINGS][ANY_OLD], parent),
    )


def effects_in(edition: Edition, counts: Counts) -> pd.DataFrame:
    """By phase: the model's CS+ advantage, and d_z of corrected recognition."""
    model = Model.preset(items=False)
    fit = edition.fit(model, counts, sampling=edition.side_sampling())
    tests = paired_tests(counts, by_study=False).set_index("phase")
    table = advantages(fit).join(tests[["n", "t", "d_z"]])
    table["d_z_lower"], table["d_z_upper"] = d_z_interval(table["d_z"], table["n"])
    papers_names = PAPER_DESIGN.levels("phase")[: len(table)]
    return table.set_axis(pd.Index(papers_names, name="phase"))


def d_z_interval(d_z: pd.Series, n: pd.Series) -> list[pd.Series]:
    """From the large-sample standard error, with the mass of the book's other intervals."""
    return [d_z + z * np.sqrt((1 + d_z**2 / 2) / n) for z in norm.ppf(tails())]


def along_skin_conductance(edition: Edition, counts: Counts, parent: Path) -> dict[str, pd.DataFrame]:
    """The paper's Gaussian process. The curves stop short of the extremes, which are two participants' values."""
    response = differential_response(parent)
    model = Model.preset("paper", population="gp")
    fit = edition.fit(model, counts, covariates=response.to_frame(), sampling=edition.side_sampling())
    curves = fit.curves().drop(columns="covariate")
    steps = curves["x"].between(*response.quantile([PLACES["low"], PLACES["high"]]))
    about = {
        "n": len(fit.counts),
        "mean": response.mean(),
        "sd": response.std(),
        "diagnostics": str(fit.diagnostics),
    }
    return {
        "responses": pd.DataFrame([about]),
        "curves": curves[steps & curves["weight"].str.startswith("CS+") & (curves.index % 2 == 0)],
        "changes": curve_changes(fit)[["weight", "place", "x", "mean", "lower", "upper", "pr_rope"]],
        "hyperparameters": hyperparameters(fit)[["mean", "lower", "upper"]],
    }
