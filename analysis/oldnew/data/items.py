"""Whether an effect is a comparison between different items, so that their sampling adds to its error."""

import numpy as np
import pandas as pd

from oldnew.data.counts import Counts

# An item that fewer people saw has one level by chance too often.
FEWEST_PEOPLE = 3


def nested_in(counts: Counts) -> tuple[str, ...]:
    """The factors and trial slopes of which most items have one level or value only."""
    if "item" not in counts.rows:
        return ()
    design, rows = counts.design, counts.rows[counts.n.any(axis=1)]
    predictors = {}
    for factor in design.factors:
        between = factor.scope == "between"
        table, row = (counts.participants, rows["participant"]) if between else (design.cells, rows["cell"])
        level = pd.Index(factor.levels).get_indexer(table[factor.name])[row]
        predictors[factor.name] = np.where(level < 0, np.nan, level)
    predictors |= {s.name: rows[s.name].to_numpy() for s in design.slopes if s.scope != "between"}
    seen = pd.DataFrame({"item": pd.factorize(rows["item"])[0], "participant": rows["participant"]})
    return tuple(
        name for name, values in predictors.items() if _is_nested(seen.assign(value=values).dropna())
    )


def _is_nested(seen: pd.DataFrame) -> bool:
    distinct = seen.groupby("item").nunique()
    single = distinct["value"][distinct["participant"] >= FEWEST_PEOPLE] == 1
    return bool(seen["value"].nunique() > 1 and single.sum() > len(single) / 2)
