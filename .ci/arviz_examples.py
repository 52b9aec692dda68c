"""Run the docs' ArviZ examples where oldnew is not installed, on `encoding.nc` and the fit's `draws.nc`."""

import re
from pathlib import Path
from types import SimpleNamespace

import xarray as xr

HOW_TO = Path(__file__).parents[1] / "docs" / "how-to"

for page in ("saved-fits.md", "contrasts.md"):
    (example,) = re.findall(r"```python\n(import arviz.*?)```", (HOW_TO / page).read_text("utf-8"), re.DOTALL)
    exec(example, {"fit": SimpleNamespace(draws=lambda: xr.load_dataarray("draws.nc"))})
