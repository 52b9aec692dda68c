"""Each participant's own size of the effects that vary by participant."""

import pandas as pd

from oldnew.inference.fit import Fit
from oldnew.results.rows import term_rows


def participant_effects(fit: Fit) -> pd.DataFrame:
    """The posterior `mean` for each `participant`, `parameter`, `term` and `contrast`, in the units of `effects`."""
    structure, tables = fit.structure, []
    weights = fit.participants["weights"].mean(["chain", "draw"]).to_pandas()[fit.task.included]
    for parameter, term, contrasts, rows, slopes in term_rows(structure):
        if term in (structure.formulas[parameter.name].varying or ()):
            # The rows average over the groups, and a participant is in only one.
            of_cells = rows.reshape(len(rows), -1, len(structure.coding)).sum(axis=1)
            sizes = (
                weights
                @ (of_cells @ structure.to_cells(parameter.name, "".join(slopes))).T
                / structure.sd_of(slopes)
            )
            table = sizes.set_axis(contrasts, axis=1).melt(
                var_name="contrast", value_name="mean", ignore_index=False
            )
            tables.append(table.reset_index().assign(parameter=parameter.name, term=":".join(term)))
    columns = ["participant", "parameter", "term", "contrast", "mean"]
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)
