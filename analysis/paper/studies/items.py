"""Whether the CS+ advantages survive effects of the pictures, which takes a fit to single trials."""

from dataclasses import replace

import pandas as pd

from oldnew.models.model import Model
from oldnew.results.spreads import correlations, spreads
from paper.analyses.phase_contrasts import advantages
from paper.edition import Edition
from paper.studies.parts import joined_parts

# The usual bar for R-hat. With this ESS a mean is known to a twentieth of its posterior SD.
ESS = 400


def run(edition: Edition) -> pd.DataFrame:
    """The default signal-detection model, without and with each picture's correlated intercepts."""
    sampling = replace(edition.side_sampling(), ess=ESS)
    fits = {
        items: edition.fit(Model.preset(likelihood="sdt", items=items), sampling=sampling)
        for items in (False, True)
    }
    crossed = fits[True]
    size = {"answers": crossed.counts.n.sum(), "pictures": len(crossed.layout.items)}
    return joined_parts(
        advantages=pd.concat({items: advantages(fit) for items, fit in fits.items()}, names=["with_items"]),
        spreads=spreads(crossed),
        correlations=correlations(crossed).query("over == 'items'"),
        fit=pd.DataFrame([size | {"diagnostics": str(crossed.diagnostics)}]),
    )
