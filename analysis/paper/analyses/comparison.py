"""Models' scores side by side, under the names that the paper's printed ones have."""

from collections.abc import Mapping

import pandas as pd

from oldnew.results.scores import difference

# The paper's three models, and the order in which it subtracts them.
PAPER_MODELS = ("1ht", "2ht", "sdt")
PAPER_PAIRS = (("1ht", "2ht"), ("2ht", "sdt"), ("1ht", "sdt"))


def compare(
    scores: Mapping[str, pd.Series], pairs: tuple[tuple[str, str], ...] = PAPER_PAIRS
) -> pd.DataFrame:
    """Each model's `elpd`, and each pair's difference with its `se` and `z`, in a row such as ``2ht_minus_sdt``.

    The standard error treats the elements of the scores as independent, whether they are participants or cells.
    """
    rows = {name: {"elpd": each.sum(skipna=False)} for name, each in scores.items()}
    for first, second in pairs:
        gain = difference(scores[first], scores[second])
        rows[f"{first}_minus_{second}"] = {"elpd": gain.elpd, "se": gain.se, "z": gain.z}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def by_printed_id(compared: pd.DataFrame) -> pd.Series:
    """The numbers of `compare`, by their ids in published.csv."""
    numbers = compared[["elpd", "se", "z"]].stack().dropna()
    ids = [f"elpd.{model}.{statistic}".removesuffix(".elpd") for model, statistic in numbers.index]
    return numbers.set_axis(pd.Index(ids, name="id"))
