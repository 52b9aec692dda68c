"""The tables that describe a model and its fit, as the supplement prints them."""

from fractions import Fraction

import pandas as pd
from oldnew.results.priors import priors_table

from oldnew.data.design import Design
from oldnew.figures.style import label
from oldnew.inference.fit import Fit
from oldnew.present.notation import sentence_case, with_interval
from oldnew.present.table import Math
from oldnew.results.estimates import estimate
from paper.analyses.reproduction import PHASE_IDS

SYMBOLS = {
    "memory_mean": r"\mu_1^{(\beta)}",
    "bias_mean": r"\mu_1^{(\alpha)}",
    "effect": r"\mu_j,\ j > 1",
    "category_effect": r"\eta",
    "participant_sd": r"\tau",
    "correlation": r"\mathbf{R}",
    "study_sd": r"\omega",
}


def contrast_table(design: Design) -> pd.DataFrame:
    memory = slice(design.n_old_cells)
    cells = [
        label(f"{cell.condition} {PHASE_IDS[str(cell.phase)]}") for cell in design.cells[memory].itertuples()
    ]
    weights = design.weights.index[memory].map(label).map(sentence_case).rename("Weight")
    table = pd.DataFrame(design.contrasts[memory, memory], weights, cells)
    return table.map(lambda value: str(Fraction(value).limit_denominator(100)).replace("-", "−"))


def prior_table(fit: Fit) -> pd.DataFrame:
    priors = priors_table(fit.model, fit.counts)
    rows = [
        (sentence_case(row["meaning"]), Math(SYMBOLS[str(name)]), row["prior"].replace("-", "−"))
        for name, row in priors.iterrows()
    ]
    return pd.DataFrame(rows, columns=["Parameter", "Symbol", "Prior"])


def population_table(fit: Fit) -> pd.DataFrame:
    posterior = fit.posterior.isel(subgroup=0, drop=True)
    headings = {"mean": "Mean", "sd": "SD over participants", "study_sd": "SD over studies"}
    columns = {
        heading: [with_interval(row) for row in estimate(posterior[name]).to_dict("records")]
        for name, heading in headings.items()
        if name in posterior
    }
    return pd.DataFrame(
        columns, fit.counts.design.weights.index.map(label).map(sentence_case).rename("Weight")
    )
