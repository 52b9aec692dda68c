"""A finished fit, and its file: ArviZ netCDF with the data, settings and versions, and no pickle."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.data.counts import Counts
from oldnew.data.design import Design
from oldnew.errors import InputError, NotConvergedError
from oldnew.folders import replacing
from oldnew.inference.task import Sampling, Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.model import Model
from oldnew.models.parameters import DIMENSIONS, Parameters
from oldnew.models.priors import Priors

FORMAT_VERSION = 1
LIBRARIES = ("oldnew", "pymc", "pytensor", "jax", "jaxlib", "blackjax", "arviz", "numpy", "scipy")
DATA_GROUPS = ("observed_data", "constant_data")


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A model's posterior for some counts. If it did not converge, asking for a result raises an error.

    `groups` holds the raw draws under ArviZ's names either way, for finding out what went wrong.
    """

    task: Task
    diagnostics: Diagnostics
    groups: dict[str, xr.Dataset]
    versions: dict[str, str]

    @property
    def model(self) -> Model:
        return self.task.model

    @property
    def counts(self) -> Counts:
        return self.task.counts

    @property
    def converged(self) -> bool:
        return not self.diagnostics.problems(self.task.sampling)

    @property
    def posterior(self) -> xr.Dataset:
        """The population's quantities, by chain and draw."""
        return self.checked().groups["posterior"]

    @property
    def participants(self) -> xr.Dataset:
        """Each participant's `weights`, without study and category effects, and any `membership`."""
        return self.checked().groups["participants"]

    @property
    def scores(self) -> xr.DataArray:
        """The log probability of each participant's answers, with their own weights integrated out."""
        return self.checked().groups["log_likelihood"]["answers"]

    def parameters(self, draws: Any = slice(None)) -> Parameters:
        """The population's parameters as plain (chain, draw, ...) arrays."""
        return {
            name: self.posterior[name].to_numpy()[:, draws] for name in DIMENSIONS if name in self.posterior
        }

    def checked(self) -> "Fit":
        """This fit, or an error that says why it has no results and what to try."""
        if self.converged:
            return self
        advice = (
            "The data may not hold that many subgroups: fit fewer, or one population."
            if self.model.population == "mixture"
            else "Look for participants or cells at floor or ceiling, tighten the priors on the SDs, or merge phases."
        )
        raise NotConvergedError(
            f"The fit ({self.model}) did not converge in {self.diagnostics.draws:,} draws a chain: "
            f"{'; '.join(self.diagnostics.problems(self.task.sampling))}. {advice}"
        )

    def to_arviz(self) -> Any:
        import arviz as az

        return az.InferenceData(**self.groups, **_data_groups(self.task))

    def save(self, path: str | Path) -> None:
        """Write the file in one step, so that an interruption leaves an earlier one whole."""
        settings = {
            "model": asdict(self.model),
            "sampling": asdict(self.task.sampling),
            "held_out": self.task.held_out,
            "design": asdict(self.counts.design),
            "groups": self.counts.groups,
            "diagnostics": asdict(self.diagnostics),
            "versions": self.versions,
        }
        root = xr.Dataset(attrs={"oldnew_format": FORMAT_VERSION, "oldnew": json.dumps(settings)})
        tree = xr.DataTree.from_dict({"/": root} | self.groups | _data_groups(self.task))
        with replacing(Path(path).expanduser()) as draft:
            # Made in memory, because HDF5 crashes the process when its own write meets a full disk.
            draft.write_bytes(bytes(tree.to_netcdf(engine="h5netcdf")))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            with xr.open_datatree(path, engine="h5netcdf") as tree:
                attributes = dict(tree.attrs)
                groups = {name: node.to_dataset().load() for name, node in tree.children.items()}
            settings, stored_format = json.loads(attributes["oldnew"]), attributes["oldnew_format"]
            data = [groups.pop(name) for name in DATA_GROUPS] if stored_format <= FORMAT_VERSION else []
        except (OSError, KeyError, ValueError) as error:
            raise InputError(f"{path} is not a whole fit saved by oldnew ({error}).") from None
        if stored_format > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a later release of oldnew. Upgrade to open it.")
        task = _task(settings, *data)
        return cls(task, Diagnostics(**settings["diagnostics"]), groups, settings["versions"])

    def __repr__(self) -> str:
        state = "converged" if self.converged else "NOT converged"
        return f"<Fit: {self.model}; {self.task.included.sum()} participants; {state}: {self.diagnostics}>"


def _data_groups(task: Task) -> dict[str, xr.Dataset]:
    counts, by_cell = task.counts, ("participant", "cell")
    coordinates = {"participant": list(counts.participants.index)}
    constants: dict[str, Any] = {
        "n_trials": (by_cell, counts.n_trials),
        "category": (by_cell, counts.category),
    }
    constants |= {name: ("participant", column.to_numpy(str)) for name, column in counts.participants.items()}
    constants |= {name: ("cell", column.to_numpy(str)) for name, column in counts.design.cells.items()}
    if task.covariates is not None:
        constants["covariates"] = (("participant", "covariate"), task.covariates.to_numpy())
        constants["covariate"] = list(task.covariates.columns)
    return {
        "observed_data": xr.Dataset({"n_old": (by_cell, counts.n_old)}, coordinates),
        "constant_data": xr.Dataset(constants, coordinates),
    }


def _task(settings: dict[str, Any], observed: xr.Dataset, constant: xr.Dataset) -> Task:
    design = settings["design"]
    index = pd.Index(constant["participant"].to_numpy().tolist(), name="participant")
    counts = Counts(
        Design(tuple(design["phases"]), tuple(design["conditions"]), design["shared_new"]),
        pd.DataFrame(
            {name: constant[name].to_numpy().tolist() for name in ("study", "name", "group")}, index
        ),
        observed["n_old"].to_numpy(),
        constant["n_trials"].to_numpy(),
        constant["category"].to_numpy().astype(np.str_),
        tuple(settings["groups"]),
    )
    return Task(
        Model(**settings["model"] | {"priors": Priors(**settings["model"]["priors"])}),
        counts,
        Sampling(**settings["sampling"]),
        constant["covariates"].to_pandas() if "covariates" in constant else None,
        tuple(settings["held_out"]),
    )
