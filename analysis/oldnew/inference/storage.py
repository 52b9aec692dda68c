"""A fit's file: ArviZ netCDF with the draws, the data and the settings, and no pickle."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from oldnew.data.counts import Counts
from oldnew.errors import InputError
from oldnew.folders import replacing
from oldnew.inference import format_1
from oldnew.inference.schema import FORMAT_VERSION, StoredModel, StoredSettings
from oldnew.inference.task import Task
from oldnew.inference.verdict import Diagnostics
from oldnew.models.basis import Basis
from oldnew.models.structure import Structure

Groups = dict[str, xr.Dataset]
DATA_GROUPS = ("observed_data", "constant_data")
BY_CELL = ("participant", "cell")


def write(path: Path, task: Task, diagnostics: Diagnostics, groups: Groups, versions: dict[str, str]) -> None:
    structure = task.structure
    settings = StoredSettings(
        model=StoredModel.of(task.model),
        design=structure.design,
        weights=structure.weights,
        standards=structure.standards,
        interpolation_length=structure.basis.interpolation_length if structure.basis else None,
        sampling=task.sampling,
        held_out=task.held_out,
        diagnostics=diagnostics,
        versions=versions,
    )
    root = xr.Dataset(attrs={"oldnew_format": FORMAT_VERSION, "oldnew": json.dumps(settings.model_dump())})
    tree = xr.DataTree.from_dict({"/": root} | groups | data_groups(task))
    with replacing(path) as draft:
        # Made in memory, because HDF5 crashes the process when its own write meets a full disk.
        draft.write_bytes(bytes(tree.to_netcdf(engine="h5netcdf")))


def read(path: Path) -> tuple[Task, Diagnostics, Groups, dict[str, str]]:
    try:
        with xr.open_datatree(path, engine="h5netcdf") as tree:
            attributes = dict(tree.attrs)
            groups = {name: node.to_dataset().load() for name, node in tree.children.items()}
        stated, stored_format = json.loads(attributes["oldnew"]), attributes["oldnew_format"]
        if stored_format > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a later release of oldnew. Upgrade to open it.")
        observed, constant = (groups.pop(name) for name in DATA_GROUPS)
        opener = format_1.task_of if stored_format == 1 else _task_of
        task = opener(stated, observed, constant, groups["posterior"])
        return task, Diagnostics(**stated["diagnostics"]), groups, stated["versions"]
    except InputError:
        raise
    except (OSError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a whole fit saved by oldnew ({error}).") from None


def data_groups(task: Task) -> Groups:
    """The counts, row by row and cell by cell, and the arrays of the structure."""
    counts, basis = task.counts, task.structure.basis
    observed: dict[str, Any] = {"answers": (("row", "answer"), counts.n)}
    if counts.design.kind == "old/new":
        observed["n_old"] = (BY_CELL, counts.n_old)
    constant: dict[str, Any] = {
        "n_trials": (BY_CELL, counts.n_trials),
        "category": (BY_CELL, counts.category),
    }
    constant |= {name: ("participant", _plain(column)) for name, column in counts.participants.items()}
    constant |= {name: ("cell", _plain(column)) for name, column in counts.design.cells.items()}
    constant |= {f"row {name}": ("row", _plain(column)) for name, column in counts.rows.items()}
    constant["weight coding"] = (("coded cell", "weight"), task.structure.coding)
    if basis is not None:
        constant["covariates"] = (("participant", "covariate"), basis.covariates.to_numpy())
        constant["curve knots"] = (("knot", "covariate"), basis.knots)
        constant["covariate"] = list(basis.covariates.columns)
    coordinates = {"participant": list(counts.participants.index)}
    return {
        "observed_data": xr.Dataset(observed, coordinates),
        "constant_data": xr.Dataset(constant, coordinates),
    }


def _plain(column: pd.Series) -> np.ndarray:
    return column.to_numpy(None if pd.api.types.is_numeric_dtype(column) else str)


def _task_of(
    stated: dict[str, Any], observed: xr.Dataset, constant: xr.Dataset, posterior: xr.Dataset
) -> Task:
    settings = StoredSettings.model_validate(stated)

    def table(dimension: str) -> pd.DataFrame:
        columns = {name: each for name, each in constant.data_vars.items() if each.dims == (dimension,)}
        return pd.DataFrame({name: each.to_numpy().tolist() for name, each in columns.items()})

    counts = Counts(
        settings.design,
        table("participant").set_axis(
            pd.Index(constant["participant"].to_numpy().tolist(), name="participant")
        ),
        table("row").rename(columns=lambda name: name.removeprefix("row ")),
        observed["answers"].to_numpy(),
        constant["category"].to_numpy().astype(np.str_),
    )
    basis = None
    if settings.interpolation_length is not None:
        knots = constant["curve knots"].to_numpy()
        basis = Basis(constant["covariates"].to_pandas(), knots, settings.interpolation_length)
    model = settings.model.opened(settings.design, in_log_odds="recognition" in posterior)
    coding = constant["weight coding"].to_numpy()
    structure = Structure(model, settings.design, settings.weights, coding, settings.standards, basis)
    return Task.restored(structure, counts, settings.sampling, settings.held_out)
