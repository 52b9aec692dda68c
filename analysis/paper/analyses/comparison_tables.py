"""The comparison of models as tables to read."""

from collections.abc import Mapping

import pandas as pd

from oldnew.present.notation import NO_BREAK, number
from oldnew.present.table import Row, Table, column

NAMES = {"1ht": "1HT", "2ht": "2HT", "sdt": "SDT", "sdt-centred": "midpoint SDT"}


def model_name(model: str) -> str:
    """A row of `compare`, which is one model or the difference of two."""
    return " − ".join(NAMES[name] for name in model.split("_minus_"))


def scores_table(compared: Mapping[str, pd.DataFrame]) -> Table:
    """A column for each result of `compare`, by its heading."""
    columns = {heading: column(heading, _score) for heading in compared}
    return Table(pd.concat(compared, axis="columns"), {"Model": column("model", model_name)} | columns)


def imitation_table(imitated: pd.DataFrame, ours: pd.Series) -> Table:
    """`against_printed`, beside our own scores by id."""

    def quantity(row: Row) -> str:
        _, model, *statistic = row["id"].split(".")
        return ", ".join([model_name(model), *({"se": "SE", "z": "z"}[name] for name in statistic)])

    def shown(name: str) -> object:
        return lambda row: number(row[name], 2 if row["id"].endswith(".z") else 1)

    headings = {"The paper": "printed", "Imitation": "mean", "SD of runs": "sd", "As new people": "ours"}
    columns = {heading: shown(name) for heading, name in headings.items()}
    return Table(imitated.assign(ours=ours), {"Quantity": quantity, **columns})


def _score(score: Row) -> str:
    error = "" if pd.isna(score["se"]) else f"{NO_BREAK}({number(score['se'], 0)})"
    return number(score["elpd"], 0) + error
